"""The first table of Marcu and Wong (2002): each pair's share of all phrase alignments.

Sentences of n and m words have about A(n, m) = Σ k! S(n, k) S(m, k) alignments, where S is the
Stirling number of the second kind. Phrases of a and c words are paired in A(n - a, m - c) of them.

The whole table is never held. It is summed for one source phrase at a time and pruned at once.
"""

import math
from itertools import pairwise

import numpy as np

from chiasm.alignment.joint.candidates import (
    MAX_WORDS,
    NO_PHRASE,
    Candidates,
    PhraseText,
    is_consistent,
    phrase_at,
)
from chiasm.alignment.joint.model import PairCounts
from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Float64s, Int32s, Int64s, starts_of
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

#: Targets kept for one source phrase.
ROW_LIMIT = 48
#: A pair with a longer phrase in it must meet this often.
MIN_MEETINGS = 2
_OCCURRENCES_PER_JOB = 1 << 17


def log_alignment_counts(source_length: int, target_length: int) -> Float64s:
    """Return ln A(n, m), for n and m up to these lengths."""
    stirling = np.full(max(source_length, target_length) + 1, -np.inf)  # ln S(n, k), by n
    stirling[0] = 0.0
    counts = np.full((source_length + 1, target_length + 1), -np.inf)
    counts[0, 0] = 0.0
    for k in range(1, min(source_length, target_length) + 1):
        # S(n, k) = k S(n - 1, k) + S(n - 1, k - 1), which unrolls to Σ k^(n - 1 - j) S(j, k - 1).
        powers = np.arange(len(stirling) - 1) * math.log(k)
        stirling = np.append(-np.inf, np.logaddexp.accumulate(stirling[:-1] - powers) + powers)
        terms = np.add.outer(stirling[k : source_length + 1], stirling[k : target_length + 1])
        counts[k:, k:] = np.logaddexp(counts[k:, k:], terms + math.lgamma(k + 1))
    return counts


class _Index(Struct):
    text: PhraseText
    pair_of_word: Int64s
    places: Int64s  # in `text.phrases`, of the occurrences of each source phrase in turn
    place_starts: Int64s
    target_lengths: Int64s  # of each target phrase
    target_frequencies: Int64s
    log_alignments: Float64s  # a row of `width` for each source length
    width: int
    min_meetings: int


class _TargetCounts(Struct):
    """One source phrase's counts, by target phrase. They are 0 between uses."""

    counts: Float64s
    meetings: Int32s
    examples: Int32s
    met: Int32s  # the first `size` are the targets with meetings
    ranking: Heap
    size: int = 0


class _Kept(Struct):
    sources: Int32s
    targets: Int32s
    counts: Float64s
    examples: Int32s
    size: int = 0


@kernel
def _count_occurrence(index: _Index, row: _TargetCounts, place: int) -> None:
    text, word, length = index.text, place // MAX_WORDS, place % MAX_WORDS + 1
    pair = index.pair_of_word[word]
    first_word, n = text.starts[pair], text.source_lengths[pair]
    partners, start = text.partners[first_word : text.starts[pair + 1]], word - first_word
    whole = n * index.width + len(partners) - n
    for other_length in range(1, min(MAX_WORDS, len(partners) - n) + 1):
        rest = whole - length * index.width - other_length
        share = math.exp(index.log_alignments[rest] - index.log_alignments[whole])
        for other in range(n, len(partners) - other_length + 1):
            target = phrase_at(text, first_word, other, other + other_length)
            if target == NO_PHRASE or share == 0:
                continue
            if is_consistent(partners, start, start + length, other, other + other_length):
                if row.meetings[target] == 0:
                    row.met[row.size], row.examples[target] = target, pair
                    row.size += 1
                row.meetings[target] += 1
                row.counts[target] += share


@kernel
def _count_rows(index: _Index, row: _TargetCounts, kept: _Kept, first: int, end: int) -> None:
    """Count the target phrases of these source phrases, and keep the best.

    Targets are ranked by the cosine of their occurrences, which frequency alone does not win.
    """
    for source in range(first, end):
        places = index.places[index.place_starts[source] : index.place_starts[source + 1]]
        for occurrence in range(len(places)):
            _count_occurrence(index, row, places[occurrence])
        for met in range(row.size):
            target = row.met[met]
            meetings = row.meetings[target]
            are_words = places[0] % MAX_WORDS == 0 and index.target_lengths[target] == 1
            if are_words or meetings >= index.min_meetings:
                push(row.ranking, meetings / math.sqrt(index.target_frequencies[target]), target)
        for _ in range(min(ROW_LIMIT, row.ranking.size)):
            target = pop(row.ranking)
            kept.sources[kept.size], kept.targets[kept.size] = source, target
            kept.counts[kept.size] = row.counts[target]
            kept.examples[kept.size] = row.examples[target]
            kept.size += 1
        for met in range(row.size):
            row.counts[row.met[met]], row.meetings[row.met[met]] = 0.0, 0
        row.size = row.ranking.size = 0


def _index(candidates: Candidates, min_meetings: int) -> _Index:
    text = candidates.text
    is_source = np.zeros((text.starts[-1], MAX_WORDS), np.bool_)
    is_source[text.source_words()] = True
    is_phrase = text.phrases != NO_PHRASE
    places = np.flatnonzero(is_phrase & is_source.ravel())
    longest = text.source_lengths.max(), (np.diff(text.starts) - text.source_lengths).max()
    return _Index(
        text=text,
        pair_of_word=text.pair_of_words(),
        places=places[np.argsort(text.phrases[places], kind="stable")],
        place_starts=starts_of(np.bincount(text.phrases[places])),
        target_lengths=candidates.targets.lengths(),
        target_frequencies=np.bincount(text.phrases[is_phrase & ~is_source.ravel()]),
        log_alignments=log_alignment_counts(*longest).ravel(),
        width=longest[1] + 1,
        min_meetings=min_meetings,
    )


def first_table(
    candidates: Candidates, threads: int, min_meetings: int = MIN_MEETINGS
) -> PairCounts:
    """Return the first table, sorted by source and then target.

    No occurrence counts that breaks a confident link.
    """
    index, targets = _index(candidates, min_meetings), len(candidates.targets)

    def count(sources: tuple[int, int]) -> list[Int32s]:
        row = _TargetCounts(
            counts=np.zeros(targets),
            meetings=np.zeros(targets, np.int32),
            examples=np.empty(targets, np.int32),
            met=np.empty(targets, np.int32),
            ranking=Heap.with_capacity(targets),
        )
        room = (sources[1] - sources[0]) * ROW_LIMIT
        kept = _Kept(
            sources=np.empty(room, np.int32),
            targets=np.empty(room, np.int32),
            counts=np.empty(room),
            examples=np.empty(room, np.int32),
        )
        _count_rows(index, row, kept, *sources)
        keys = kept.sources[: kept.size].astype(np.int64) << 32 | kept.targets[: kept.size]
        order = np.argsort(keys)
        return [getattr(kept, column)[order] for column in PairCounts._fields]

    _, firsts = np.unique(index.place_starts[:-1] // _OCCURRENCES_PER_JOB, return_index=True)
    parts = ordered_map(count, pairwise([*firsts.tolist(), len(candidates.sources)]), threads)
    return PairCounts(*map(np.concatenate, zip(*parts, strict=True)))
