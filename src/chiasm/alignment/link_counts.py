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

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.alignment.bitext import Bitext, sentence
from chiasm.alignment.pair_table import PairTable
from chiasm.alignment.spelling import stem_ids, stem_spellings
from chiasm.alignment.tables import STEM_LINKS, STEM_TOTAL, SideTotals, StemCounts, StemTable
from chiasm.runtime.arrays import Array, Float64s, Int32s, Int64s, ranges, record, starts_of
from chiasm.runtime.hashing import ABSENT, KeyTable, find_key, pair_key
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary

#: `source` and `target` index a shard's words. A shard's links are sorted by target, then source.
SOFT_LINK = record(source=np.int32, target=np.int32, weight=np.float32)

_NULL_SMOOTHING = 3.0  # in occurrences
_MIN_NULL_RATE = 0.01
_SAME_SPELLING_LINKS = 2.0  # credited to two stems that are spelled alike
_MIN_SAVED_LINKS = 0.3

#: The spellings of the source's word ids, and of the target's.
Words = tuple[Sequence[str], Sequence[str]]


class Level(NamedTuple):
    """One way to group words, such as by their first three letters."""

    source_ids: Int32s
    target_ids: Int32s
    smoothing: float


class _Side(Struct):
    """Totals by group for one language."""

    groups: Int32s  # by word
    occurrences: Float64s
    linked: Float64s
    rarity: Float64s  # 1 / relative frequency
    null_rate: float


class _Table(Struct):
    source: _Side
    target: _Side
    index: KeyTable
    links: Float64s
    smoothing: float


class _Own(Struct):
    """What one shard contributed to the counts: by link, and summed by word."""

    links: Annotated[Array, SOFT_LINK]
    source: Float64s
    target: Float64s


class LinkCounts:
    def __init__(self, tables: list[_Table]) -> None:
        self._tables = tables

    @classmethod
    def count(
        cls, levels: Sequence[Level], shards: Sequence[Bitext], links: Sequence[Array]
    ) -> Self:
        """`levels` go from coarse to fine, and `links` has the soft links of each shard."""
        words = PairTable()
        for shard, found in zip(shards, links, strict=True):
            keys = _keys(shard.given.words[found["source"]], shard.emitted.words[found["target"]])
            words.add(keys, found["weight"].astype(np.float64))
        sources = _occurrences([shard.given.words for shard in shards], len(levels[0].source_ids))
        targets = _occurrences([shard.emitted.words for shard in shards], len(levels[0].target_ids))
        return cls([_table(level, words, sources, targets) for level in levels])

    @classmethod
    def recall(cls, saved: Sequence[StemTable], words: Words) -> Self:
        """The saved counts that bear on these words."""
        return cls([_recalled_table(table, words) for table in saved])

    def saved(self, words: Words, letters: Sequence[int | None]) -> tuple[StemTable, ...]:
        """Without the faint links, which are most. `letters` has the stems' size at each level."""
        return tuple(
            _saved_table(table, words, size)
            for table, size in zip(self._tables, letters, strict=True)
        )

    def emissions(self, shard: Bitext, swapped: Bitext, links: Array) -> tuple[Float64s, Float64s]:
        """The cells of both directions, leaving out what each word has in the shard's `links`."""
        own = _Own(
            links=links,
            source=_totals(links["source"], links["weight"], len(shard.given.words)),
            target=_totals(links["target"], links["weight"], len(shard.emitted.words)),
        )
        forward, reverse = np.ones(shard.cell_count), np.ones(swapped.cell_count)
        scratch = np.empty(shard.given.lengths().max())
        for table in self._tables:
            _refine(table, shard, own, swapped.cell_starts, forward, reverse, scratch)
        finest = self._tables[-1]
        forward[shard.row_starts()[:-1]] = _null(finest.target, shard.emitted.words, own.target)
        reverse[swapped.row_starts()[:-1]] = _null(finest.source, shard.given.words, own.source)
        return forward, reverse


def _keys(sources: Array, targets: Array) -> Int64s:
    return sources.astype(np.int64) << 32 | targets


def _totals(ids: Array, weights: Array, size: int) -> Float64s:
    return np.bincount(ids, weights, size).astype(np.float64)


def _occurrences(parts: Sequence[Int32s], size: int) -> Array:
    return np.bincount(np.concatenate(parts), minlength=size)


def _table(level: Level, words: PairTable, sources: Array, targets: Array) -> _Table:
    source_groups = level.source_ids[words.keys >> 32]
    target_groups = level.target_ids[words.keys & 0xFFFFFFFF]
    weights = words.values[: len(words.keys)]
    pairs = PairTable()
    pairs.add(_keys(source_groups, target_groups), weights)
    return _Table(
        source=_side(level.source_ids, sources, source_groups, weights),
        target=_side(level.target_ids, targets, target_groups, weights),
        index=pairs.index,
        links=pairs.values,
        smoothing=level.smoothing,
    )


