"""The changes of Germann et al. (2001), kept within a window as in Germann (2003).

Retranslate one word or two neighbours; insert a word of fertility zero, perhaps while retranslating
the next; delete or replace such a word; swap two segments; join two cepts. A source word's rules
are sorted by count, and a change of two things at once tries only the first few.
"""

import math
from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.alignment.bitext import NULL_WORD
from chiasm.grammar.table import ROOT
from chiasm.kernels.arrays import Array, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.greedy.cept_sequence import CEPT, WIDEST_CEPT, CeptSequence, gain_of, make_cept

#: The most cepts that one change spans.
WINDOW = 7
PAIRED_RULES = 5

_CHANGE = record(gain=np.float64, first=np.int32, end=np.int32, draft_size=np.int32)


class Changes(Struct):
    """The best changes that were offered, in no order. Each has `WINDOW` entries of `drafts`."""

    changes: Annotated[Array, _CHANGE]
    drafts: Annotated[Array, CEPT]
    size: int = 0
    worst: int = 0

    @classmethod
    def with_capacity(cls, capacity: int) -> Self:
        return cls(changes=np.zeros(capacity, _CHANGE), drafts=np.zeros(capacity * WINDOW, CEPT))


@kernel(inline=True)
def draft_of(kept: Changes, index: int) -> Array:
    return kept.drafts[index * WINDOW : index * WINDOW + kept.changes[index].draft_size]


@kernel
def _offer(kept: Changes, sequence: CeptSequence, first: int, end: int, draft_size: int) -> None:
    gain = gain_of(sequence, first, end, sequence.draft[:draft_size])
    is_full = kept.size == len(kept.changes)
    if gain <= (kept.changes[kept.worst].gain if is_full else -math.inf):
        return
    place = kept.worst if is_full else kept.size
    kept.size += not is_full
    change = kept.changes[place]
    change.gain, change.first, change.end, change.draft_size = gain, first, end, draft_size
    for index in range(draft_size):
        kept.drafts[place * WINDOW + index] = sequence.draft[index]
    kept.worst = place
    for index in range(kept.size):
        if kept.changes[index].gain < kept.changes[kept.worst].gain:
            kept.worst = index


@kernel(inline=True)
def _rules(sequence: CeptSequence, cept: Record) -> tuple[int, int]:
    """Those of the cept's head. The rules without a source side are the words of fertility zero."""
    if cept.members == 0:
        return sequence.table.nodes[ROOT].first_rule, sequence.table.nodes[ROOT + 1].first_rule
    return sequence.source[cept.first].first_rule, sequence.source[cept.first].end_rule


@kernel
def _redraft(sequence: CeptSequence, place: int, cept: Record, rule: int) -> bool:
    """Put the cept in the draft with the rule's word. False if that is impossible, or not new."""
    word = sequence.rule_words[rule]
    drafted = sequence.draft[place]
    return word != cept.word and make_cept(sequence, drafted, word, cept.first, cept.members)


@kernel
def _retranslate_second(kept: Changes, sequence: CeptSequence, first: int, second: int) -> None:
    """The draft's first cept is in place. `second` is `first` if that one is inserted."""
    if second == sequence.size - 1:
        return
    low, high = _rules(sequence, sequence.cepts[second])
    for rule in range(low, min(high, low + PAIRED_RULES)):
        if _redraft(sequence, 1, sequence.cepts[second], rule):
            _offer(kept, sequence, first, second + 1, 2)


@kernel
def _retranslate(kept: Changes, sequence: CeptSequence, at: int) -> None:
    low, high = _rules(sequence, sequence.cepts[at])
    for rule in range(low, high):
        if _redraft(sequence, 0, sequence.cepts[at], rule):
            _offer(kept, sequence, at, at + 1, 1)
            if rule < low + PAIRED_RULES:
                _retranslate_second(kept, sequence, at, at + 1)


@kernel
def _insert(kept: Changes, sequence: CeptSequence, at: int) -> None:
    nodes = sequence.table.nodes
    for rule in range(nodes[ROOT].first_rule, nodes[ROOT + 1].first_rule):
        make_cept(sequence, sequence.draft[0], sequence.rule_words[rule], 0, 0)
        _offer(kept, sequence, at, at, 1)
        _retranslate_second(kept, sequence, at, at)


@kernel
def _copy(sequence: CeptSequence, place: int, first: int, end: int) -> int:
    """Copy cepts to the draft, from `place` on. Returns the place after them."""
    for index in range(first, end):
        sequence.draft[place + index - first] = sequence.cepts[index]
    return place + end - first


@kernel
def _swap(kept: Changes, sequence: CeptSequence, first: int, end: int) -> None:
    """A segment that starts the run with one that ends it. If they touch, that is a move."""
    for left_end in range(first + 1, end):
        for right_start in range(left_end, end):
            place = _copy(sequence, 0, right_start, end)
            place = _copy(sequence, place, left_end, right_start)
            _offer(kept, sequence, first, end, _copy(sequence, place, first, left_end))


@kernel
def _join(kept: Changes, sequence: CeptSequence, first: int, end: int) -> None:
    """The run's first and last cepts become one, in the place of either."""
    one, other = sequence.cepts[first], sequence.cepts[end - 1]
    head, distance = min(one.first, other.first), abs(one.first - other.first)
    earlier, later = (one, other) if one.first == head else (other, one)
    if one.members == 0 or other.members == 0 or later.members >> max(WIDEST_CEPT - distance, 0):
        return
    members, size = earlier.members | later.members << distance, end - first - 1
    low, high = _rules(sequence, earlier)
    for rule in range(low, high):
        word = sequence.rule_words[rule]
        if word != NULL_WORD and make_cept(sequence, sequence.draft[0], word, head, members):
            _offer(kept, sequence, first, end, _copy(sequence, 1, first + 1, end - 1))
            if size > 1:
                sequence.draft[size - 1] = sequence.draft[0]
                _copy(sequence, 0, first + 1, end - 1)
                _offer(kept, sequence, first, end, size)


@kernel
def offer_changes(kept: Changes, sequence: CeptSequence, at: int) -> None:
    """All those that start at this cept. Insertion stops at two cepts for each source word."""
    if sequence.size <= 2 * sequence.length:
        _insert(kept, sequence, at)
    if at == sequence.size - 1:
        return
    _retranslate(kept, sequence, at)
    if sequence.cepts[at].members == 0:
        _offer(kept, sequence, at, at + 1, 0)
    for end in range(at + 2, min(at + WINDOW + 1, sequence.size)):
        _swap(kept, sequence, at, end)
        _join(kept, sequence, at, end)
