import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.api.basics import ChiasmError, Tokenization
from chiasm.cli.parameters import Encoding, Memory, Scheduler, Threads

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
    from chiasm.api import lm_files

    if sum(task is not None for task in (output, score, perplexity)) != 1:
        raise ChiasmError(
            "Give one of --output, to estimate a model, and --score or --perplexity, to apply one."
        )
    if output is None and order is not None:
        raise ChiasmError("--order applies only to estimating a model. Leave it out.")
    if output is not None:
        size = lm_files.estimate(
            text, output, order or _ORDER, tokenize or "none", encoding, threads, memory, scheduler
        )
        logging.getLogger("chiasm").info(f"Wrote {size:,} n-grams to {output}.")
    elif model := score or perplexity:
        for number in lm_files.score(text, model, tokenize, encoding, by_line=score is not None):
            print(f"{number:.4f}")
