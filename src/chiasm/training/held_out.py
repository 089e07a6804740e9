"""Choosing training pairs to tune on, when the user gives no development set."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from chiasm.model.model import Examples
from chiasm.training.parallel_text import ParallelText

_SHARE = 0.1
_MOST = 1000
#: Weights tuned on fewer sentences than this fit them, and not the language.
_FEWEST = 40


@dataclass(frozen=True)
class Split:
    rest: Examples
    dev: ParallelText | None  # if the corpus has enough pairs to spare


def hold_out(text: ParallelText, examples: Examples, seed: int) -> Split:
    """Only pairs whose two sides each occur once are taken, so that the rest gives none away."""
    sides = [[row.tobytes() for row in side] for side in (examples.source, examples.target)]
    repeats = [[counts[row] for row in side] for side in sides for counts in [Counter(side)]]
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
    return Split(rest, text.select((examples.lines[chosen] - 1).tolist()))