def _side(groups: Int32s, by_word: Array, linked_groups: Int32s, weights: Float64s) -> _Side:
    occurrences = np.bincount(groups, by_word)
    linked = _totals(linked_groups, weights, len(occurrences))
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

    entries = np.flatnonzero(table.links >= _MIN_SAVED_LINKS)
    entries = entries[np.argsort(table.index.keys[entries])]
    keys = table.index.keys[entries]
    links = np.empty(len(entries), STEM_LINKS)
    links["target"], links["links"] = ids[keys & 0xFFFFFFFF], table.links[entries]
    counts = StemCounts(
        source=_saved_side(table.source, ids, len(stems)),
        target=_saved_side(table.target, ids, len(stems)),
        links=links,
        starts=starts_of(np.bincount(ids[keys >> 32], minlength=len(stems))).astype(np.int32),
        smoothing=table.smoothing,
    )
    return StemTable(letters, stems, counts)


def _saved_side(side: _Side, ids: Array, size: int) -> SideTotals:
    seen, by_stem = np.flatnonzero(side.occurrences), np.zeros(size, STEM_TOTAL)
    by_stem["occurrences"][ids[seen]] = side.occurrences[seen]
    by_stem["linked"][ids[seen]] = side.linked[seen]
    return SideTotals(by_stem=by_stem, words=side.occurrences.sum(), null_rate=side.null_rate)


def _recalled_table(saved: StemTable, words: Words) -> _Table:
    """The words' stems are numbered afresh, so unseen ones that are spelled alike are equal."""
    counts, (source_groups, target_groups) = saved.counts, stem_ids(*words, saved.letters)
    ids = saved.stems.ids(stem_spellings(*words, saved.letters))
    groups = np.full(len(saved.stems), ABSENT)
    groups[ids[target_groups]] = target_groups

    sources = np.unique(source_groups)
    firsts, ends = counts.starts[ids[sources]], counts.starts[ids[sources] + 1]
    links = counts.links[ranges(firsts, ends - firsts)]
    targets = groups[links["target"]]
    keys, needed = _keys(np.repeat(sources, ends - firsts), targets), targets != ABSENT
    pairs = PairTable()
    pairs.add(keys[needed], links["links"][needed].astype(np.float64))
    return _Table(
        source=_recalled_side(counts.source, source_groups, ids),
        target=_recalled_side(counts.target, target_groups, ids),
        index=pairs.index,
        links=pairs.values,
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
    """t(word | NULL): how much more often than the average word each of these goes unlinked."""
    groups = side.groups[words]
    others = side.occurrences[groups] - 1
    unlinked = np.maximum(others - (side.linked[groups] - own), 0)
    return (unlinked / side.null_rate + _NULL_SMOOTHING) / (others + _NULL_SMOOTHING)


@kernel
def _refine(
    table: _Table,
    shard: Bitext,
    own: _Own,
    reverse_starts: Int64s,
    forward: Float64s,
    reverse: Float64s,
    source_scales: Float64s,
) -> None:
    """Replaces the coarser estimate in each word's cell by this table's."""
    smoothing, next_own = table.smoothing, 0
    for pair in range(len(shard.cell_starts) - 1):
        source, target = sentence(shard.given, pair), sentence(shard.emitted, pair)
        first_source, first_target = shard.given.starts[pair], shard.emitted.starts[pair]
        for i in range(len(source)):
            linked = table.source.linked[table.source.groups[source[i]]]
            source_scales[i] = 1 / (linked - own.source[first_source + i] + smoothing)
        for j in range(len(target)):
            f = table.target.groups[target[j]]
            target_scale = 1 / (table.target.linked[f] - own.target[first_target + j] + smoothing)
            f_rarity = table.target.rarity[f]
            row = shard.cell_starts[pair] + j * (len(source) + 1) + 1
            column = reverse_starts[pair] + j + 1
            for i in range(len(source)):
                e = table.source.groups[source[i]]
                entry = find_key(table.index, pair_key(e, f))
                links = 0.0 if entry == ABSENT else table.links[entry]
                if next_own < len(own.links):
                    link = own.links[next_own]
                    if link.source == first_source + i and link.target == first_target + j:
                        links = max(links - link.weight, 0.0)
                        next_own += 1
                links += _SAME_SPELLING_LINKS * (e == f)
                e_rarity = table.source.rarity[e]
                cell, mirror = row + i, column + i * (len(target) + 1)
                forward[cell] = (links * f_rarity + smoothing * forward[cell]) * source_scales[i]
                reverse[mirror] = (links * e_rarity + smoothing * reverse[mirror]) * target_scale
