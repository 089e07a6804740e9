"""One pair's alignment under IBM Model 3 or 4, and what a move or a swap does to its probability.

Given words count from 1, and 0 is NULL. Each cept is a sorted linked list of emitted positions.
Changing two cepts changes only their own distortion and that of the next non-empty cept after each
(Och and Ney 2003), so Model 4 scores a change by making it, reading those four, and undoing it.
"""

import math
from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.textbook.fertility_tables import (
    START_CENTRE,
    START_CLASS,
    FertilityTables,
    centre,
    fertility_entry,
    fertility_log_prob,
    jump_entry,
    jump_log_prob,
    null_log_prob,
)
from chiasm.kernels.arrays import Array, Float64s, Int32s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

NULL = 0
#: As the partner of a change: there is none, so it is a move.
NO_WORD = 1 << 20

_CEPT = record(
    word=np.int32,
    head=np.int32,  # NO_WORD if the cept is empty
    fertility=np.int32,
    position_sum=np.int32,
    # The rest is set by `refresh`, and stays as it is while a change is tried.
    following=np.int64,  # the next non-empty cept, or NULL
    distortion=np.float64,  # ln
    shrinking=np.float64,  # the factor for a fertility that is less by one
    growing=np.float64,
    headroom=np.float64,  # the most that changing this cept can gain in distortion, as a factor
)
_EMITTED = record(word_class=np.int32, cept=np.int64, next=np.int32)


class Cepts(Struct):
    tables: FertilityTables
    model: int  # 3 or 4
    cepts: Annotated[Array, _CEPT]
    emitted: Annotated[Array, _EMITTED]
    fertility_counts: Float64s  # these three are laid out like the tables
    head_counts: Float64s
    tail_counts: Float64s
    width: int = 0  # given words, and NULL
    length: int = 0  # emitted words

    @classmethod
    def create(cls, tables: FertilityTables, model: int, shard: Bitext) -> Self:
        return cls(
            tables=tables,
            model=model,
            cepts=np.zeros(shard.given.lengths().max() + 1, _CEPT),
            emitted=np.zeros(shard.emitted.lengths().max(), _EMITTED),
            fertility_counts=np.zeros(len(tables.fertilities)),
            head_counts=np.zeros(len(tables.heads)),
            tail_counts=np.zeros(len(tables.tails)),
        )


@kernel
def link(pair: Cepts, j: int, i: int) -> None:
    cept, word = pair.cepts[i], pair.emitted[j]
    cept.fertility += 1
    cept.position_sum += j
    word.cept = i
    if j < cept.head:
        word.next, cept.head = cept.head, j
        return
    before = pair.emitted[cept.head]
    while before.next < j:
        before = pair.emitted[before.next]
    word.next, before.next = before.next, j


@kernel
def _unlink(pair: Cepts, j: int) -> None:
    word = pair.emitted[j]
    cept = pair.cepts[word.cept]
    cept.fertility -= 1
    cept.position_sum -= j
    if cept.head == j:
        cept.head = word.next
        return
    before = pair.emitted[cept.head]
    while before.next != j:
        before = pair.emitted[before.next]
    before.next = word.next


@kernel
def change(pair: Cepts, j: int, i: int, partner: int) -> None:
    """Move `j` to cept `i`, and `partner` to the cept that `j` leaves."""
    left = pair.emitted[j].cept
    _unlink(pair, j)
    link(pair, j, i)
    if partner != NO_WORD:
        _unlink(pair, partner)
        link(pair, partner, left)


@kernel
def load(pair: Cepts, given: Int32s, emitted: Int32s) -> None:
    """Start on a pair. Each emitted word must then be linked."""
    pair.width, pair.length = len(given) + 1, len(emitted)
    for i in range(pair.width):
        cept = pair.cepts[i]
        cept.word = given[i - 1] if i != NULL else 0
        cept.head, cept.fertility, cept.position_sum = NO_WORD, 0, 0
    for j in range(len(emitted)):
        pair.emitted[j].word_class = pair.tables.emitted_classes[emitted[j]]


@kernel(inline=True)
def _placement(pair: Cepts, j: int, i: int, weight: float) -> float:
    """Return Model 3's ln P(position `j` | cept `i`), and count its jump `weight` times."""
    if i == NULL:
        return 0.0
    jump = j - (2 * i - 1) * pair.length // (2 * (pair.width - 1))
    if weight:
        pair.head_counts[jump_entry(0, jump)] += weight
    return jump_log_prob(pair.tables.heads, 0, jump)


@kernel(inline=True)
def _absolute_distortion(pair: Cepts, i: int, weight: float) -> float:
    total, j = 0.0, pair.cepts[i].head
    while j != NO_WORD:
        total += _placement(pair, j, i, weight)
        j = pair.emitted[j].next
    return total


@kernel(inline=True)
def _relative_distortion(pair: Cepts, i: int, weight: float) -> float:
    tables, previous = pair.tables, i - 1
    while previous != NULL and pair.cepts[previous].fertility == 0:
        previous -= 1
    origin, origin_class = START_CENTRE, START_CLASS
    if previous != NULL:
        cept = pair.cepts[previous]
        origin = centre(cept.position_sum, cept.fertility)
        origin_class = tables.given_classes[cept.word]
    j = pair.cepts[i].head
    row = origin_class * tables.class_count + pair.emitted[j].word_class
    total = jump_log_prob(tables.heads, row, j - origin)
    if weight:
        pair.head_counts[jump_entry(row, j - origin)] += weight
    while pair.emitted[j].next != NO_WORD:
        origin, j = j, pair.emitted[j].next
        total += jump_log_prob(tables.tails, pair.emitted[j].word_class, j - origin)
        if weight:
            pair.tail_counts[jump_entry(pair.emitted[j].word_class, j - origin)] += weight
    return total


