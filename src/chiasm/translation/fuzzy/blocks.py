"""Cutting a sentence and its match's source into *blocks*, which are the same in both or differ.

The words that are the same are a longest common subsequence. Blocks of the two kinds alternate.
"""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Bools, Int16s, Int32s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

#: `start` and `stop` are places in the sentence.
BLOCK = record(
    start=np.int64, stop=np.int64, their_start=np.int64, their_stop=np.int64, is_same=np.bool_
)
#: Each difference is taken as it is, or a word wider on one side.
AS_IT_IS, WIDER_LEFT, WIDER_RIGHT = range(3)
_NO_PARTNER = -2  # not next to any place


class Cutter(Struct):
    lengths: Int16s  # of common subsequences: the textbook's table
    #: For each word of the match's source, and for its end, the same word's place in the sentence.
    partners: Int32s
    is_same: Bools  # by word of the match's source, in this cutting
    is_lost: Bools  # by target word: it is linked to a word that differs
    blocks: Annotated[Array, BLOCK]

    @classmethod
    def with_room(cls, source_words: int, target_words: int) -> Self:
        return cls(
            lengths=np.empty((source_words + 1) ** 2, np.int16),
            partners=np.empty(source_words + 1, np.int32),
            is_same=np.empty(source_words + 1, np.bool_),
            is_lost=np.empty(target_words, np.bool_),
            blocks=np.empty(2 * source_words + 1, BLOCK),
        )


@kernel
def _fill_lengths(lengths: Int16s, ours: Int32s, theirs: Int32s) -> None:
    width = len(ours) + 1
    for row in range(len(theirs) + 1):
        for column in range(width):
            cell = row * width + column
            if row == 0 or column == 0:
                lengths[cell] = 0
            elif ours[column - 1] == theirs[row - 1]:
                lengths[cell] = lengths[cell - width - 1] + 1
            else:
                lengths[cell] = max(lengths[cell - 1], lengths[cell - width])


@kernel
def find_partners(cutter: Cutter, ours: Int32s, theirs: Int32s) -> None:
    """Pair the common beginning and end, and then the longest common subsequence between them."""
    partners, lengths = cutter.partners, cutter.lengths
    for place in range(len(theirs)):
        partners[place] = _NO_PARTNER
    first, stop, their_stop = 0, len(ours), len(theirs)
    partners[their_stop] = stop
    while first < min(stop, their_stop) and ours[first] == theirs[first]:
        partners[first] = first
        first += 1
    while first < min(stop, their_stop) and ours[stop - 1] == theirs[their_stop - 1]:
        stop, their_stop = stop - 1, their_stop - 1
        partners[their_stop] = stop
    _fill_lengths(lengths, ours[first:stop], theirs[first:their_stop])
    row, column, width = their_stop - first, stop - first, stop - first + 1
    while row > 0 and column > 0:
        cell = row * width + column
        if lengths[cell] == lengths[cell - 1]:
            column -= 1
        else:
            row -= 1
            if lengths[cell - width] == lengths[cell - width - 1]:
                column -= 1
                partners[first + row] = first + column


@kernel
def _choose_same(cutter: Cutter, their_length: int, links: Array, cutting: int) -> None:
    """A word that shares a target word with one that differs, as in a compound, differs too."""
    partners, is_same, is_lost = cutter.partners, cutter.is_same, cutter.is_lost
    before = -1
    for place in range(their_length):
        own = partners[place]
        is_edge = (cutting == WIDER_LEFT) & (partners[place + 1] != own + 1)
        is_edge |= (cutting == WIDER_RIGHT) & (before != own - 1)
        is_same[place] = (own != _NO_PARTNER) & (not is_edge)
        before = own
    is_same[their_length] = True
    for link in range(len(links)):
        is_lost[links[link].target] = False
    for link in range(len(links)):
        is_lost[links[link].target] |= not is_same[links[link].source]
    for link in range(len(links)):
        is_same[links[link].source] &= not is_lost[links[link].target]


@kernel
def cut(cutter: Cutter, their_length: int, links: Array, cutting: int) -> Array:
    """Return the blocks of the pair whose partners were last found."""
    _choose_same(cutter, their_length, links, cutting)
    blocks, count, ours, theirs = cutter.blocks, 0, 0, 0
    for place in range(their_length + 1):
        if not cutter.is_same[place]:
            continue
        partner = cutter.partners[place]
        differs = (partner != ours) | (place != theirs)
        if differs:
            block = blocks[count]
            block.start, block.their_start, block.is_same = ours, theirs, False
            block.stop, block.their_stop = partner, place
            count += 1
        ours, theirs = partner + 1, place + 1
        if place < their_length:
            if differs or count == 0:
                block = blocks[count]
                block.start, block.their_start, block.is_same = partner, place, True
                count += 1
            blocks[count - 1].stop, blocks[count - 1].their_stop = ours, theirs
    return blocks[:count]
