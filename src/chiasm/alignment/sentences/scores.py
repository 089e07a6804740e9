"""The score of every group in a band.

A score is the natural logarithm of how much likelier the sentences are as translations of each
other than apart. It adds their shape, their lengths (after Gale and Church 1993), their endings,
and for each stem whether a partner of it is on the other side. Each is averaged over the two sides.
"""

import math

import numpy as np

from chiasm.alignment.sentences.band import Band
from chiasm.alignment.sentences.text import ENDINGS
from chiasm.kernels.arrays import Float32s, Float64s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

MOST_MERGED, _MOST_IN_GROUP = 5, 6
#: How many source and target sentences a group may have.
SHAPES = [(a, b) for a in range(1, _MOST_IN_GROUP) for b in range(1, _MOST_IN_GROUP + 1 - a)]
_WORD_WEIGHT = 0.5


class Side(Struct):
    #: Each sentence's stems that have a partner, and where each sentence starts among them.
    words: Int64s
    starts: Int64s
    #: How many stems of any kind come before each sentence.
    sizes: Int64s
    #: For each stem, the other side's sentences that have a partner of it, in order.
    places: Int64s
    place_starts: Int64s
    #: By stem: its partners' share of the other side; the odds that a translation has one, other
    #: than by chance; and the score if it has none.
    rates: Float64s
    odds: Float64s
    misses: Float64s
    #: The length of the text before each sentence, on a scale that both sides share.
    offsets: Float64s
    length_chances: Float64s
    #: By sentence: the score for being grouped with the next; how it ends; its unit.
    joins: Float64s
    endings: Int64s
    units: Int64s


class Evidence(Struct):
    source: Side
    target: Side
    spread: float
    #: The score of each sentence beyond a group's first two.
    per_merge: float
    endings: Float64s


def score_groups(evidence: Evidence, band: Band) -> Float32s:
    """Return the scores by the cell at which a group ends, and then by its shape."""
    scores = np.full(band.starts[-1] * len(SHAPES), -np.inf, np.float32)
    priors = evidence.per_merge * (np.sum(SHAPES, axis=1) - 2)
    ours, theirs = np.zeros((2, MOST_MERGED**2))
    _score_band(evidence, band, np.ravel(SHAPES), priors, ours, theirs, scores)
    return scores


@kernel(inline=True)
def _distance_to_partner(side: Side, word: int, end: int) -> int:
    """Count the other side's sentences from `end` back to the last that has a partner."""
    low, high = side.place_starts[word], side.place_starts[word + 1]
    while low < high:
        middle = (low + high) >> 1
        if side.places[middle] < end:
            low = middle + 1
        else:
            high = middle
    return end - side.places[low - 1] if low > side.place_starts[word] else _MOST_IN_GROUP


@kernel
def _score_side(side: Side, other: Side, end: int, other_end: int, scores: Float64s) -> None:
    """Score the last a sentences before `end` against the last b before `other_end`."""
    for a in range(1, min(MOST_MERGED, end) + 1):
        row, most = (a - 1) * MOST_MERGED - 1, min(_MOST_IN_GROUP - a, other_end)
        missed = side.joins[end - a] if a > 1 else 0.0
        for b in range(1, most + 1):
            scores[row + b] = scores[row + b - MOST_MERGED] if a > 1 else 0.0
        for place in range(side.starts[end - a], side.starts[end - a + 1]):
            word = side.words[place]
            missed += _WORD_WEIGHT * side.misses[word]
            for b in range(_distance_to_partner(side, word, other_end), most + 1):
                expected = side.rates[word] * (other.sizes[other_end] - other.sizes[other_end - b])
                scores[row + b] += _WORD_WEIGHT * math.log(1 + side.odds[word] * (1 + 1 / expected))
        for b in range(1, most + 1):
            scores[row + b] += missed


@kernel(inline=True)
def _length_score(evidence: Evidence, i: int, j: int, a: int, b: int) -> float:
    """The difference of the lengths' roots follows Student's t, with 3 degrees of freedom."""
    source, target = evidence.source, evidence.target
    ours = math.sqrt(source.offsets[i] - source.offsets[i - a])
    theirs = math.sqrt(target.offsets[j] - target.offsets[j - b])
    misfit = (ours - theirs) / evidence.spread
    together = math.log(0.3676 / evidence.spread / (1 + misfit * misfit / 3) ** 2)
    apart = source.length_chances[i * MOST_MERGED + a - 1]
    return together - (apart + target.length_chances[j * MOST_MERGED + b - 1]) / 2


@kernel
def _score_band(
    evidence: Evidence,
    band: Band,
    shapes: Int64s,
    priors: Float64s,
    ours: Float64s,
    theirs: Float64s,
    scores: Float32s,
) -> None:
    source, target = evidence.source, evidence.target
    for i in range(1, len(band.firsts)):
        for cell in range(band.starts[i], band.starts[i + 1]):
            j = band.firsts[i] + cell - band.starts[i]
            unit = source.units[i - 1]
            if j == 0 or target.units[j - 1] != unit:
                continue
            _score_side(source, target, i, j, ours)
            _score_side(target, source, j, i, theirs)
            ending = evidence.endings[source.endings[i - 1] * ENDINGS + target.endings[j - 1]]
            for shape in range(len(priors)):
                a, b = shapes[2 * shape], shapes[2 * shape + 1]
                if a <= i and b <= j and source.units[i - a] == unit == target.units[j - b]:
                    words = ours[(a - 1) * MOST_MERGED + b - 1]
                    words += theirs[(b - 1) * MOST_MERGED + a - 1]
                    length = _length_score(evidence, i, j, a, b)
                    scores[cell * len(priors) + shape] = priors[shape] + words + length + ending