@kernel
def _distortion(pair: Cepts, i: int, weight: float) -> float:
    """Return ln P(the cept's positions), and count each of its jumps `weight` times."""
    if i == NULL or pair.cepts[i].fertility == 0:
        return 0.0
    if pair.model == 3:
        return _absolute_distortion(pair, i, weight)
    return _relative_distortion(pair, i, weight)


@kernel
def _fertility(pair: Cepts, i: int, fertility: int) -> float:
    if i == NULL:
        return null_log_prob(pair.tables, pair.length, fertility)
    orders = math.lgamma(fertility + 1) if pair.model == 3 else 0.0
    return fertility_log_prob(pair.tables, pair.cepts[i].word, fertility) + orders


@kernel
def refresh(pair: Cepts) -> float:
    """Prepare for trying changes. Returns ln P(emitted, alignment | given), less the lexicon."""
    total, following = 0.0, NULL
    for i in range(pair.width - 1, -1, -1):
        cept = pair.cepts[i]
        fertility = _fertility(pair, i, cept.fertility)
        cept.shrinking = math.exp(_fertility(pair, i, max(cept.fertility - 1, 0)) - fertility)
        cept.growing = math.exp(_fertility(pair, i, cept.fertility + 1) - fertility)
        cept.distortion = _distortion(pair, i, 0.0)
        cept.following = following if pair.model == 4 and i != NULL else NULL
        cept.headroom = math.exp(-cept.distortion - pair.cepts[cept.following].distortion)
        following = i if cept.fertility else following
        total += fertility + cept.distortion
    return total


@kernel
def _distortion_gain(pair: Cepts, one: int, other: int, weight: float) -> float:
    """Return the gain in distortion since `refresh`, if only these two cepts have changed.

    Count jumps as `_distortion` does.
    """
    low, high = min(one, other), max(one, other)
    middle, last = pair.cepts[low].following, pair.cepts[high].following
    gain = 0.0
    for i in (low, high, last, NULL if middle in (high, last) else middle):
        gain += _distortion(pair, i, weight) - pair.cepts[i].distortion
    return gain


@kernel
def _tried_gain(pair: Cepts, j: int, i: int, partner: int, weight: float) -> float:
    """Return what `change` would gain in distortion, and shift `weight` of the jumps' counts to it.

    Model 3 places each word by itself, so it need not walk the cepts, which may be long.
    """
    left = pair.emitted[j].cept
    if pair.model == 3:
        gain = _placement(pair, j, i, weight) - _placement(pair, j, left, -weight)
        if partner != NO_WORD:
            gain += _placement(pair, partner, left, weight) - _placement(pair, partner, i, -weight)
        return gain
    change(pair, j, i, partner)
    gain = _distortion_gain(pair, left, i, weight)
    change(pair, j, left, partner)
    if weight:
        _distortion_gain(pair, left, i, -weight)
    return gain


@kernel(inline=True)
def change_ratio(
    pair: Cepts, emissions: Float64s, j: int, i: int, partner: int, least: float
) -> float:
    """Return the probability after `change` over that before it, or 0 if that must be below
    `least`.
    """
    left, width = pair.emitted[j].cept, pair.width
    old, new = pair.cepts[left], pair.cepts[i]
    after, before = emissions[j * width + i], emissions[j * width + left]
    if partner == NO_WORD:
        after *= old.shrinking * new.growing
    else:
        after *= emissions[partner * width + left]
        before *= emissions[partner * width + i]
    if i == left or not after * old.headroom * new.headroom > least * before:
        return 0.0
    return float(after / before * math.exp(_tried_gain(pair, j, i, partner, 0.0)))


@kernel
def _count_fertility(pair: Cepts, i: int, growth: int, weight: float) -> None:
    if i != NULL:
        cept = pair.cepts[i]
        pair.fertility_counts[fertility_entry(cept.word, cept.fertility + growth)] += weight


@kernel
def count_alignment(pair: Cepts, posteriors: Float64s) -> None:
    for i in range(pair.width):
        _count_fertility(pair, i, 0, 1.0)
        _distortion(pair, i, 1.0)
    for j in range(pair.length):
        posteriors[j * pair.width + pair.emitted[j].cept] += 1.0


@kernel
def count_change(
    pair: Cepts, posteriors: Float64s, j: int, i: int, partner: int, weight: float
) -> None:
    """Shift `weight` of the counts from the alignment to its neighbour."""
    left = pair.emitted[j].cept
    _tried_gain(pair, j, i, partner, weight)
    for cept, sign in ((i, 1), (left, -1)):
        posteriors[j * pair.width + cept] += sign * weight
        if partner == NO_WORD:
            _count_fertility(pair, cept, sign, weight)
            _count_fertility(pair, cept, 0, -weight)
        else:
            posteriors[partner * pair.width + cept] -= sign * weight
