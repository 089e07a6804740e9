"""Levenshtein distances of many pairs of sequences, bit-parallel (Myers 1999).

One sequence is taken in blocks of 64 symbols. A block's column of the textbook table is two words
of bits: where it rises by one, and where it falls. Only the steps along the block's last row are
passed to the next block, so memory is linear.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int8s, Int32s, Int64s
from chiasm.kernels.hashing import KeyTable, add_key, clear_keys, find_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Sentences

_BLOCK = 64
_ZERO, _ONE = np.uint64(0), np.uint64(1)


class _Table(Struct):
    symbols: KeyTable  # of the block
    masks: Annotated[Array, np.uint64]  # each symbol's places, after a 0 for all other symbols
    steps: Int8s  # along the last row


@kernel
def _advance(table: _Table, block: Int32s, text: Int32s) -> None:
    symbols, masks, steps = table.symbols, table.masks, table.steps
    clear_keys(symbols)
    for place in range(len(block)):
        masks[place + 1] = _ZERO
        masks[add_key(symbols, block[place]) + 1] |= _ONE << np.uint64(place)
    rises, falls, last = ~_ZERO, _ZERO, np.uint64(len(block) - 1)
    for place in range(len(text)):
        top_rises, top_falls = np.uint64(steps[place] > 0), np.uint64(steps[place] < 0)
        equal = masks[find_key(symbols, text[place]) + 1]
        down, equal = equal | falls, equal | top_falls
        across = (((equal & rises) + rises) ^ rises) | equal
        gains, losses = falls | ~(across | rises), rises & across
        steps[place] = np.int64((gains >> last) & _ONE) - np.int64((losses >> last) & _ONE)
        gains, losses = (gains << _ONE) | top_rises, (losses << _ONE) | top_falls
        rises, falls = losses | ~(down | gains), gains & down


@kernel
def _measure(
    table: _Table, ours: Sentences, theirs: Sentences, owners: Int64s, distances: Int64s
) -> None:
    for row in range(len(owners)):
        text = ours.words[ours.starts[owners[row]] : ours.starts[owners[row] + 1]]
        other = theirs.words[theirs.starts[row] : theirs.starts[row + 1]]
        for place in range(len(text)):
            table.steps[place] = 1
        for first in range(0, len(other), _BLOCK):
            _advance(table, other[first : first + _BLOCK], text)
        distances[row] = len(other)
        for place in range(len(text)):
            distances[row] += table.steps[place]


def edit_distances(ours: Sentences, theirs: Sentences, owners: Int64s) -> Int64s:
    """Return the distance of each of `theirs` from the one of `ours` that `owners` names."""
    table = _Table(
        symbols=KeyTable.with_capacity(8 * _BLOCK),  # so sparse that a probe seldom collides
        masks=np.zeros(_BLOCK + 1, np.uint64),
        steps=np.empty(len(ours.words), np.int8),
    )
    distances = np.empty(len(owners), np.int64)
    _measure(table, ours, theirs, owners, distances)
    return distances
