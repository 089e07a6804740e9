"""Translation probabilities from expected links, leaving out the word that is being aligned.

EM lets a rare word explain whatever stands beside it, because its own guesses come back as
evidence. Here they are subtracted first, as in a collapsed sampler (Östling and Tiedemann 2016) or
its deterministic counterpart CVB0 (Asuncion et al. 2009):

    t(f | e) = (links(e, f) - own + smoothing · coarser t(f | e)) / (links(e) - own + smoothing)

The coarser estimate is the same formula over stems, and ends in f's relative frequency. All values
are divided by that frequency, which changes no posterior and makes stems and words comparable.
One table of links serves both directions. A pair that the saved counts have not seen has nothing to
leave out, and is otherwise treated as a training pair is.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.alignment.best.link_table import LinkTable, pair_links, summed
from chiasm.alignment.best.spelling import stem_ids, stem_spellings
from chiasm.alignment.best.tables import STEM_LINKS, STEM_TOTAL, SideTotals, StemCounts, StemTable
from chiasm.alignment.bitext import Bitext
from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s, ranges, starts_of
from chiasm.kernels.hashing import ABSENT
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary

_NULL_SMOOTHING = 3.0  # in occurrences
_MIN_NULL_RATE = 0.01
_SAME_SPELLING_LINKS = 2.0  # credited to two stems that are spelled alike
_MIN_SAVED_LINKS = 0.3

#: The spellings of the source's word ids, and of the target's.
Words = tuple[Sequence[str], Sequence[str]]


class StemLevel(NamedTuple):
    """One way to group words, such as by their first three letters."""

    source_ids: Int32s
    target_ids: Int32s
    smoothing: float


class WordTotals(NamedTuple):
    """Totals by word, for one language."""

    occurrences: Int64s
    linked: Float64s


class _Side(NamedTuple):
    """Totals by group for one language."""

    groups: Int32s  # by word
    occurrences: Float64s
    linked: Float64s
    rarity: Float64s  # 1 / relative frequency
    null_rate: float


class _Table(NamedTuple):
    source: _Side
    target: _Side
    links: LinkTable
    smoothing: float


class _Terms(Struct):
    """What the formula needs of each word on one side of a shard."""

    groups: Int32s
    rarity: Float64s
    scales: Float64s  # 1 / (links - own + smoothing)


class _Evidence(Struct):
    """What one level says of a shard."""

    source: _Terms
    target: _Terms
    links: Float32s  # by forward cell, less its own
    smoothing: float


class _Estimates(Struct):
    levels: tuple[_Evidence, ...]
    forward: Float64s  # by cell
    reverse: Float64s  # by cell of the swapped shard
    column: Float64s  # the reverse cells of one target word


class LinkCounts:
    def __init__(self, tables: list[_Table]) -> None:
        self._tables = tables

    @classmethod
    def of(
        cls,
        levels: Sequence[StemLevel],
        links: Sequence[LinkTable],
        sources: WordTotals,
        targets: WordTotals,
    ) -> Self:
        """Build the counts. `levels` go from coarse to fine, and `links` has a table for each."""
        return cls(
            [
                _Table(_side(source_ids, sources), _side(target_ids, targets), table, smoothing)
                for (source_ids, target_ids, smoothing), table in zip(levels, links, strict=True)
            ]
        )

    @classmethod
    def recall(cls, saved: Sequence[StemTable], words: Words) -> Self:
        """Return the saved counts that bear on these words."""
        return cls([_recalled_table(table, words) for table in saved])

    def saved(self, words: Words, letters: Sequence[int | None]) -> tuple[StemTable, ...]:
        """Return the tables to save, without the faint links, which are most.

        `letters` has the stems' size at each level.
        """
        return tuple(
            _saved_table(table, words, size)
            for table, size in zip(self._tables, letters, strict=True)
        )

    def emissions(
        self, block: Bitext, shards: Sequence[Bitext], links: Sequence[Array]
    ) -> Iterator[tuple[Float64s, Float64s]]:
        """Yield the cells of both directions for each shard of the block.

        They leave out what each word has in its shard's soft `links`.
        """
        found = np.empty((len(self._tables), block.cell_count), np.float32)
        for table, cells in zip(self._tables, found, strict=True):
            groups = block.mapped(table.source.groups, table.target.groups)
            table.links.look_up(groups, len(table.source.linked), cells)
        starts = starts_of([shard.cell_count for shard in shards])
        for shard, own, start, stop in zip(shards, links, starts[:-1], starts[1:], strict=True):
            yield self._ratios(shard, own, found[:, start:stop])

    def _ratios(self, shard: Bitext, own: Array, found: Float32s) -> tuple[Float64s, Float64s]:
        """Estimate a shard's cells in both directions.

        `found` has a row for each level, with each cell's links. It is used up.
        """
        sources, targets, swapped = shard.given.words, shard.emitted.words, shard.swapped()
        own_sources = np.bincount(own["source"], own["weight"], len(sources))
        own_targets = np.bincount(own["target"], own["weight"], len(targets))
        own_cells = shard.cells_of(own["source"], own["target"])
        levels = []
        for table, links in zip(self._tables, found, strict=True):
            _leave_out(own, own_cells, links)
            source = _terms(table.source, sources, own_sources, table.smoothing)
            target = _terms(table.target, targets, own_targets, table.smoothing)
            levels.append(
                _Evidence(source=source, target=target, links=links, smoothing=table.smoothing)
            )
        forward, reverse = np.empty(shard.cell_count), np.empty(swapped.cell_count)
        column, finest = np.empty(shard.given.lengths().max()), self._tables[-1]
        estimates = _Estimates(
            levels=tuple(levels), forward=forward, reverse=reverse, column=column
        )
        _estimate(shard, swapped.cell_starts, estimates)
        forward[shard.row_starts()[:-1]] = _null(finest.target, targets, own_targets)
        reverse[swapped.row_starts()[:-1]] = _null(finest.source, sources, own_sources)
        return forward, reverse


def _side(groups: Int32s, words: WordTotals) -> _Side:
    occurrences, linked = np.bincount(groups, words.occurrences), np.bincount(groups, words.linked)
    return _Side(
        groups=groups,
        occurrences=occurrences,
        linked=linked,
        rarity=occurrences.sum() / np.maximum(occurrences, 1),
        null_rate=max(1 - linked.sum() / occurrences.sum(), _MIN_NULL_RATE),
    )


def _saved_table(table: _Table, words: Words, letters: int | None) -> StemTable:
    spellings = stem_spellings(*words, letters)
    seen = np.union1d(*(np.flatnonzero(side.occurrences) for side in (table.source, table.target)))
    stems = Vocabulary.from_words(spellings[group] for group in seen.tolist())
    ids = np.full(len(spellings), UNKNOWN_WORD)
    ids[seen] = FIRST_WORD + np.arange(len(seen))

    pairs = table.links.at_least(_MIN_SAVED_LINKS)
    pairs = pairs[np.lexsort((pairs["target"], pairs["source"]))]
    links = np.empty(len(pairs), STEM_LINKS)
    links["target"], links["links"] = ids[pairs["target"]], pairs["links"]
    counts = StemCounts(
        source=_saved_side(table.source, ids, len(stems)),
        target=_saved_side(table.target, ids, len(stems)),
        links=links,
        starts=starts_of(np.bincount(ids[pairs["source"]], minlength=len(stems))).astype(np.int32),
        smoothing=table.smoothing,
    )
    return StemTable(letters, stems, counts)


def _saved_side(side: _Side, ids: Array, size: int) -> SideTotals:
    seen, by_stem = np.flatnonzero(side.occurrences), np.zeros(size, STEM_TOTAL)
    by_stem["occurrences"][ids[seen]] = side.occurrences[seen]
    by_stem["linked"][ids[seen]] = side.linked[seen]
    return SideTotals(by_stem=by_stem, words=side.occurrences.sum(), null_rate=side.null_rate)


def _recalled_table(saved: StemTable, words: Words) -> _Table:
    """Return the part of a saved table that bears on these words.

    The words' stems are numbered afresh, so unseen ones that are spelled alike are equal.
    """
    counts, (source_groups, target_groups) = saved.counts, stem_ids(*words, saved.letters)
    ids = saved.stems.ids(stem_spellings(*words, saved.letters))
    groups = np.full(len(saved.stems), ABSENT)
    groups[ids[target_groups]] = target_groups

    sources = np.unique(source_groups)
    firsts, ends = counts.starts[ids[sources]], counts.starts[ids[sources] + 1]
    links = counts.links[ranges(firsts, ends - firsts)]
    targets = groups[links["target"]]
    pairs = pair_links(np.repeat(sources, ends - firsts), targets, links["links"])
    return _Table(
        source=_recalled_side(counts.source, source_groups, ids),
        target=_recalled_side(counts.target, target_groups, ids),
        links=LinkTable.of(summed(pairs[targets != ABSENT]), len(ids)),
        smoothing=counts.smoothing,
    )


def _recalled_side(saved: SideTotals, groups: Int32s, ids: Int32s) -> _Side:
    totals = saved.by_stem[ids]
    occurrences = totals["occurrences"].astype(np.float64) + 1  # with the word being aligned
    return _Side(
        groups=groups,
        occurrences=occurrences,
        linked=totals["linked"].astype(np.float64),
        rarity=saved.words / occurrences,
        null_rate=saved.null_rate,
    )


def _null(side: _Side, words: Int32s, own: Float64s) -> Float64s:
    """Return t(word | NULL): how much more often than the average word each goes unlinked."""
    groups = side.groups[words]
    others = side.occurrences[groups] - 1
    unlinked = np.maximum(others - (side.linked[groups] - own), 0)
    return (unlinked / side.null_rate + _NULL_SMOOTHING) / (others + _NULL_SMOOTHING)


def _terms(side: _Side, words: Int32s, own: Float64s, smoothing: float) -> _Terms:
    groups = side.groups.take(words)
    scales = 1 / (side.linked.take(groups) - own + smoothing)
    return _Terms(groups=groups, rarity=side.rarity.take(groups), scales=scales)


@kernel
def _leave_out(own: Array, cells: Int64s, links: Float32s) -> None:
    for index in range(len(own)):
        links[cells[index]] = max(links[cells[index]] - own[index].weight, 0.0)


@kernel(inline=True)
def _refine(
    level: _Evidence, first: int, target: int, cell: int, row: Float64s, column: Float64s
) -> None:
    """Replace the coarser estimates of one target word by this level's.

    Its source sentence starts at the word `first`, and its `row` at `cell`.
    """
    groups, rarity = level.source.groups[first:], level.source.rarity[first:]
    scales, found, smoothing = level.source.scales[first:], level.links[cell:], level.smoothing
    f, f_rarity = level.target.groups[target], level.target.rarity[target]
    f_scale = level.target.scales[target]
    for i in range(len(row)):
        links = found[i] + _SAME_SPELLING_LINKS * (groups[i] == f)
        row[i] = (links * f_rarity + smoothing * row[i]) * scales[i]
        column[i] = (links * rarity[i] + smoothing * column[i]) * f_scale


@kernel
def _estimate(shard: Bitext, reverse_starts: Int64s, estimates: _Estimates) -> None:
    """Fill in the estimates of all cells but NULL's."""
    sources, targets = shard.given.starts, shard.emitted.starts
    reverse, column = estimates.reverse, estimates.column
    for pair in range(len(shard.cell_starts) - 1):
        width, height = sources[pair + 1] - sources[pair], targets[pair + 1] - targets[pair]
        for j in range(height):
            cell, mirror = (
                shard.cell_starts[pair] + j * (width + 1) + 1,
                reverse_starts[pair] + j + 1,
            )
            row = estimates.forward[cell : cell + width]
            for i in range(width):
                row[i] = column[i] = 1.0
            for level in range(len(estimates.levels)):
                _refine(
                    estimates.levels[level], sources[pair], targets[pair] + j, cell, row, column
                )
            for i in range(width):
                reverse[mirror + i * (height + 1)] = column[i]
