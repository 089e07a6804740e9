"""Features in one byte each.

A feature that counts something keeps its exact values. The levels of any other are evenly spaced in
their square roots, so that they lie closest near 0, where the rules are that are used the most.
"""

from collections.abc import Iterable

import numpy as np

from chiasm.grammar.table import LEVELS
from chiasm.kernels.arrays import Array


def _levels(low: float, high: float, is_whole: bool) -> Array:
    if is_whole and high - low < LEVELS:
        return low + np.arange(LEVELS)
    first, last = np.copysign(np.sqrt(np.abs([low, high])), [low, high])
    roots = np.linspace(first, last, LEVELS)
    return roots * np.abs(roots)


def choose_levels(parts: Iterable[Array]) -> Array:
    """Choose a row of rising levels for each column of these rows of values."""
    seen = [
        (rows.min(axis=0), rows.max(axis=0), (rows == np.rint(rows)).all(axis=0))
        for rows in parts
        if len(rows)
    ]
    lows, highs, whole = map(np.array, zip(*seen, strict=True))
    columns = zip(lows.min(axis=0), highs.max(axis=0), whole.min(axis=0), strict=True)
    return np.array([_levels(*column) for column in columns], np.float32)


def nearest_levels(rows: Array, levels: Array) -> Array:
    codes = np.empty(rows.shape, np.uint8)
    for column, own in enumerate(levels):
        codes[:, column] = np.searchsorted((own[:-1] + own[1:]) / 2, rows[:, column])
    return codes
