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
def _pack(score: float, index: int) -> int:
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
def push_onto(keys: Int64s, size: int, score: float, index: int) -> None:
    """Add to the heap that is the first `size` of `keys`. The caller makes sure of the room."""
    _rise(keys, size, _pack(score, index))


@kernel
def pop_from(keys: Int64s, size: int) -> int:
    """Remove the highest score from the first `size` of `keys`, and return its index."""
    size -= 1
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
def push(heap: Heap, score: float, index: int) -> None:
    heap.size += 1
    push_onto(heap.keys, heap.size - 1, score, index)


@kernel(inline=True)
def pop(heap: Heap) -> int:
    heap.size -= 1
    return pop_from(heap.keys, heap.size + 1)
