"""Marcu and Wong's (2002) training, which is Birch et al.'s (2006) if there are confident links.

Each iteration links the likeliest phrases of a sentence pair greedily, climbs to a local optimum,
and counts phrase pairs over that alignment and its neighbours, each by its probability. θ is 0
outside the first table. Shards follow the corpus alone and are summed in order, so the result does
not depend on the number of threads.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.alignment.joint.candidates import (
    MAX_WORDS,
    NO_PHRASE,
    Candidates,
    is_consistent,
    phrase_at,
)
from chiasm.alignment.joint.model import (
    PHRASE_PAIR,
    Cover,
    PairCounts,
    at,
    fixed_log_factor,
    is_null,
    open_pair,
    phrases_of,
    place,
    set_spans,
)
from chiasm.alignment.joint.operators import (
    MAX_PAIRS,
    SiteOutcomes,
    adopt,
    best_outcome,
    next_choice,
)
from chiasm.alignment.joint.stirling import first_table
from chiasm.execution.progress import progress
from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s, Record, starts_of
from chiasm.kernels.hashing import ABSENT
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

_ITERATIONS = 3
#: This much of the first table stays in every later one, so that a pair passed over can return.
_FIRST_TABLE_WEIGHT = 0.1
_MAX_SHARDS = 32
_MIN_SHARD_PAIRS = 512


class Theta(Struct):
    """The parameters θ of the phrase pairs.

    Source phrase `s` has the entries `starts[s]:starts[s + 1]`, sorted by target.
    """

    starts: Int64s
    targets: Int32s
    log_probs: Float32s

    @classmethod
    def of(cls, table: PairCounts, source_count: int) -> "Theta":
        return cls(
            starts=starts_of(np.bincount(table.sources, minlength=source_count)),
            targets=table.targets,
            log_probs=(np.log(table.counts) - math.log(table.counts.sum() or 1)).astype(np.float32),
        )


class Climber(Struct):
    """One thread's buffers. `counts` are by entry of θ."""

    choice: SiteOutcomes
    theta: Theta
    counts: Float64s
    entries: Int64s  # beside `choice.pairs`
    offers: Annotated[Array, PHRASE_PAIR]  # to greedy linking
    ranking: Heap

    @classmethod
    def create(cls, cover: Cover, theta: Theta) -> "Climber":
        text = cover.text
        cells = text.source_lengths * (np.diff(text.starts) - text.source_lengths)
        offers = cells.max() * MAX_WORDS**2
        return cls(
            choice=SiteOutcomes.over(cover.replace()),
            theta=theta,
            counts=np.zeros(len(theta.targets)),
            entries=np.zeros(MAX_PAIRS, np.int64),
            offers=np.empty(offers, PHRASE_PAIR),
            ranking=Heap.with_capacity(offers),
        )


@kernel
def _entry(theta: Theta, cover: Cover, pair: Record) -> int:
    """Return the pair's entry in θ, or `ABSENT` if it has none or would break a confident link."""
    partners = cover.text.partners[cover.first_word :]
    if not is_consistent(partners, pair.start, pair.end, pair.other_start, pair.other_end):
        return ABSENT
    source, target = phrases_of(cover, pair)
    low, size = theta.starts[source], theta.starts[source + 1] - theta.starts[source]
    while size > 1:
        half = size >> 1
        low += half * (theta.targets[low + half] <= target)
        size -= half
    return low if size > 0 and theta.targets[low] == target else ABSENT


@kernel
def _offer_partners(climber: Climber, start: int, end: int) -> None:
    cover, ranking = climber.choice.cover, climber.ranking
    for other in range(cover.source_length, cover.length):
        for other_end in range(other + 1, cover.length + 1):
            if phrase_at(cover.text, cover.first_word, other, other_end) == NO_PHRASE:
                break
            offer = climber.offers[ranking.size]
            set_spans(offer, start, end, other, other_end)
            entry = _entry(climber.theta, cover, offer)
            if entry != ABSENT:
                score = climber.theta.log_probs[entry] + fixed_log_factor(cover, offer)
                push(ranking, score, ranking.size)


@kernel
def _is_free(cover: Cover, start: int, end: int) -> bool:
    while start < end and is_null(at(cover, start)):
        start += 1
    return start == end


