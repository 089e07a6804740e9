"""Blocks: the runs of shards that `best` hands to one job.

A job looks up the counts for all its cells at once, and so reads each word's counts only once. It
then works through its shards, which fit the processor's cache. Blocks depend on the corpus alone.
"""

from itertools import pairwise
from typing import NamedTuple

from chiasm.alignment.bitext import Bitext

_BLOCKS = 32  # unless they would be too large
_MAX_SHARDS = 8  # whose counts take 25 MB, at 12 bytes a cell


class ShardBlock(NamedTuple):
    first_shard: int
    bounds: list[int]  # the first pair of each shard, and the end of the last

    def pairs(self, corpus: Bitext) -> Bitext:
        return corpus.between(self.bounds[0], self.bounds[-1])

    def shards(self, corpus: Bitext) -> list[Bitext]:
        return [corpus.between(first, stop) for first, stop in pairwise(self.bounds)]


def blocks_of(corpus: Bitext) -> list[ShardBlock]:
    bounds = corpus.shard_bounds()
    shards = len(bounds) - 1
    size = min(-(-shards // _BLOCKS), _MAX_SHARDS)
    return [ShardBlock(first, bounds[first : first + size + 1]) for first in range(0, shards, size)]
