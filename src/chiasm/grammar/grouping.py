"""Grouping and sorting rows by integer keys.

Rows keep their order within a group, so every sum over a group is taken in a fixed order.
"""

from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s
from chiasm.kernels.hashing import KeyTable, add_key, mix
from chiasm.kernels.kernel import kernel

_EMPTY_ROW_KEY = 0x243F6A8885A308D3


@kernel
def _hash_rows(values: Int32s, starts: Int64s, keys: Int64s) -> None:
    for row in range(len(keys)):
        key = keys[row]
        for index in range(starts[row], starts[row + 1]):
            key = mix(key + values[index])
        keys[row] = mix(key)


def row_keys(values: Array, starts: Int64s, context: Int64s | None = None) -> Int64s:
    """Return a 63-bit hash of each row of 32-bit values, and of its context, which is a key as
    well.

    Equal keys are taken for equal rows. Among 100 million rows, the odds of any clash are 1:1800.
    """
    keys = np.full(len(starts) - 1, _EMPTY_ROW_KEY) if context is None else context.copy()
    _hash_rows(values.view(np.int32), starts, keys)
    return keys


class Groups(NamedTuple):
    """Rows grouped by key. Groups are numbered in the order of their first rows."""

    of_row: Int64s
    first_rows: Int64s

    def sizes(self) -> Int64s:
        return np.bincount(self.of_row)

    def sum(self, values: Array) -> Float64s:
        return np.bincount(self.of_row, values)

    def argmax(self, values: Array) -> Int64s:
        """Return each group's first row with the greatest value."""
        best = self.first_rows.copy()
        _find_best(self.of_row, np.ascontiguousarray(values, np.float64), best)
        return best


@kernel
def _find_best(group_of: Int64s, values: Array, best: Int64s) -> None:
    for row in range(len(values)):
        if values[row] > values[best[group_of[row]]]:
            best[group_of[row]] = row


@kernel
def _number(table: KeyTable, keys: Int64s, group_of: Int64s, first_rows: Int64s) -> None:
    for row in range(len(keys)):
        size = table.size
        group_of[row] = add_key(table, keys[row])
        if table.size > size:
            first_rows[size] = row


def group(keys: Int64s) -> Groups:
    group_of, first_rows = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    table = KeyTable.with_capacity(len(keys))
    _number(table, np.ascontiguousarray(keys), group_of, first_rows)
    return Groups(group_of, first_rows[: table.size])


def _stable_order(keys: Array) -> Int64s:
    # NumPy sorts numbers several times faster than it finds their order.
    packed = keys.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(keys), dtype=np.int32)
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed


def sort_order(major: Array, minor: Array) -> Int64s:
    """Return the rows in the order of two keys of 32 bits. Ties keep their order."""
    order = _stable_order(minor)
    return order[_stable_order(major[order])]
