"""Rules as they occur in the corpus: a phrase pair less up to two smaller ones (Chiang 2005).

An occurrence says where the phrase pair and its gaps lie, so its size does not depend on the length
of the rule. Gaps are in source order, never adjacent on the source side, and leave at least one
link. A missing gap is empty, and lies at the end of the phrase pair.

A gap at the edge of a rule can often grow without changing the rule. Occurrences that have the same
*footprint*, the same words of the corpus around their gaps and the same orientations, are merged
at once into the first.
"""

import sys
from typing import Annotated

import numpy as np

from chiasm.execution.scratch import joined
from chiasm.grammar.blocks import PairBlock
from chiasm.grammar.grouping import group
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.orientation import both_orientations, mark_orientations
from chiasm.grammar.phrase_pairs import PHRASE_PAIR, find_phrase_pairs
from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record, starts_of
from chiasm.kernels.hashing import mix, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct


def _outline(offset: type) -> np.dtype[np.void]:
    """Return the record type for one side of an occurrence, measured in words from its start."""
    return record(
        first_start=offset, first_end=offset, second_start=offset, second_end=offset, end=offset
    )


OCCURRENCE = record(
    source_start=np.int32,  # in the corpus
    target_start=np.int32,
    weight=np.float32,
    target=_outline(np.int16),
    source=_outline(np.uint8),
    orientations=np.uint8,
)

#: Three rows of a block's phrase pairs, and a hash that equal target sides share.
_FOUND = record(
    phrase=np.int32, first_gap=np.int32, second_gap=np.int32, weight=np.float32, hash=np.int32
)
#: The row of an empty phrase pair after the block's last word.
_NO_GAP = 0
_EXPECTED_RULES_PER_PHRASE = 16


def _phrase_rows(block: PairBlock, options: GrammarOptions) -> Array:
    phrases = find_phrase_pairs(block, options.max_span, options.phrase_slack)
    if options.orientations:
        mark_orientations(block, phrases)
    source_end, target_end = len(block.source.words), len(block.target.words)
    no_gap = np.array([(source_end, source_end, target_end, target_end, 0, 0, 0, 0)], PHRASE_PAIR)
    return joined([no_gap, phrases])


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
    fractional_counts: int
    gaps: Int32s  # those that the current phrase pair could have, sorted by source span
    found: Annotated[Array, _FOUND]
    size: int = 0  # occurrences found, even those that had no room


@kernel(inline=True)
def _source_words(phrase: Record) -> int:
    return phrase.source_end - phrase.source_start


@kernel(inline=True)
def _contains(phrase: Record, part: Record) -> bool:
    """Return whether `phrase` contains `part`, given that `part` starts within it on the source
    side.
    """
    return (
        part.source_end <= phrase.source_end
        and part.target_start >= phrase.target_start
        and part.target_end <= phrase.target_end
    )


@kernel(inline=True)
def _measure(work: _Subtraction, row: int) -> tuple[int, int, int]:
    """Return a phrase pair's numbers of links and of target words, and its sum of target ids."""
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
        if gap != _NO_GAP:
            gap_links, gap_words, gap_ids = _measure(work, gap)
            links, symbols, ids = links - gap_links, symbols - gap_words + 1, ids - gap_ids
    if links == 0 or symbols > work.max_target_symbols:
        return
    if work.size < len(work.found):
        found = work.found[work.size]
        found.phrase, found.first_gap, found.second_gap = row, first_gap, second_gap
        found.hash = mix(pair_key(ids, symbols)) >> 32
    work.size += 1


@kernel(inline=True)
def _list_gaps(work: _Subtraction, row: int) -> Int32s:
    phrases, phrase = work.phrases, work.phrases[row]
    while phrases[row - 1].source_start == phrase.source_start:
        row -= 1
    count = 0
    while row < len(phrases) and phrases[row].source_start < phrase.source_end:
        gap = phrases[row]
        allowed = gap.slack == 0 and _source_words(gap) >= work.min_gap_words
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
            _add(work, row, gaps[index], _NO_GAP)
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
def _subtract(work: _Subtraction) -> None:
    work.size = 0
    for row in range(_NO_GAP + 1, len(work.phrases)):
        phrase, first = work.phrases[row], work.size
        if phrase.slack <= work.phrase_slack and _source_words(phrase) <= work.max_phrase_words:
            _add(work, row, _NO_GAP, _NO_GAP)
        if phrase.slack == 0 and work.max_gaps > 0:
            _add_rules_with_gaps(work, row)
        for index in range(first, min(work.size, len(work.found))):
            work.found[index].weight = 1 / (work.size - first) if work.fractional_counts else 1


