"""Which stems translate each other: those spelled alike, and those that keep each other company.

Pairs are learned by competitive linking (Melamed 2000) on the log-likelihood ratio (Dunning 1993).
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from chiasm.alignment.sentences.text import Text, stem
from chiasm.kernels.arrays import Array, Float64s, Int64s, ranges, starts_of

#: The ids of a source stem and a target stem.
StemPairs = set[tuple[int, int]]

_COGNATE_LETTERS = 4
_FEWEST_MEETINGS = 2
_LEAST_ASSOCIATION = 12.0  # G²
_MOST_MEETINGS = 4_000_000


def cognates(source: Text, target: Text) -> StemPairs:
    """Return the equal numbers, marks and short words, and the longer words that start alike."""

    def key(word: str) -> str:
        return word if word.isdecimal() else word[:_COGNATE_LETTERS]

    theirs = defaultdict(list)
    for id, word in enumerate(target.stems):
        theirs[key(word)].append(id)
    return {(id, other) for id, word in enumerate(source.stems) for other in theirs[key(word)]}


def listed_pairs(source: Text, target: Text, words: Iterable[tuple[str, str]]) -> StemPairs:
    ours, theirs = ({word: id for id, word in enumerate(text.stems)} for text in (source, target))
    stems = ((stem(one), stem(other)) for one, other in words)
    return {(ours[one], theirs[other]) for one, other in stems if one in ours and other in theirs}


def learned_pairs(source: Text, target: Text, groups: Array) -> StemPairs:
    """Return the pairs that win their stems in several of these groups."""
    groups = _sample(source, target, groups)
    our_groups, ours = source.words_of(groups[:, 0], groups[:, 1])
    their_groups, theirs = target.words_of(groups[:, 2], groups[:, 3])
    sizes = np.bincount(their_groups, minlength=len(groups))
    left = np.repeat(np.arange(len(ours)), sizes[our_groups])
    right = ranges(starts_of(sizes)[our_groups], sizes[our_groups])
    keys, pair, both = np.unique(
        ours[left] << 32 | theirs[right], return_inverse=True, return_counts=True
    )
    one, other = keys >> 32, keys & 0xFFFFFFFF
    strength, is_repeated = np.zeros(len(keys)), both >= _FEWEST_MEETINGS
    strength[is_repeated] = _association(
        both[is_repeated],
        np.bincount(ours)[one[is_repeated]],
        np.bincount(theirs)[other[is_repeated]],
        len(groups),
    )
    strong = np.flatnonzero(strength[pair] >= _LEAST_ASSOCIATION)
    links = strong[_mutually_best(left[strong], right[strong], strength[pair[strong]])]
    kept = np.bincount(pair[links], minlength=len(keys)) >= _FEWEST_MEETINGS
    return set(zip(one[kept].tolist(), other[kept].tolist(), strict=True))


def _sample(source: Text, target: Text, groups: Array) -> Array:
    """Take evenly spaced groups, few enough that their pairs of stems fit in memory."""
    meetings = np.diff(source.starts[groups[:, :2]]) * np.diff(target.starts[groups[:, 2:]])
    is_small = meetings[:, 0] <= _MOST_MEETINGS // 100
    return groups[is_small][:: 1 + int(meetings[is_small].sum()) // _MOST_MEETINGS]


def _association(both: Int64s, ours: Int64s, theirs: Int64s, total: int) -> Float64s:
    """Return G², or 0 for stems that avoid each other."""

    def summed(*counts: Array | int) -> Array:
        return np.asarray(sum(count * np.log(np.maximum(count, 1)) for count in counts))

    cells = summed(both, ours - both, theirs - both, total - ours - theirs + both, total)
    margins = summed(ours, total - ours, theirs, total - theirs)
    return np.where(both * total > ours * theirs, 2 * (cells - margins), 0.0)


def _mutually_best(left: Int64s, right: Int64s, strength: Float64s) -> Array:
    is_best = np.ones(len(left), bool)
    for places in (left, right):
        best = np.zeros(places.max(initial=0) + 1)
        np.maximum.at(best, places, strength)
        is_best &= strength == best[places]
    return is_best
