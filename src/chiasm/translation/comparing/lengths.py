"""How long a memory's targets are, given their sources. Lengths are counted in letters."""

from collections.abc import Sequence

import numpy as np

from chiasm.kernels.arrays import Array, starts_of
from chiasm.translation.comparing.stem_links import Stems
from chiasm.translation.comparing.words import Token, length_of

#: In words. The ratio of a longer text varies hardly less.
_STEADY_LENGTH = 25
#: Of a normal distribution, this share lies within so many standard deviations.
_SHARE, _DEVIATIONS = 0.9, 1.645
#: For a text of one word. A small or regular memory makes translators seem steadier than they are.
_LEAST_SPREAD = 0.25


class Lengths:
    def __init__(self, source: Stems, target: Stems) -> None:
        ours, theirs = _sums(source, source.lengths), _sums(target, target.lengths)
        words = _sums(source, source.lengths > 0)
        self._ratio = (theirs.sum() + 1) / (ours.sum() + 1)
        self._word_length = (ours.sum() + 1) / (words.sum() + 1)
        scaled = np.abs(self._excess(ours, theirs)) / _unsteadiness(words)
        self._spread = max(np.quantile(scaled, _SHARE) / _DEVIATIONS, _LEAST_SPREAD)

    def compare(self, source: Sequence[Token], target: Sequence[Token]) -> tuple[float, float]:
        """Return a `Comparison`'s excess and spread."""
        ours, theirs = (
            np.array([length_of(token.letters) for token in side if not token.is_markup])
            for side in (source, target)
        )
        spread = self._spread * _unsteadiness(np.array(len(ours)))
        return float(self._excess(ours.sum(), theirs.sum())), float(spread)

    def _excess(self, ours: Array, theirs: Array) -> Array:
        """One word more on each side steadies the ratio of short texts."""
        return np.log((theirs / self._ratio + self._word_length) / (ours + self._word_length))


def _sums(side: Stems, values: Array) -> Array:
    return np.diff(starts_of(values.astype(np.int64))[side.text.starts])


def _unsteadiness(words: Array) -> Array:
    return np.sqrt(1 / (words + 1) + 1 / _STEADY_LENGTH)