@kernel(inline=True)
def _with_run(key: int, start: int, end: int) -> int:
    """Return the key with one more run of words. All empty runs are alike."""
    return mix(key + pair_key(start, end) * (start < end))


@kernel
def _footprints(phrases: Array, found: Array, keys: Int64s) -> None:
    for row in range(len(found)):
        occurrence = found[row]
        phrase = phrases[occurrence.phrase]
        first, second = phrases[occurrence.first_gap], phrases[occurrence.second_gap]
        swapped = second.target_start < first.target_start
        gaps = (occurrence.first_gap != _NO_GAP) + (occurrence.second_gap != _NO_GAP)
        key = mix(mix(1 + gaps + swapped) + pair_key(phrase.before, phrase.after))
        key = _with_run(key, phrase.source_start, min(first.source_start, phrase.source_end))
        key = _with_run(key, first.source_end, min(second.source_start, phrase.source_end))
        key = _with_run(key, second.source_end, phrase.source_end)
        if swapped:
            first, second = second, first
        key = _with_run(key, phrase.target_start, min(first.target_start, phrase.target_end))
        key = _with_run(key, first.target_end, min(second.target_start, phrase.target_end))
        keys[row] = _with_run(key, second.target_end, phrase.target_end)


def _merge_footprints(phrases: Array, found: Array) -> Array:
    keys = np.empty(len(found), np.int64)
    _footprints(phrases, found, keys)
    footprints = group(keys)
    merged = found.take(footprints.first_rows)
    merged["weight"] = footprints.sum(found["weight"])
    return merged


@kernel(inline=True)
def _draw(
    outline: Record, whole: tuple[int, int], first: tuple[int, int], second: tuple[int, int]
) -> None:
    start, end = whole
    outline.first_start, outline.first_end = min(first[0], end) - start, min(first[1], end) - start
    outline.second_start = min(second[0], end) - start
    outline.second_end = min(second[1], end) - start
    outline.end = end - start


@kernel(inline=True)
def _source_span(phrase: Record) -> tuple[int, int]:
    return phrase.source_start, phrase.source_end


@kernel(inline=True)
def _target_span(phrase: Record) -> tuple[int, int]:
    return phrase.target_start, phrase.target_end


@kernel
def _locate(block: PairBlock, phrases: Array, found: Array, occurrences: Array) -> None:
    for row in range(len(found)):
        out, phrase = occurrences[row], phrases[found[row].phrase]
        first, second = phrases[found[row].first_gap], phrases[found[row].second_gap]
        out.source_start = block.source_offset + phrase.source_start
        out.target_start = block.target_offset + phrase.target_start
        out.weight, out.orientations = found[row].weight, both_orientations(phrase)
        _draw(out.source, _source_span(phrase), _source_span(first), _source_span(second))
        _draw(out.target, _target_span(phrase), _target_span(first), _target_span(second))


def find_occurrences(block: PairBlock, options: GrammarOptions) -> tuple[Array, Int32s]:
    """Return the block's occurrences, and for each a hash that equal target sides share."""
    phrases = _phrase_rows(block, options)
    work = _Subtraction(
        phrases=phrases,
        links_before=block.source_links_before,
        ids_before=starts_of(block.target.words),
        max_gaps=options.max_gaps,
        min_gap_words=options.min_gap_words,
        max_phrase_words=options.max_phrase_words,
        max_source_symbols=options.max_source_symbols,
        max_target_symbols=options.max_target_symbols or sys.maxsize,
        phrase_slack=options.phrase_slack,
        fractional_counts=options.fractional_counts,
        gaps=np.empty(len(phrases), np.int32),
        found=np.empty(_EXPECTED_RULES_PER_PHRASE * len(phrases), _FOUND),
    )
    _subtract(work)
    if work.size > len(work.found):
        work.found = np.empty(work.size, _FOUND)
        _subtract(work)
    found = _merge_footprints(phrases, work.found[: work.size])
    occurrences = np.empty(len(found), OCCURRENCE)
    _locate(block, phrases, found, occurrences)
    return occurrences, found["hash"].copy()


def gap_counts(occurrences: Array) -> Array:
    source = occurrences["source"]
    has_first, has_second = (source[gap] < source["end"] for gap in ("first_start", "second_start"))
    return has_first.astype(np.int8) + has_second


def word_counts(outlines: Array) -> Array:
    """Count the words that are left around the gaps, on one side of some occurrences."""
    first = outlines["first_end"] - outlines["first_start"]
    return outlines["end"] - first - (outlines["second_end"] - outlines["second_start"])
