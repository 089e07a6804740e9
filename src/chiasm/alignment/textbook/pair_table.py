"""A number for each pair of words that has one: a count, or a probability."""

import numpy as np

from chiasm.kernels.arrays import Float64s, Int32s, Int64s
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, find_key
from chiasm.kernels.kernel import kernel

_FIRST_CAPACITY = 1 << 12


class PairTable:
    """Numbers the pairs' keys in order of arrival. `values[entry]` belongs to `keys[entry]`."""

    def __init__(self) -> None:
        self.index = KeyTable.with_capacity(_FIRST_CAPACITY)
        self.values: Float64s = np.zeros(_FIRST_CAPACITY)

    @property
    def keys(self) -> Int64s:
        return self.index.keys[: self.index.size]

    def add(self, keys: Int64s, amounts: Float64s) -> None:
        done = 0
        while (done := _add(self.index, self.values, keys, amounts, done)) < len(keys):
            self._grow()

    def entries(self, keys: Int64s) -> Int32s:
        """Return each key's entry, or `ABSENT`."""
        entries = np.empty(len(keys), np.int32)
        _find(self.index, keys, entries)
        return entries

    def _grow(self) -> None:
        keys, values = self.keys, self.values
        self.index = KeyTable.with_capacity(2 * len(keys))
        self.values = np.zeros(2 * len(keys))
        _add(self.index, self.values, keys, values, 0)


@kernel
def _add(index: KeyTable, values: Float64s, keys: Int64s, amounts: Float64s, first: int) -> int:
    """Add the amounts from position `first` on, and return where the keys or the room ran out."""
    for position in range(first, len(keys)):
        entry = add_key(index, keys[position])
        if entry == ABSENT:
            return position
        values[entry] += amounts[position]
    return len(keys)


@kernel
def _find(index: KeyTable, keys: Int64s, entries: Int32s) -> None:
    for position in range(len(keys)):
        entries[position] = find_key(index, keys[position])
