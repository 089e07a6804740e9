"""Local changes to a phrase alignment, after DeNero, Bouchard-Côté and Klein (2008).

An operator acts at a *site*, which is one or two positions. It offers two or three *outcomes*: ways
to cover the same words, of which one is in place. From each outcome the site offers the same ones,
so choosing among them in proportion to their probability is a Gibbs step. The outcomes that are not
in place are the neighbours over which Marcu and Wong (2002) climb; no two sites share one.
"""

from typing import Annotated

import numpy as np

from chiasm.alignment.joint.candidates import NO_PHRASE
from chiasm.alignment.joint.model import (
    PHRASE_PAIR,
    Cover,
    at,
    is_null,
    phrases_of,
    place,
    set_spans,
)
from chiasm.kernels.arrays import Array, Float64s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

MAX_OUTCOMES = 3
MAX_PAIRS = 3 * MAX_OUTCOMES


class SiteOutcomes(Struct):
    """The alternatives at one site.

    Outcome `i` is the phrase pairs `pairs[starts[i]:starts[i + 1]]`, each source first.
    """

    cover: Cover
    pairs: Annotated[Array, PHRASE_PAIR]
    starts: Int64s
    scores: Float64s  # for the caller: each outcome's log probability, up to a constant
    count: int = 0
    size: int = 0
    in_place: int = 0
    # The next site. One that spans the two sides is visited twice, to toggle and then to split.
    first: int = 0
    second: int = 0
    has_toggled: int = 0

    @classmethod
    def over(cls, cover: Cover) -> "SiteOutcomes":
        return cls(
            cover=cover,
            pairs=np.zeros(MAX_PAIRS, PHRASE_PAIR),
            starts=np.zeros(MAX_OUTCOMES + 1, np.int64),
            scores=np.zeros(MAX_OUTCOMES),
        )


@kernel
def _put(choice: SiteOutcomes, start: int, end: int, other_start: int, other_end: int) -> None:
    if 0 < other_end <= start:
        start, end, other_start, other_end = other_start, other_end, start, end
    set_spans(choice.pairs[choice.size], start, end, other_start, other_end)
    choice.size += 1


@kernel
def _close(choice: SiteOutcomes) -> None:
    """Make an outcome of the pairs that have been put, if the model allows it."""
    allowed = in_place = True
    for index in range(choice.starts[choice.count], choice.size):
        pair = choice.pairs[index]
        if is_null(pair):
            allowed &= pair.end - pair.start == 1
        else:
            source, target = phrases_of(choice.cover, pair)
            allowed &= source != NO_PHRASE and target != NO_PHRASE
        now = at(choice.cover, pair.start)
        in_place &= now.start == pair.start and now.end == pair.end
        in_place &= now.other_start == pair.other_start and now.other_end == pair.other_end
    if in_place:
        choice.in_place = choice.count
    if allowed:
        choice.count += 1
        choice.starts[choice.count] = choice.size
    choice.size = choice.starts[choice.count]


@kernel(inline=True)
def _swap(choice: SiteOutcomes, first: int, second: int) -> None:
    """List the outcomes in which the phrases that start at two positions of one side keep or
    exchange their partners.
    """
    one, two = at(choice.cover, first), at(choice.cover, second)
    if one.start != first or two.start != second:
        return
    nulls = is_null(one) + is_null(two)
    if nulls == 2 or (nulls == 0 and first >= choice.cover.source_length):
        return  # nothing would change, or the source side has made this offer
    partners_touch = one.other_end == two.other_start or two.other_end == one.other_start
    if nulls == 0 and one.end == second and partners_touch:
        return  # `_split` makes this offer
    for _ in range(2):
        _put(choice, first, at(choice.cover, first).end, one.other_start, one.other_end)
        _put(choice, second, at(choice.cover, second).end, two.other_start, two.other_end)
        _close(choice)
        one, two = two, one


