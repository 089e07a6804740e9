"""Work in shards: mapping over them, and dealing rows out from one sharding to another."""

import mmap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from chiasm.runtime.arrays import Array, Bytes, Int64s, starts_of
from chiasm.runtime.executor import ordered_map
from chiasm.runtime.progress import Advance

Result = TypeVar("Result")

MAX_SHARDS = 256  # a shard's number is one byte
_PARTITIONS_PER_PIECE = 16


@dataclass(frozen=True)
class Shards:
    count: int
    threads: int
    advance: Advance

    def map(self, work: Callable[[int], Result]) -> Iterator[Result]:
        for result in ordered_map(work, range(self.count), self.threads):
            self.advance(1)
            yield result


class Partition(NamedTuple):
    """Shard `i` has `rows[starts[i]:starts[i + 1]]`."""

    rows: Array
    starts: Int64s


def partition(rows: Array, shards: Bytes, shard_count: int) -> Partition:
    order = np.argsort(shards, kind="stable")
    return Partition(rows.take(order), starts_of(np.bincount(shards, minlength=shard_count)))


def _as_bytes(pieces: Sequence[Array]) -> list[Bytes]:
    """NumPy copies bytes much faster than it copies records."""
    return [piece.view(np.uint8) for piece in pieces]


def set_aside(*pieces: Array) -> Array:
    """The pieces end to end, in memory that goes back to the system as soon as they are dropped.

    The C heap would keep parts of this size, and so add one step's memory to the next one's.
    """
    size = sum(piece.nbytes for piece in pieces)
    memory = np.frombuffer(mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY), np.uint8, size)
    return np.concatenate(_as_bytes(pieces), out=memory).view(pieces[0].dtype)


def shuffle(partitions: Iterable[Partition], shard_count: int) -> list[list[Array]]:
    """For each shard, its rows from every partition in turn, as a few pieces."""
    shards: list[list[Array]] = [[] for _ in range(shard_count)]
    waiting = iter(partitions)
    while batch := list(islice(waiting, _PARTITIONS_PER_PIECE)):
        for i, pieces in enumerate(shards):
            pieces.append(set_aside(*(rows[starts[i] : starts[i + 1]] for rows, starts in batch)))
    return shards


def take_out(pieces: list[Array]) -> Array:
    """The pieces as one array. The list is left empty."""
    rows = np.concatenate(_as_bytes(pieces)).view(pieces[0].dtype)
    pieces.clear()
    return rows
