"""Adding up the soft links of all blocks in bounded memory.

Each block sums its own links by pair of words, and deals the pairs out by their target word. Each
*part* then sums its pairs at every level. Targets that share a group at any level share one at the
coarsest, by which parts are cut, so a part makes whole runs of each level's table.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.alignment.best.link_counts import LinkCounts, StemLevel, WordTotals
from chiasm.alignment.best.link_table import ENTRY, LinkTable, entries_of, pair_links, summed
from chiasm.alignment.bitext import Bitext
from chiasm.execution.scratch import Piece, Scratch, joined
from chiasm.execution.shuffle import DealtRows, Shuffle, deal, partition
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Array, Float64s, Int64s, starts_of

_TARGET_WORDS_PER_PART = 1 << 19


class _TablePart(NamedTuple):
    """What one part adds to one level's table."""

    entries: Piece
    targets: Int64s
    sizes: Int64s


class _Part(NamedTuple):
    levels: list[_TablePart]
    source_links: Float64s  # by word
    target_links: Float64s


@dataclass(frozen=True)
class LinkCounter:
    levels: Sequence[StemLevel]  # from coarse to fine
    source_occurrences: Int64s  # by word
    target_occurrences: Int64s
    parts: Int64s  # by target word

    @classmethod
    def of(cls, corpus: Bitext, levels: Sequence[StemLevel]) -> Self:
        groups = levels[0].target_ids
        sources = np.bincount(corpus.given.words, minlength=len(levels[0].source_ids))
        targets = np.bincount(corpus.emitted.words, minlength=len(groups))
        words_before = starts_of(np.bincount(groups, targets).astype(np.int64))[groups]
        _, parts = np.unique(words_before // _TARGET_WORDS_PER_PART, return_inverse=True)
        return cls(levels, sources, targets, parts)

    def deal(self, shards: Sequence[Bitext], links: Sequence[Array], scratch: Scratch) -> DealtRows:
        """Deal a block's soft links out for counting. `links` has those of each shard."""
        pairs = summed(joined(list(map(_word_pairs, shards, links))))
        return deal([partition(pairs, self.parts[pairs["target"]], self._part_count)], scratch)

    def count(self, dealt: Sequence[DealtRows], workers: Workers) -> LinkCounts:
        """Add up the links that were dealt, and discard them."""
        shuffle, scratch = Shuffle.of(dealt), workers.scratch
        sources = WordTotals(self.source_occurrences, np.zeros(len(self.source_occurrences)))
        targets = WordTotals(self.target_occurrences, np.zeros(len(self.target_occurrences)))
        runs = []
        for part in workers.map(
            lambda index: self._add_up(shuffle.read(index), scratch), range(self._part_count)
        ):
            runs.append(part.levels)
            sources.linked[:] += part.source_links
            targets.linked[:] += part.target_links
            shuffle.discard_before(len(runs))
        tables = list(map(_gathered, self.levels, zip(*runs, strict=True)))
        return LinkCounts.of(self.levels, tables, sources, targets)

    @property
    def _part_count(self) -> int:
        return int(self.parts.max()) + 1

    def _add_up(self, rows: Array, scratch: Scratch) -> _Part:
        pairs = summed(rows)
        return _Part(
            [_runs(level, pairs, scratch) for level in self.levels],
            np.bincount(pairs["source"], pairs["links"], len(self.source_occurrences)),
            np.bincount(pairs["target"], pairs["links"], len(self.target_occurrences)),
        )


def _word_pairs(shard: Bitext, links: Array) -> Array:
    sources, targets = shard.given.words[links["source"]], shard.emitted.words[links["target"]]
    return pair_links(sources, targets, links["weight"])


def _runs(level: StemLevel, words: Array, scratch: Scratch) -> _TablePart:
    sources, targets = level.source_ids[words["source"]], level.target_ids[words["target"]]
    pairs = summed(pair_links(sources, targets, words["links"]))
    sizes = np.bincount(pairs["target"])
    return _TablePart(scratch.put(entries_of(pairs)), np.flatnonzero(sizes), sizes[sizes > 0])


def _gathered(level: StemLevel, parts: Sequence[_TablePart]) -> LinkTable:
    """Join the parts into one level's table, and discard them."""
    firsts, sizes = np.zeros((2, level.target_ids.max() + 1), np.int64)
    starts = starts_of([len(part.entries) for part in parts])
    entries = np.empty(starts[-1], ENTRY)
    for part, start, stop in zip(parts, starts[:-1], starts[1:], strict=True):
        entries[start:stop].view(np.uint8)[:] = part.entries.read().view(np.uint8)
        part.entries.discard()
        firsts[part.targets], sizes[part.targets] = start + starts_of(part.sizes)[:-1], part.sizes
    return LinkTable(entries=entries, firsts=firsts, sizes=sizes)