@kernel
def _link_greedily(climber: Climber) -> None:
    cover = climber.choice.cover
    for position in range(cover.length):
        place(cover, position, position + 1, 0, 0)
    for start in range(cover.source_length):
        for end in range(start + 1, cover.source_length + 1):
            if phrase_at(cover.text, cover.first_word, start, end) == NO_PHRASE:
                break
            _offer_partners(climber, start, end)
    while climber.ranking.size > 0:
        offer = climber.offers[pop(climber.ranking)]
        source_is_free = _is_free(cover, offer.start, offer.end)
        if source_is_free and _is_free(cover, offer.other_start, offer.other_end):
            place(cover, offer.start, offer.end, offer.other_start, offer.other_end)


@kernel
def score_outcomes(climber: Climber) -> None:
    choice = climber.choice
    for outcome in range(choice.count):
        score = 0.0
        for index in range(choice.starts[outcome], choice.starts[outcome + 1]):
            pair, entry = choice.pairs[index], ABSENT
            score += fixed_log_factor(choice.cover, pair)
            if not is_null(pair):
                entry = _entry(climber.theta, choice.cover, pair)
                score += -math.inf if entry == ABSENT else climber.theta.log_probs[entry]
            climber.entries[index] = entry
        choice.scores[outcome] = score


@kernel
def _climb(climber: Climber) -> float:
    """Climb to a local optimum.

    Return the probability of it and its neighbours, in units of the optimum's.
    """
    choice, total, has_moved = climber.choice, 1.0, True
    while has_moved:
        total, has_moved = 1.0, False
        while next_choice(choice):
            score_outcomes(climber)
            best = best_outcome(choice)
            adopt(choice, best)
            has_moved |= best != choice.in_place
            for outcome in range(choice.count):
                if outcome != best and choice.scores[outcome] > -math.inf:
                    total += math.exp(choice.scores[outcome] - choice.scores[best])
    return total


@kernel
def _add_outcome(climber: Climber, outcome: int, amount: float) -> None:
    for index in range(climber.choice.starts[outcome], climber.choice.starts[outcome + 1]):
        if climber.entries[index] != ABSENT:
            climber.counts[climber.entries[index]] += amount


@kernel
def _count(climber: Climber, total: float) -> None:
    """Add the expected counts around the optimum.

    Each pair in place counts 1, less the shares of the neighbours that replace it.
    """
    choice, cover = climber.choice, climber.choice.cover
    for position in range(cover.source_length):
        pair = at(cover, position)
        if pair.start == position and not is_null(pair):
            climber.counts[_entry(climber.theta, cover, pair)] += 1
    while next_choice(choice):
        score_outcomes(climber)
        for outcome in range(choice.count):
            if outcome != choice.in_place and choice.scores[outcome] > -math.inf:
                share = math.exp(choice.scores[outcome] - choice.scores[choice.in_place]) / total
                _add_outcome(climber, outcome, share)
                _add_outcome(climber, choice.in_place, -share)


@kernel
def expect(climber: Climber, first: int, end: int) -> None:
    """Run the E step over these sentence pairs. It leaves their best alignments in the cover."""
    for pair in range(first, end):
        open_pair(climber.choice.cover, pair)
        _link_greedily(climber)
        _count(climber, _climb(climber))


def _iterate(cover: Cover, theta: Theta, threads: int) -> Float64s:
    pairs = len(cover.text)
    step = max(_MIN_SHARD_PAIRS, -(-pairs // _MAX_SHARDS))

    def count(first: int) -> Float64s:
        climber = Climber.create(cover, theta)
        expect(climber, first, min(first + step, pairs))
        return climber.counts

    counts = np.zeros(len(theta.targets))
    for part in ordered_map(count, range(0, pairs, step), threads):
        counts += part
    return np.maximum(counts, 0)  # rounding may leave a hair less


def train_by_em(candidates: Candidates, cover: Cover, threads: int) -> PairCounts:
    with progress("Pairing phrases", _ITERATIONS + 1) as advance:
        table = first = first_table(candidates, threads)
        advance(1)
        for _ in range(_ITERATIONS):
            counts = _iterate(cover, Theta.of(table, len(candidates.sources)), threads)
            table = first._replace(counts=counts + _FIRST_TABLE_WEIGHT * first.counts)
            advance(1)
    return table
