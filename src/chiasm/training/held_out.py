"""Choosing training pairs to tune on, when the user gives no development set."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from chiasm.model.model import Examples
from chiasm.training.corpus import Corpus
from chiasm.training.parallel_text import ParallelText

_SHARE = 0.1
_MOST = 1000
#: Weights tuned on fewer sentences than this fit them, and not the language.
_FEWEST = 40
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_FINAL_MARKS = ".:…!?。\uff1a\uff01\uff1f"


@dataclass(frozen=True)
class Split:
    rest: Examples
    dev: ParallelText | None  # if the corpus has enough pairs to spare


def _wording(segment: str) -> str:
    """What segments share that differ only in case, tags, spacing or a final mark."""
    return "".join(_TAG.sub("", segment).casefold().split()).rstrip(_FINAL_MARKS)


def _repeats(keys: Iterable[Hashable]) -> list[int]:
    listed = list(keys)
    return list(map(Counter(listed).__getitem__, listed))


def hold_out(text: ParallelText, corpus: Corpus, examples: Examples, seed: int) -> Split:
    """Only pairs whose two sides each occur once are taken, so that the rest gives none away."""
    text = text.select(corpus.used.tolist())
    repeats = [
        *(_repeats(row.tobytes() for row in side) for side in (examples.source, examples.target)),
        *(_repeats(map(_wording, side)) for side in (text.sources, text.targets)),
    ]
    unique = np.flatnonzero(np.max(repeats, axis=0) == 1)
    size = min(_MOST, int(_SHARE * len(unique)))
    if size < _FEWEST:
        return Split(examples, None)
    chosen = np.sort(np.random.default_rng(seed).choice(unique, size, replace=False))
    rows = np.setdiff1d(np.arange(len(examples.lines)), chosen)
    rest = Examples(
        source=examples.source.select(rows),
        target=examples.target.select(rows),
        links=examples.links.select(rows),
        lines=examples.lines[rows],
    )
    return Split(rest, text.select(chosen.tolist()))
