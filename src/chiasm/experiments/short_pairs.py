"""The short pairs of a dataset."""

from dataclasses import replace
from itertools import islice

from chiasm.errors import ChiasmError
from chiasm.experiments.dataset import Dataset
from chiasm.text.language import tokenize_plain
from chiasm.training.parallel_text import ParallelText


def source_length(data: Dataset, line: str) -> int:
    """Return the number of tokens in a source line, punctuation included."""
    return len(tokenize_plain(line, data.tokenize, data.options.source_lang))


def short_pairs(data: Dataset, longest: int, train_pairs: int | None) -> Dataset:
    """Keep the pairs of 1 to `longest` tokens a side, and at most `train_pairs` for training."""
    options = data.options

    def fits(line: str, language: str | None) -> bool:
        return 0 < len(tokenize_plain(line, options.tokenize, language)) <= longest

    def select(text: ParallelText, limit: int | None = None) -> ParallelText:
        short = (
            row
            for row, (source, target) in enumerate(zip(text.sources, text.targets, strict=True))
            if fits(source, options.source_lang) and fits(target, options.target_lang)
        )
        rows = list(islice(short, limit))
        if not rows:
            raise ChiasmError(
                f"No pair in {text.name} has 1 to {longest} words on each side. "
                "This experiment needs short sentences."
            )
        return text.select(rows)

    dev, test = select(data.dev), select(data.test)
    return replace(data, train=select(data.train, train_pairs), dev=dev, test=test, tree_files=())
