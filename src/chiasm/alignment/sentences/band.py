"""The part of the table that is searched. Its size is linear in the length of the texts.

Cell (i, j) stands for the first i source sentences and the first j target sentences.
"""

from bisect import bisect_left
from collections import Counter

import numpy as np
from typing_extensions import Self

from chiasm.alignment.sentences.lexicon import StemPairs
from chiasm.alignment.sentences.text import Text
from chiasm.kernels.arrays import Array, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

_MOST_OCCURRENCES = 5  # of a stem that gives anchors
_WIDEST = 150  # sentences on either side of the diagonal, between anchors that are far apart


class Band(Struct):
    """Row i has the columns from `firsts[i]`, and its cells are numbered from `starts[i]`."""

    firsts: Int64s
    starts: Int64s

    @classmethod
    def through(cls, points: Array, reach: int = 1, margin: int = 0) -> Self:
        """Cover the ways from each point to the one `reach` later, so that some may be wrong.

        The points rise from (0, 0) to the last cell.
        """
        rows, columns = points[-1]
        firsts, lasts = np.full(rows + 1, columns), np.zeros(rows + 1, np.int64)
        later = points[np.minimum(np.arange(len(points)) + reach, len(points) - 1)]
        for (top, left), (bottom, right) in zip(points.tolist(), later.tolist(), strict=True):
            own = slice(top, bottom + 1)
            low, high = left, right
            if min(bottom - top, right - left) > _WIDEST:
                diagonal = np.linspace(left, right, bottom - top + 1).astype(np.int64)
                width = _WIDEST * max(1, (right - left) // (bottom - top))
                low, high = np.maximum(diagonal - width, left), np.minimum(diagonal + width, right)
            firsts[own], lasts[own] = np.minimum(firsts[own], low), np.maximum(lasts[own], high)
        row = np.arange(rows + 1)
        firsts = np.maximum(firsts[np.maximum(row - margin, 0)] - margin, 0)
        lasts = np.minimum(lasts[np.minimum(row + margin, rows)] + margin, columns)
        return cls(firsts=firsts, starts=starts_of(lasts - firsts + 1))


@kernel(inline=True)
def cell_at(band: Band, i: int, j: int) -> int:
    """Return a cell's number, or -1 if it is outside the band."""
    if i < 0 or i >= len(band.firsts) or j < band.firsts[i]:
        return -1
    cell = band.starts[i] + j - band.firsts[i]
    return cell if cell < band.starts[i + 1] else -1


def anchors(source: Text, target: Text, pairs: StemPairs) -> Array:
    """Return a rising chain of cells: the corners, and sentences that share a rare stem."""
    ours, theirs = _rare_stems(source), _rare_stems(target)
    votes: Counter[tuple[int, int]] = Counter()
    for one, other in pairs:
        if one in ours and len(ours[one]) == len(theirs.get(other, ())):
            votes.update(zip(ours[one], theirs[other], strict=True))
    return np.array([(0, 0), *_longest_chain(list(votes)), (len(source), len(target))])


def _rare_stems(text: Text) -> dict[int, list[int]]:
    is_rare = np.bincount(text.words)[text.words] <= _MOST_OCCURRENCES
    sentences: dict[int, list[int]] = {}
    for word, sentence in np.c_[text.words, text.sentence_of_word][is_rare].tolist():
        sentences.setdefault(word, []).append(sentence)
    return sentences


def _longest_chain(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the most points that rise in both coordinates, by patience sorting."""
    tops: list[tuple[int, int]] = []
    before = {}
    for point in sorted(points, key=lambda point: (point[0], -point[1])):
        pile = bisect_left(tops, point[1], key=lambda top: top[1])
        if pile:
            before[point] = tops[pile - 1]
        tops[pile : pile + 1] = [point]
    chain = tops[-1:]
    while chain and chain[-1] in before:
        chain.append(before[chain[-1]])
    return chain[::-1]
