"""Rules as they occur in the corpus: a phrase pair less up to two smaller ones (Chiang 2005).

An occurrence is three rows of the corpus's phrase pairs, so its size does not depend on the length
of the rule. Row `NO_GAP` is an empty phrase pair after the last word, which stands for a missing
gap. Gaps are in source order, never adjacent on the source side, and leave at least one link.

A gap at the edge of a rule can often grow without changing the rule. Occurrences that have the same
*footprint*, the same words of the corpus around their gaps and the same orientations, are merged
at once into the first.
"""

import sys
from collections.abc import Iterable
from typing import Annotated

import numpy as np

from chiasm.grammar.grouping import group
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.phrase_pairs import PHRASE_PAIR, AlignedCorpus
from chiasm.grammar.shards import Partition, partition
from chiasm.runtime.arrays import Array, Bytes, Int32s, Int64s, Record, record
from chiasm.runtime.hashing import mix, pair_key
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct

NO_GAP = 0
OCCURRENCE = record(phrase=np.int32, first_gap=np.int32, second_gap=np.int32, weight=np.float32)

_EXPECTED_RULES_PER_PHRASE = 16


def phrase_rows(corpus: AlignedCorpus, blocks: Iterable[Array]) -> Array:
    """The rows that occurrences refer to: `NO_GAP`, then the phrase pairs of each block."""
    source_end, target_end = len(corpus.source.words), len(corpus.target.words)
    no_gap = np.array([(source_end, source_end, target_end, target_end, 0, 0, 0, 0)], PHRASE_PAIR)
    return np.concatenate([no_gap, *blocks])


class _Subtraction(Struct):
    phrases: Annotated[Array, PHRASE_PAIR]
    links_before: Int64s  # by source position
    ids_before: Int64s  # by target position: the sum of the word ids before it
    max_gaps: int
    min_gap_words: int
    max_phrase_words: int
    max_source_symbols: int
    max_target_symbols: int
    phrase_slack: int
    rule_slack: int
    gap_slack: int
    fractional_counts: int
    shard_count: int
    gaps: Int32s  # those that the current phrase pair could have, sorted by source span
    found: Annotated[Array, OCCURRENCE]
    shards: Bytes
    size: int = 0  # occurrences found, even those that had no room


@kernel(inline=True)
def _source_words(phrase: Record) -> int:
    return phrase.source_end - phrase.source_start


@kernel(inline=True)
def _contains(phrase: Record, part: Record) -> bool:
    """Given that `part` starts within `phrase` on the source side."""
    return (
        part.source_end <= phrase.source_end
        and part.target_start >= phrase.target_start
        and part.target_end <= phrase.target_end
    )


@kernel(inline=True)
def _measure(work: _Subtraction, row: int) -> tuple[int, int, int]:
    """A phrase pair's number of links, number of target words, and sum of target word ids."""
    phrase = work.phrases[row]
    return (
        work.links_before[phrase.source_end] - work.links_before[phrase.source_start],
        phrase.target_end - phrase.target_start,
        work.ids_before[phrase.target_end] - work.ids_before[phrase.target_start],
    )


@kernel
def _add(work: _Subtraction, row: int, first_gap: int, second_gap: int) -> None:
    """Record the rule, if it retains a link and its target side is short enough."""
    links, symbols, ids = _measure(work, row)
    for gap in (first_gap, second_gap):
        if gap != NO_GAP:
            gap_links, gap_words, gap_ids = _measure(work, gap)
            links, symbols, ids = links - gap_links, symbols - gap_words + 1, ids - gap_ids
    if links == 0 or symbols > work.max_target_symbols:
        return
    if work.size < len(work.found):
        found = work.found[work.size]
        found.phrase, found.first_gap, found.second_gap = row, first_gap, second_gap
        work.shards[work.size] = ids % work.shard_count
    work.size += 1


@kernel(inline=True)
def _list_gaps(work: _Subtraction, row: int) -> Int32s:
    phrases, phrase = work.phrases, work.phrases[row]
    while phrases[row - 1].source_start == phrase.source_start:
        row -= 1
    count = 0
    while row < len(phrases) and phrases[row].source_start < phrase.source_end:
        gap = phrases[row]
        allowed = gap.slack <= work.gap_slack and _source_words(gap) >= work.min_gap_words
        if allowed and _contains(phrase, gap):
            work.gaps[count] = row
            count += 1
        row += 1
    return work.gaps[:count]


