"""The paired bootstrap (Koehn 2004), as sacreBLEU does it, except that a tie counts as chance.

So equal systems get 1, and not the least p-value.
"""

from collections.abc import Callable

import numpy as np

from chiasm.kernels.arrays import Int64s

RESAMPLES = 1000


def paired_bootstrap(difference: Callable[[Int64s], float], lines: int, seed: int) -> float:
    """Return the p-value of a difference between two scores.

    `difference` computes it, given how often each line counts.
    """
    if lines == 1:  # every resample is the test set itself, which shows nothing
        return 1.0
    random = np.random.default_rng(seed % 2**64)
    draws = (random.integers(lines, size=lines) for _ in range(RESAMPLES))
    gaps = np.abs([difference(np.bincount(drawn, minlength=lines)) for drawn in draws])
    observed = abs(difference(np.ones(lines, np.int64)))
    return (int(np.count_nonzero(gaps - gaps.mean() >= observed)) + 1) / (RESAMPLES + 1)
