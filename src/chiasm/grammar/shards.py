"""Grouping rows by 64-bit keys: first into shards that fit in memory, then within a shard.

Rows keep their order throughout, so every sum over a group is taken in a fixed order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chiasm.runtime.arrays import Array, Bytes, Int32s, Int64s, starts_of
from chiasm.runtime.hashing import KeyTable, add_key, mix
from chiasm.runtime.kernel import kernel

MAX_SHARDS = 256
_EMPTY_ROW_KEY = 0x243F6A8885A308D3


class Partition(NamedTuple):
    """Shard `i` has `rows[starts[i]:starts[i + 1]]`."""

    rows: Array
    starts: Int64s


def partition(rows: Array, shards: Bytes, shard_count: int) -> Partition:
    order = np.argsort(shards, kind="stable")
    return Partition(rows.take(order), starts_of(np.bincount(shards, minlength=shard_count)))


def gather(partitions: Sequence[Partition], shard: int) -> Array:
    """One shard's rows from every partition."""
    # NumPy copies bytes much faster than it copies records.
    pieces = [rows[starts[shard] : starts[shard + 1]].view(np.uint8) for rows, starts in partitions]
    return np.concatenate(pieces).view(partitions[0].rows.dtype)


@kernel
def _hash_rows(values: Int32s, starts: Int64s, keys: Int64s) -> None:
    for row in range(len(keys)):
        key = keys[row]
        for index in range(starts[row], starts[row + 1]):
            key = mix(key + values[index])
        keys[row] = mix(key)


def row_keys(values: Array, starts: Int64s, context: Int64s | None = None) -> Int64s:
    """A 63-bit hash of each row of 32-bit values, and of its context, which is a key as well.

    Equal keys are taken for equal rows. Among 100 million rows, the odds of any clash are 1:1800.
    """
    keys = np.full(len(starts) - 1, _EMPTY_ROW_KEY) if context is None else context.copy()
    _hash_rows(values.view(np.int32), starts, keys)
    return keys


class Groups(NamedTuple):
    """Groups are numbered in the order of their first rows."""

    of_row: Int64s
    first_rows: Int64s

    def sum(self, values: Array | None = None) -> Array:
        """Each group's total of `values`, or else its size."""
        return np.bincount(self.of_row, values, len(self.first_rows))

    def argmax(self, values: Array) -> Int64s:
        """Each group's first row with the greatest value."""
        best = self.first_rows.copy()
        _find_best(self.of_row, np.ascontiguousarray(values, np.float64), best)
        return best


@kernel
def _find_best(group_of: Int64s, values: Array, best: Int64s) -> None:
    for row in range(len(values)):
        if values[row] > values[best[group_of[row]]]:
            best[group_of[row]] = row


@kernel
def _number(table: KeyTable, keys: Int64s, group_of: Int64s, first_rows: Int64s) -> int:
    known = table.size
    for row in range(len(keys)):
        size = table.size
        group_of[row] = add_key(table, keys[row])
        if table.size > size:
            first_rows[size - known] = row
    return table.size - known


def group(keys: Array, table: KeyTable | None = None) -> Groups:
    """Group equal keys. With `table`, numbering goes on, and `first_rows` has new groups only."""
    group_of, first_rows = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    table = table or KeyTable.with_capacity(len(keys))
    count = _number(table, np.ascontiguousarray(keys, np.int64), group_of, first_rows)
    return Groups(group_of, first_rows[:count])
