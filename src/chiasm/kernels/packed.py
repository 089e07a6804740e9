"""Arrays of integers in as few bits as their values need, which kernels read in place."""

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

#: At this width, `PackedInts.bits` is the plain array.
FULL_WIDTH = 32


class PackedInts(Struct):
    """Value `i`, less `lowest`, is bits `i * width` to `(i + 1) * width`, the low ones first."""

    bits: Int32s
    size: int
    width: int = FULL_WIDTH
    lowest: int = 0

    @classmethod
    def plain(cls, values: Array) -> Self:
        """Keep 32-bit values as they are, which costs no time."""
        return cls(bits=np.ascontiguousarray(values, np.int32), size=len(values))

    def packed(self) -> Self:
        values = self.unpacked()
        lowest, highest = (int(values.min()), int(values.max())) if self.size else (0, 0)
        width = (highest - lowest).bit_length()
        if width >= FULL_WIDTH:
            return self
        bits = np.zeros(self.size * width // 32 + 2, np.int32)  # a read may touch the next word
        result = type(self)(bits=bits, size=self.size, width=width, lowest=lowest)
        _write(result, values)
        return result

    def __len__(self) -> int:
        return self.size

    def take(self, places: Array) -> Int32s:
        if self.width == FULL_WIDTH:
            return self.bits[places]
        if len(places) and not 0 <= places.min() <= places.max() < self.size:
            raise IndexError("a place is out of bounds")
        values = np.empty(len(places), np.int32)
        _take(self, np.ascontiguousarray(places, np.int64), values)
        return values

    def unpacked(self) -> Int32s:
        if self.width == FULL_WIDTH:
            return self.bits
        values = np.empty(self.size, np.int32)
        read_run(self, 0, values)
        return values


@kernel(inline=True)
def value_at(ints: PackedInts, place: int) -> int:
    if ints.width == FULL_WIDTH:
        return ints.bits[place] + 0
    bit = place * ints.width
    both = (ints.bits[(bit >> 5) + 1] << 32) | (ints.bits[bit >> 5] & 0xFFFFFFFF)
    return ((both >> (bit & 31)) & ((1 << ints.width) - 1)) + ints.lowest


@kernel
def read_run(ints: PackedInts, first: int, values: Int32s) -> None:
    for offset in range(len(values)):
        values[offset] = value_at(ints, first + offset)


@kernel
def _take(ints: PackedInts, places: Int64s, values: Int32s) -> None:
    for index in range(len(places)):
        values[index] = value_at(ints, places[index])


@kernel
def _write(ints: PackedInts, values: Int32s) -> None:
    for place in range(len(values)):
        bit = place * ints.width
        both = (values[place] - ints.lowest) << (bit & 31)
        ints.bits[bit >> 5] |= both
        ints.bits[(bit >> 5) + 1] |= both >> 32
