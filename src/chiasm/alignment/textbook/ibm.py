"""IBM Models 1 and 2 (Brown et al. 1993), and Model 2's diagonal form (Dyer et al. 2013).

In all three each emitted word picks its cell on its own, so a cell's posterior is its prior times
its translation probability, normalised over its row. They differ only in the prior.
"""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.textbook.em import Distortion
from chiasm.kernels.arrays import Array, Float64s, Int16s, Int64s, ranges, starts_of

DIAGONAL_NULL_PROBABILITY = 0.08
_FIRST_TENSION = 4.0
#: Left alone, EM tightens the diagonal round after round, and the links get worse.
_MAX_TENSION = 6.0
_BISECTIONS = 16
_POSITION_SMOOTHING = 0.01  # added to each count of Model 2


def normalized(cells: Float64s, row_starts: Int64s) -> Float64s:
    return cells / np.repeat(np.add.reduceat(cells, row_starts[:-1]), np.diff(row_starts))


class Ibm1(Distortion):
    """IBM Model 1, in which every cell of a row is equally likely."""

    def infer(self, shard: Bitext, emissions: Float64s) -> tuple[Float64s, Float64s]:
        return normalized(emissions, shard.row_starts()), np.zeros(0)

    def update(self, statistics: Float64s) -> None:
        """Do nothing, since Model 1 has no word order to learn."""

    def viterbi(self, shard: Bitext, emissions: Float64s) -> Int16s:
        return shard.best_cells(emissions)


class _PositionTable(Distortion):
    """A prior a(i | j, I, J), stored as one block of cells for each shape (I, J) in the corpus."""

    priors: Float64s

    def __init__(self, shards: Sequence[Bitext]) -> None:
        self._shapes = np.unique(np.concatenate([self._shapes_of(shard) for shard in shards]))
        self._widths, self._heights = (self._shapes >> 16) + 1, self._shapes & 0xFFFF
        self._blocks = starts_of(self._widths * self._heights)
        self._rows = starts_of(np.repeat(self._widths, self._heights))

    @staticmethod
    def _shapes_of(shard: Bitext) -> Int64s:
        return shard.given.lengths() << 16 | shard.emitted.lengths()

    def entries(self, shard: Bitext) -> Int64s:
        """Return where `priors` holds each cell."""
        blocks = self._blocks[np.searchsorted(self._shapes, self._shapes_of(shard))]
        return ranges(blocks, np.diff(shard.cell_starts))

    def infer(self, shard: Bitext, emissions: Float64s) -> tuple[Float64s, Float64s]:
        entries = self.entries(shard)
        posteriors = normalized(emissions * self.priors[entries], shard.row_starts())
        return posteriors, np.bincount(entries, posteriors, len(self.priors))

    @abstractmethod
    def update(self, statistics: Float64s) -> None: ...

    def viterbi(self, shard: Bitext, emissions: Float64s) -> Int16s:
        return shard.best_cells(emissions * self.priors[self.entries(shard)])


class Ibm2(_PositionTable):
    """IBM Model 2, in which each cell of each shape has a parameter of its own."""

    def __init__(self, shards: Sequence[Bitext]) -> None:
        super().__init__(shards)
        self.update(np.zeros(self._rows[-1]))

    def update(self, statistics: Float64s) -> None:
        self.priors = normalized(statistics + _POSITION_SMOOTHING, self._rows)


class Diagonal(_PositionTable):
    """Model 2's diagonal form.

    A word's prior is proportional to exp(-tension · |i/I - j/J|), and NULL's is fixed.
    """

    def __init__(self, shards: Sequence[Bitext]) -> None:
        super().__init__(shards)
        row_widths = np.diff(self._rows)
        i = _positions(row_widths)
        j_fractions = (_positions(self._heights) + 1) / np.repeat(self._heights, self._heights)
        i_fractions = i / np.repeat(row_widths - 1, row_widths)
        self._is_word = i > 0
        self._distances = np.abs(i_fractions - np.repeat(j_fractions, row_widths)) * self._is_word
        self._set_tension(_FIRST_TENSION)

    def _word_priors(self, tension: float) -> Float64s:
        return normalized(np.exp(-tension * self._distances) * self._is_word, self._rows)

    def _set_tension(self, tension: float) -> None:
        self.tension = tension
        self.priors = self._word_priors(tension) * (1 - DIAGONAL_NULL_PROBABILITY)
        self.priors[self._rows[:-1]] = DIAGONAL_NULL_PROBABILITY

    def update(self, statistics: Float64s) -> None:
        """Fit the tension.

        Likelihood is concave in the tension, and peaks where the links' expected distance from the
        diagonal is the observed one.
        """
        observed = np.sum(statistics * self._distances)
        row_links = np.add.reduceat(statistics * self._is_word, self._rows[:-1])
        weighted = self._distances * np.repeat(row_links, np.diff(self._rows))
        low, high = 0.0, _MAX_TENSION
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            too_loose = np.sum(self._word_priors(middle) * weighted) > observed
            low, high = (middle, high) if too_loose else (low, middle)
        self._set_tension((low + high) / 2)


def _positions(lengths: Array) -> Int64s:
    return ranges(np.zeros_like(lengths), lengths)
