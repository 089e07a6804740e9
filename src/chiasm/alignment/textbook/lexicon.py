"""The translation table t(emitted word | given word) of Brown et al. (1993).

It has an entry for every two words that share a sentence pair, and for NULL with every word.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chiasm.alignment.bitext import NULL_WORD, Bitext
from chiasm.alignment.textbook.pair_table import PairTable
from chiasm.kernels.arrays import Float64s, Int32s, Int64s

_FLOOR = 1e-30  # keeps every row of cells from summing to zero

#: Nearly all entries of a trained table are far below it.
_LEAST_LISTED = 1e-4


class LikelyPairs(NamedTuple):
    """The entries of a lexicon that are worth listing."""

    keys: Int64s
    probabilities: Float64s

    def rows(self) -> Iterator[tuple[int, int, float]]:
        """Yield each given word, emitted word and probability."""
        given, emitted = self.keys >> 32, self.keys & 0xFFFFFFFF
        return zip(given.tolist(), emitted.tolist(), self.probabilities.tolist(), strict=True)


class Lexicon:
    def __init__(self, shards: Sequence[Bitext]) -> None:
        """Start with a uniform table, up to a constant that no posterior depends on."""
        self._table = PairTable()
        for shard in shards:
            self._table.add(shard.keys(), np.zeros(shard.cell_count))
        self.probabilities: Float64s = np.ones(len(self._table.keys))

    def entries(self, shard: Bitext) -> Int32s:
        """Return where `probabilities` holds each cell's pair of words."""
        return self._table.entries(shard.keys())

    def likely_pairs(self) -> LikelyPairs:
        is_likely = self.probabilities >= _LEAST_LISTED
        return LikelyPairs(self._table.keys[is_likely], self.probabilities[is_likely])

    def update(self, counts: Float64s, prior: float | None) -> None:
        """Run the M step: relative frequency, or variational Bayes under a symmetric Dirichlet."""
        rows = (self._table.keys >> 32) - NULL_WORD
        counts = counts + (prior or _FLOOR)
        totals = np.bincount(rows, counts)
        if prior is None:
            self.probabilities = counts / totals[rows]
        else:
            log_totals = digamma(np.maximum(totals, prior))
            self.probabilities = np.exp(digamma(counts) - log_totals[rows])
        np.maximum(self.probabilities, _FLOOR, out=self.probabilities)


def digamma(x: Float64s) -> Float64s:
    """Return ψ(x) for x > 0, to about 1e-8: six steps of ψ(x) = ψ(x + 1) - 1/x, then Stirling's
    series.
    """
    steps = sum(1 / (x + step) for step in range(6))
    x = x + 6
    square = 1 / (x * x)
    return np.log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252)) - steps