@kernel(inline=True)
def _toggle(choice: SiteOutcomes, source: int, target: int) -> None:
    """List the outcomes in which two words are paired with each other, or both with nothing."""
    one, two = at(choice.cover, source), at(choice.cover, target)
    if one.end - one.start > 1 or two.end - two.start > 1:
        return
    if one.other_start == target or (is_null(one) and is_null(two)):
        _put(choice, source, source + 1, target, target + 1)
        _close(choice)
        _put(choice, source, source + 1, 0, 0)
        _put(choice, target, target + 1, 0, 0)
        _close(choice)


@kernel(inline=True)
def _split(choice: SiteOutcomes, source: int, target: int) -> None:
    """List the outcomes with one pair, or with two that meet just before these words, in the same
    order or crossed.
    """
    cover = choice.cover
    if source == 0 or target == cover.source_length:
        return
    left, right = at(cover, source - 1), at(cover, source)
    before, after = at(cover, target - 1).start, at(cover, target).start
    straight = left.other_start == before and right.other_start == after
    if not (straight or (left.other_start == after and right.other_start == before)):
        return
    end = at(cover, target).end
    _put(choice, left.start, right.end, before, end)
    _close(choice)
    _put(choice, left.start, source, before, target)
    _put(choice, source, right.end, target, end)
    _close(choice)
    _put(choice, left.start, source, target, end)
    _put(choice, source, right.end, before, target)
    _close(choice)


@kernel
def _attach(choice: SiteOutcomes, word: int) -> None:
    """List the outcomes in which a word at a phrase's edge, or on its own, joins the phrase on its
    left, its right or none.
    """
    cover = choice.cover
    own = at(cover, word)
    if own.start < word < own.end - 1 or (own.end - own.start == 1 and not is_null(own)):
        return
    left = at(cover, max(word - 1, 0))
    right = at(cover, min(word + 1, cover.length - 1))
    has_left = word != 0 and word != cover.source_length and not is_null(left)
    has_right = word + 1 != cover.length and word + 1 != cover.source_length and not is_null(right)
    for side in range(-1, 2):
        if (side < 0 and not has_left) or (side > 0 and not has_right):
            continue
        if has_left:
            _put(choice, left.start, word + (side < 0), left.other_start, left.other_end)
        if has_right:
            _put(choice, word + (side <= 0), right.end, right.other_start, right.other_end)
        if side == 0:
            _put(choice, word, word + 1, 0, 0)
        _close(choice)


@kernel
def next_choice(choice: SiteOutcomes) -> bool:
    """Go on to the open pair's next site that has a choice. False after the last; then rewound."""
    cover = choice.cover
    while choice.first < cover.length:
        first, second = choice.first, choice.second
        choice.count = choice.size = 0
        if first == second:
            _attach(choice, first)
        elif not first < cover.source_length <= second:
            _swap(choice, first, second)
        elif choice.has_toggled:
            _split(choice, first, second)
            choice.has_toggled = 0
        else:
            _toggle(choice, first, second)
            choice.has_toggled = 1
        choice.second += 1 - choice.has_toggled
        if choice.second == cover.length:
            choice.first = choice.second = first + 1
        if choice.count > 1:
            return True
    choice.first = choice.second = 0
    return False


@kernel
def best_outcome(choice: SiteOutcomes) -> int:
    """Return the likeliest outcome.

    The one in place wins a tie, and any that rounding could have made.
    """
    best = choice.in_place
    for outcome in range(choice.count):
        if choice.scores[outcome] > choice.scores[best] + 1e-9:
            best = outcome
    return best


@kernel
def adopt(choice: SiteOutcomes, outcome: int) -> None:
    if outcome != choice.in_place:
        for index in range(choice.starts[outcome], choice.starts[outcome + 1]):
            pair = choice.pairs[index]
            place(choice.cover, pair.start, pair.end, pair.other_start, pair.other_end)
