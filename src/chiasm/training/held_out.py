"""Choosing training pairs to tune on, when the user gives no development set."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from chiasm.model.model import Examples
from chiasm.runtime.arrays import Int64s
from chiasm.training.corpus import Corpus
from chiasm.training.parallel_text import ParallelText

_SHARE = 0.1
_MOST = 1000
#: Weights tuned on fewer sentences than this fit them, and not the language.
_FEWEST = 40
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_FINAL_MARKS = ".:…!?。\uff1a\uff01\uff1f"


@dataclass(frozen=True)
class HeldOut:
    rows: Int64s  # among the used pairs
    dev: ParallelText


def _wording(segment: str) -> str:
    """What segments share that differ only in case, tags, spacing or a final mark."""
    return "".join(_TAG.sub("", segment).casefold().split()).rstrip(_FINAL_MARKS)


def _repeats(keys: Iterable[Hashable]) -> list[int]:
    listed = list(keys)
    return list(map(Counter(listed).__getitem__, listed))


def choose_held_out(text: ParallelText, corpus: Corpus, seed: int) -> HeldOut | None:
    """Only pairs whose two sides each occur once are taken, so that the rest gives none away.

    None if the corpus has too few pairs to spare.
    """
    used = corpus.used.tolist()
    text = text.select(used)
    sides = corpus.source_text, corpus.target_text
    repeats = [
        *(_repeats(side[row].tobytes() for row in used) for side in sides),
        *(_repeats(map(_wording, side)) for side in (text.sources, text.targets)),
    ]
    unique = np.flatnonzero(np.max(repeats, axis=0) == 1)
    size = min(_MOST, int(_SHARE * len(unique)))
    if size < _FEWEST:
        return None
    rows = np.sort(np.random.default_rng(seed).choice(unique, size, replace=False))
    return HeldOut(rows, text.select(rows.tolist()))


def without(examples: Examples, rows: Int64s) -> Examples:
    rest = np.delete(np.arange(len(examples.lines)), rows)
    return Examples(
        source=examples.source.select(rest),
        target=examples.target.select(rest),
        links=examples.links.select(rest),
        lines=examples.lines[rest],
    )
