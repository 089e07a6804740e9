import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, Memory, Scheduler, Threads
from chiasm.errors import ChiasmError
from chiasm.training.options import Tokenization

_ORDER = 5


def lm(
    text: Annotated[Path, Argument(help="One sentence per line.")],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="ARPA", help="The file to write.")
    ] = None,
    order: Annotated[
        int | None,
        Option(min=1, max=6, metavar="N", help=f"The longest n-gram. [default: {_ORDER}]"),
    ] = None,
    tokenize: Annotated[
        Tokenization | None, Option(help="none only splits on spaces. [default: none]")
    ] = None,
    score: Annotated[
        Path | None,
        Option(metavar="MODEL", help="Print each line's log10 probability by this ARPA or folder."),
    ] = None,
    perplexity: Annotated[
        Path | None, Option(metavar="MODEL", help="Print the text's perplexity by it.")
    ] = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Estimate a Kneser-Ney language model, or score text with one."""
    from chiasm.text.reading import read_lines

    if sum(task is not None for task in (output, score, perplexity)) != 1:
        raise ChiasmError(
            "Give one of --output, to estimate a model, and --score or --perplexity, to apply one."
        )
    if output is None and order is not None:
        raise ChiasmError("--order applies only to estimating a model. Leave it out.")
    lines = read_lines(text, encoding)
    if output is not None:
        from chiasm.execution.resources import resources
        from chiasm.training.arpa_estimation import estimate_arpa

        with resources(threads, memory, scheduler) as allowed:
            size = estimate_arpa(
                lines, str(text), tokenize or "none", order or _ORDER, output, allowed
            )
        logging.getLogger("chiasm").info(f"Wrote {size:,} n-grams to {output}.")
    elif model := score or perplexity:
        _apply(model, lines, tokenize, by_line=score is not None)


def _apply(path: Path, lines: list[str], tokenize: Tokenization | None, by_line: bool) -> None:
    from chiasm.api import LanguageModel
    from chiasm.text.language import tokenize_plain_lines

    if tokenize is not None:
        if path.is_dir():
            raise ChiasmError(f"{path} tokenises text as it did in training. Leave out --tokenize.")
        lines = list(map(" ".join, tokenize_plain_lines(lines, tokenize)))
    model = LanguageModel(path)
    for number in map(model.score, lines) if by_line else [model.perplexity(lines)]:
        print(f"{number:.4f}")