@kernel(inline=True)
def _add_rules_with_gaps(work: _Subtraction, row: int) -> None:
    phrase, gaps = work.phrases[row], _list_gaps(work, row)
    for index in range(len(gaps)):
        first = work.phrases[gaps[index]]
        symbols = _source_words(phrase) - _source_words(first) + 1
        if symbols <= work.max_source_symbols:
            _add(work, row, gaps[index], NO_GAP)
        if work.max_gaps < 2:
            continue
        for later in range(index + 1, len(gaps)):
            second = work.phrases[gaps[later]]
            if symbols - (phrase.source_end - second.source_start) >= work.max_source_symbols:
                break  # too many symbols come before this gap, and before all later ones
            if (
                second.source_start > first.source_end
                and symbols - _source_words(second) < work.max_source_symbols
                and (
                    second.target_start >= first.target_end
                    or first.target_start >= second.target_end
                )
            ):
                _add(work, row, gaps[index], gaps[later])


@kernel
def _subtract(work: _Subtraction, first_row: int, end_row: int) -> None:
    work.size = 0
    for row in range(first_row, end_row):
        phrase, first = work.phrases[row], work.size
        if phrase.slack <= work.phrase_slack and _source_words(phrase) <= work.max_phrase_words:
            _add(work, row, NO_GAP, NO_GAP)
        if phrase.slack <= work.rule_slack and work.max_gaps > 0:
            _add_rules_with_gaps(work, row)
        for index in range(first, min(work.size, len(work.found))):
            work.found[index].weight = 1 / (work.size - first) if work.fractional_counts else 1


@kernel(inline=True)
def _with_run(key: int, start: int, end: int) -> int:
    """The key with one more run of words. All empty runs are alike."""
    return mix(key + pair_key(start, end) * (start < end))


@kernel
def _footprints(phrases: Array, found: Array, keys: Int64s) -> None:
    for row in range(len(found)):
        occurrence = found[row]
        phrase = phrases[occurrence.phrase]
        first, second = phrases[occurrence.first_gap], phrases[occurrence.second_gap]
        swapped = second.target_start < first.target_start
        gaps = (occurrence.first_gap != NO_GAP) + (occurrence.second_gap != NO_GAP)
        key = mix(mix(1 + gaps + swapped) + pair_key(phrase.before, phrase.after))
        key = _with_run(key, phrase.source_start, min(first.source_start, phrase.source_end))
        key = _with_run(key, first.source_end, min(second.source_start, phrase.source_end))
        key = _with_run(key, second.source_end, phrase.source_end)
        if swapped:
            first, second = second, first
        key = _with_run(key, phrase.target_start, min(first.target_start, phrase.target_end))
        key = _with_run(key, first.target_end, min(second.target_start, phrase.target_end))
        keys[row] = _with_run(key, second.target_end, phrase.target_end)


def _merge_footprints(phrases: Array, found: Array, shards: Bytes) -> tuple[Array, Bytes]:
    keys = np.empty(len(found), np.int64)
    _footprints(phrases, found, keys)
    footprints = group(keys)
    merged = found.take(footprints.first_rows)
    merged["weight"] = footprints.sum(found["weight"])
    return merged, shards[footprints.first_rows]


def find_occurrences(
    corpus: AlignedCorpus,
    phrases: Array,
    ids_before: Int64s,
    rows: range,
    options: GrammarOptions,
    shard_count: int,
) -> Partition:
    """The rules made from `rows`, which are the phrase pairs of whole sentences.

    The sum of a rule's target word ids decides its shard, so equal target sides share a shard.
    """
    room = _EXPECTED_RULES_PER_PHRASE * len(rows)
    work = _Subtraction(
        phrases=phrases,
        links_before=corpus.source_links_before,
        ids_before=ids_before,
        max_gaps=options.max_gaps,
        min_gap_words=options.min_gap_words,
        max_phrase_words=options.max_phrase_words,
        max_source_symbols=options.max_source_symbols,
        max_target_symbols=options.max_target_symbols or sys.maxsize,
        phrase_slack=options.phrase_slack,
        rule_slack=options.rule_slack,
        gap_slack=options.gap_slack,
        fractional_counts=options.fractional_counts,
        shard_count=shard_count,
        gaps=np.empty(len(rows), np.int32),
        found=np.empty(room, OCCURRENCE),
        shards=np.empty(room, np.uint8),
    )
    _subtract(work, rows.start, rows.stop)
    if work.size > room:
        work.found, work.shards = np.empty(work.size, OCCURRENCE), np.empty(work.size, np.uint8)
        _subtract(work, rows.start, rows.stop)
    merged, shards = _merge_footprints(phrases, work.found[: work.size], work.shards)
    return partition(merged, shards, shard_count)
