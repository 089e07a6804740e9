from pathlib import Path
from typing import Annotated

from typer import Option

from chiasm.cli.parameters import Threads

_NEXT_STEPS = """
To train on your own text, put one sentence per line in two files that match line by line:

  chiasm train corpus.en corpus.de -o my-model
  chiasm translate my-model input.en
  chiasm explain my-model "Any sentence." --html why.html"""


def demo(
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="MODEL", help="Keep the model here.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Train a small English-German translator, and show it at work."""
    from chiasm.api.demo import demonstration

    for text in demonstration(output, threads):
        print(text, flush=True)
    print(_NEXT_STEPS)
