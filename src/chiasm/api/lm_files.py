"""What `chiasm lm` does with a text file."""

from collections.abc import Iterable
from pathlib import Path

from chiasm.api.outputs import check_not_input
from chiasm.errors import ChiasmError
from chiasm.storage.output import check_writable
from chiasm.text.reading import read_lines
from chiasm.training.options import Tokenization


def estimate(
    text: Path,
    output: Path,
    order: int,
    tokenize: Tokenization,
    encoding: str,
    threads: int | None,
    memory: str | None,
    scheduler: str | None,
) -> int:
    """Write a Kneser-Ney model of the text as ARPA, and return how many n-grams it has."""
    from chiasm.execution.resources import resources
    from chiasm.training.arpa_estimation import estimate_arpa

    check_not_input(output, text)
    check_writable(output)
    lines = read_lines(text, encoding)
    with resources(threads, memory, scheduler) as allowed:
        return estimate_arpa(lines, str(text), tokenize, order, output, allowed)


def score(
    text: Path, path: Path, tokenize: Tokenization | None, encoding: str, by_line: bool
) -> Iterable[float]:
    """Return each line's log10 probability by the model at `path`, or the text's perplexity."""
    from chiasm.api.language_model import LanguageModel
    from chiasm.text.language import tokenize_plain_lines

    lines = read_lines(text, encoding)
    if tokenize is not None:
        if path.is_dir():
            raise ChiasmError(f"{path} tokenises text as it did in training. Leave out --tokenize.")
        lines = list(map(" ".join, tokenize_plain_lines(lines, tokenize)))
    model = LanguageModel(path)
    return map(model.score, lines) if by_line else [model.perplexity(lines)]
