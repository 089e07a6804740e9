"""Whether two systems' scores differ by more than chance, and by how much.

The test is paired approximate randomisation (Riezler and Maxwell 2005), and the interval is the
paired bootstrap's percentile interval (Koehn 2004). Both count only the choice of test lines.

A system is given as statistics that add up, with a row for each line.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Float64s

SHUFFLES = 10_000
RESAMPLES = 2_000
#: A difference is significant if its p-value is below this.
LEVEL = 0.05
#: Resamples of fewer lines are too much alike to say anything of other lines.
FEWEST_FOR_INTERVAL = 10

#: Gives the score of each row of summed statistics.
Score = Callable[[Float64s], Float64s]

_CELLS_AT_ONCE = 2**20
_ROUNDING = 1e-9  # scores this close are equal


class Interval(NamedTuple):
    low: float
    high: float


def p_value(system: Float64s, baseline: Float64s, score: Score, seed: int) -> float:
    """Return how often swapping the two outputs of random lines leaves a gap at least as large.

    A gap counts in either direction. A tie counts too, so equal systems get 1.
    """
    random = np.random.default_rng(seed % 2**64)
    ours, theirs = system.sum(axis=0, keepdims=True), baseline.sum(axis=0, keepdims=True)
    observed = abs(score(ours) - score(theirs)).item()
    changes, as_large = baseline - system, 0
    for shape in _batches(SHUFFLES, len(system)):
        moved = random.integers(2, size=shape) @ changes
        gaps = abs(score(ours + moved) - score(theirs - moved))
        as_large += int(np.count_nonzero(gaps >= observed - _ROUNDING))
    return (as_large + 1) / (SHUFFLES + 1)


def interval(system: Float64s, baseline: Float64s, score: Score, seed: int) -> Interval | None:
    """Return the 95% interval of the system's score less the baseline's, given enough lines."""
    lines = len(system)
    if lines < FEWEST_FOR_INTERVAL:
        return None
    random = np.random.default_rng(seed % 2**64)
    differences = []
    for shape in _batches(RESAMPLES, lines):
        draws = random.integers(lines, size=shape)
        times_drawn = np.array([np.bincount(drawn, minlength=lines) for drawn in draws])
        differences.append(score(times_drawn @ system) - score(times_drawn @ baseline))
    return Interval(*np.quantile(np.concatenate(differences), [LEVEL / 2, 1 - LEVEL / 2]).tolist())


def _batches(draws: int, lines: int) -> Iterator[tuple[int, int]]:
    """Cut a table of draws by lines into shapes that take little memory."""
    step = max(_CELLS_AT_ONCE // lines, 1)
    return ((min(step, draws - done), lines) for done in range(0, draws, step))
