"""Hashing of integer keys, and an open-addressing table from keys to consecutive ids."""

import numpy as np

from chiasm.kernels.arrays import Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

ABSENT = -1


@kernel(inline=True)
def mix(key: int) -> int:
    """Return a non-negative hash whose low bits all depend on the whole key."""
    bits = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return int(np.int64((bits ^ (bits >> np.uint64(32))) & np.uint64(0x7FFFFFFFFFFFFFFF)))


@kernel(inline=True)
def pair_key(high: int, low: int) -> int:
    """Pack two 32-bit numbers into one key."""
    return (high << 32) | (low & 0xFFFFFFFF)


def table_size(capacity: int) -> int:
    """Return a power of two that `capacity` keys fill to at most two thirds."""
    return 1 << (3 * capacity // 2 + 1).bit_length()


class KeyTable(Struct):
    """Numbers keys 0, 1, 2, … in the order of their arrival. `keys[id]` is the key."""

    slots: Int32s  # id + 1, or 0 where empty
    keys: Int64s
    size: int = 0

    @classmethod
    def with_capacity(cls, capacity: int) -> "KeyTable":
        return cls(
            slots=np.zeros(table_size(capacity), np.int32), keys=np.empty(capacity, np.int64)
        )


@kernel(inline=True)
def _probe(table: KeyTable, key: int) -> int:
    mask = len(table.slots) - 1
    slot = mix(key) & mask
    while table.slots[slot] != 0 and table.keys[table.slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    return slot


@kernel(inline=True)
def find_key(table: KeyTable, key: int) -> int:
    """Return the key's id, or `ABSENT`."""
    return table.slots[_probe(table, key)] - 1


@kernel(inline=True)
def add_key(table: KeyTable, key: int) -> int:
    """Add a key if it is new, and return its id, or `ABSENT` if the table is full."""
    slot = _probe(table, key)
    if table.slots[slot] == 0 and table.size < len(table.keys):
        table.keys[table.size] = key
        table.size += 1
        table.slots[slot] = table.size
    return table.slots[slot] - 1


@kernel
def clear_keys(table: KeyTable) -> None:
    """Empty the table, in time proportional to its number of keys and not to its capacity."""
    while table.size > 0:
        table.size -= 1
        table.slots[_probe(table, table.keys[table.size])] = 0
