"""Dealing rows out from the jobs that make them to the shards that need them.

A job's rows are set aside in a few *bands* of consecutive shards. Shards are worked through in
order, so each band's space is free again long before the last shard is done.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chiasm.execution.scratch import Piece, Scratch, joined
from chiasm.kernels.arrays import Array, Int64s, starts_of

MAX_SHARDS = 1 << 16
_BANDS = 8


class Partition(NamedTuple):
    """Rows sorted by shard. Shard `i` has `rows[starts[i]:starts[i + 1]]`."""

    rows: Array
    starts: Int64s


def partition(rows: Array, shards: Array, shard_count: int) -> Partition:
    """Sort rows by shard.

    `shards` numbers each row's shard, and rows keep their order within a shard.
    """
    shards = shards.astype(np.uint8 if shard_count <= 256 else np.uint16)  # for a radix sort
    order = np.argsort(shards, kind="stable")
    return Partition(rows.take(order), starts_of(np.bincount(shards, minlength=shard_count)))


def _band_width(shard_count: int) -> int:
    return -(-shard_count // _BANDS)


class DealtRows(NamedTuple):
    """One job's rows, set aside by shard."""

    bands: list[Piece]
    starts: Int64s  # of each shard, as if the bands lay end to end

    def read(self, shard: int) -> Array:
        band, place = divmod(shard, _band_width(len(self.starts) - 1))
        start, stop = self.starts[shard : shard + 2] - self.starts[shard - place]
        return self.bands[band].read(int(start), int(stop))


def deal(partitions: Sequence[Partition], scratch: Scratch) -> DealtRows:
    """Set the rows aside by shard.

    In each shard, those of one partition come before those of the next.
    """
    shard_count = len(partitions[0].starts) - 1
    slices = [[rows[a:b] for a, b in pairwise(starts.tolist())] for rows, starts in partitions]
    by_shard, width = list(zip(*slices, strict=True)), _band_width(shard_count)
    bands = [
        scratch.put(*(part for shard in by_shard[first : first + width] for part in shard))
        for first in range(0, shard_count, width)
    ]
    return DealtRows(bands, np.sum([starts for _, starts in partitions], axis=0))


@dataclass(frozen=True)
class Shuffle:
    """The rows of all jobs, by shard."""

    jobs: tuple[DealtRows, ...]

    @classmethod
    def of(cls, jobs: Iterable[DealtRows]) -> "Shuffle":
        return cls(tuple(jobs))

    def sizes(self) -> Int64s:
        """Return the number of rows in each shard."""
        return np.diff(np.sum([job.starts for job in self.jobs], axis=0))

    def read(self, shard: int) -> Array:
        """Return a shard as a new array, with the rows of one job after another."""
        return joined([job.read(shard) for job in self.jobs])

    def discard_before(self, shard: int) -> None:
        """Discard the shards before this one, which will not be read again.

        Only the process in charge may call this.
        """
        shard_count = len(self.jobs[0].starts) - 1
        done = _BANDS if shard == shard_count else shard // _band_width(shard_count)
        for job in self.jobs:
            for band in job.bands[:done]:
                band.discard()
