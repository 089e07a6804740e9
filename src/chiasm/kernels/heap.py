"""A binary max-heap of 64-bit keys, each a score packed with an index."""

import numpy as np

from chiasm.kernels.arrays import Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

_LOW_BITS = 0xFFFFFFFF
_LOWEST_KEY = -(1 << 63)


class Heap(Struct):
    """A max-heap of scored indices.

    Scores are compared in single precision; of two equal ones, the lower index comes first.
    """

    keys: Int64s
    size: int = 0

    @classmethod
    def with_capacity(cls, capacity: int) -> "Heap":
        return cls(keys=np.empty(capacity, np.int64))


@kernel(inline=True)
def scored_key(score: float, index: int) -> int:
    bits = int(np.int64(np.float32(score).view(np.int32)))
    ordered = bits ^ ((bits >> 31) & 0x7FFFFFFF)  # negative floats sort backwards as integers
    return (ordered << 32) | (_LOW_BITS - index)


@kernel(inline=True)
def _rise(keys: Int64s, hole: int, key: int) -> None:
    while hole > 0 and keys[(hole - 1) >> 1] < key:
        keys[hole] = keys[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    keys[hole] = key


@kernel
def push(heap: Heap, score: float, index: int) -> None:
    """The caller makes sure of the room."""
    _rise(heap.keys, heap.size, scored_key(score, index))
    heap.size += 1


@kernel
def pop(heap: Heap) -> int:
    """Remove the highest score, and return its index."""
    heap.size -= 1
    keys, size = heap.keys, heap.size
    top, last = keys[0], keys[size]
    keys[size] = _LOWEST_KEY
    # Sink the hole to a leaf without branching on the scores, then let the last key rise from it.
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += keys[child + 1] > keys[child]
        keys[hole] = keys[child]
        hole = child
    _rise(keys, hole, last)
    return _LOW_BITS - (top & _LOW_BITS)


@kernel(inline=True)
def take_best(keys: Int64s) -> int:
    """Return the index in the highest of some unordered keys, and put the last key in its place.

    That is quicker than a heap if only a few are ever taken.
    """
    best, top = 0, keys[0]
    for place in range(1, len(keys)):
        best, top = (place, keys[place]) if keys[place] > top else (best, top)
    keys[best] = keys[len(keys) - 1]
    return _LOW_BITS - (top & _LOW_BITS)


@kernel(inline=True)
def best_score(heap: Heap) -> float:
    """Return the highest score, in single precision."""
    ordered = heap.keys[0] >> 32
    return float(np.int32(ordered ^ ((ordered >> 31) & 0x7FFFFFFF)).view(np.float32))
