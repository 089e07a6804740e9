"""Stack decoding under a lattice.

A hypothesis is *bound* while its words are inside the lattice. Bound hypotheses have stacks of
their own, and go on only with the phrases that fit. One that reaches `FREE` enters the ordinary
stack, and is searched as usual. A bound node keeps its state in the high bits of its `END`.
"""

import math

import numpy as np

from chiasm.kernels.arrays import Int64s, Record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import COPY, target_side
from chiasm.search.beam import UNLIMITED
from chiasm.search.constrained.fitting_rules import (
    SILENT,
    FittingRules,
    first_fit,
    list_fits,
    lone_side,
    must_stop,
    symbols_of,
)
from chiasm.search.constrained.lattice import FREE, NOTHING_GIVEN, follow
from chiasm.search.forest import NONE, state_of
from chiasm.search.limits import CellLimits
from chiasm.search.ranked_rules import NO_ROOM, add_lone_option
from chiasm.search.reordering import AFTER, orientation
from chiasm.search.stack.coverage import is_free, span_at
from chiasm.search.stack.stacks import (
    END,
    GAP,
    GRAMMAR,
    MASK,
    RULE,
    START,
    Stacks,
    add_start_node,
    aim_at_span,
    close_stack,
    enter,
    extend_groups,
    finish_node,
    open_stack,
    orientation_score,
    phrase_starts,
    place_of,
    score_crossing,
)

_STATE_SHIFT = 32
#: What scoring and entering a hypothesis costs, beside trying a fit.
_TRIES_PER_TAKE = 8


class BoundStacks(Struct):
    rules: FittingRules
    free: Stacks
    bound: Stacks  # with the same forest
    before: Int64s  # the place of the bound node that is being extended
    is_open: int = 0  # the lattice lets targets go on

    @classmethod
    def create(cls, rules: FittingRules, free: Stacks) -> "BoundStacks":
        bound = free.replace(
            groups=np.empty_like(free.groups), first_groups=np.empty_like(free.first_groups)
        )
        return cls(rules=rules, free=free, bound=bound, before=np.empty_like(free.state))

    def start(self) -> None:
        """Call this after `rules.start`. Only a lattice that lets targets go on is pruned."""
        self.is_open = self.rules.lattice.is_open
        size = self.free.limits.items if self.is_open else UNLIMITED
        self.bound.limits = CellLimits(pops=UNLIMITED, items=size, margin=math.inf, optimism=0.0)


@kernel(inline=True)
def _state_of(work: BoundStacks, node: int) -> int:
    return place_of(state_of(work.free.forest, node))[END] >> _STATE_SHIFT


@kernel
def _take(work: BoundStacks, node: int, side: int, end_state: int) -> None:
    """Extend a node by a side's only option, for the span that the stacks are aimed at."""
    stacks = work.free if end_state == FREE else work.bound
    options, extension, before = stacks.spans.options, stacks.extension, place_of(work.before)
    index = options.sides[side].first
    option = options.options[index]
    kind = orientation(before[START], before[END], extension.start, extension.end)
    score = stacks.forest.nodes[node].score + extension.score + option.score
    score += orientation_score(stacks, before[GRAMMAR], before[RULE], AFTER + kind)
    score += orientation_score(stacks, option.grammar, option.rule, kind)
    score += score_crossing(stacks, node, index)
    place_of(stacks.state)[END] = extension.end | max(end_state, 0) << _STATE_SHIFT
    if score + extension.future >= stacks.floor:
        enter(stacks, node, option, score)


@kernel
def _try_side(work: BoundStacks, node: int, side: int, to_free: bool) -> None:
    rules, state = work.rules, _state_of(work, node)
    list_fits(rules, side)
    rules.tries_left -= 1
    for lead in (state, SILENT):
        index = NONE if must_stop(rules) else first_fit(rules, side, lead)
        while index != NONE:
            fit, rules.tries_left = rules.fits[index], rules.tries_left - 1
            end_state = follow(rules.lattice, state, symbols_of(rules, fit), 0)[0]
            if (end_state == FREE) == to_free and lone_side(rules, fit) != NO_ROOM:
                _take(work, node, fit.lone_side, end_state)
                rules.tries_left -= _TRIES_PER_TAKE
            index = fit.next


@kernel
def _extend(work: BoundStacks, node: int, length: int, to_free: bool) -> None:
    spans, before = work.free.spans, place_of(work.before)
    own = place_of(state_of(work.free.forest, node))
    for column in range(len(own)):
        before[column] = own[column]
    before[END] &= (1 << _STATE_SHIFT) - 1
    first, last = phrase_starts(spans, before, length)
    work.rules.tries_left -= 1
    for start in range(first, last + 1):
        span = spans.spans[span_at(spans, start, length)]
        if span.first_side < span.end_side and is_free(
            before[GAP], before[MASK], start, start + length
        ):
            aim_at_span(work.free, before, start, start + length)
            for index in range(span.first_side, span.end_side):
                _try_side(work, node, spans.sides[index], to_free)


@kernel
def _extend_group(work: BoundStacks, group: Record, length: int, to_free: bool) -> None:
    node = group.first
    while node != NONE and not must_stop(work.rules):
        _extend(work, node, length, to_free)
        node = work.bound.members[node].next


@kernel
def _extend_bound(work: BoundStacks, covered: int, to_free: bool) -> None:
    bound = work.bound
    for length in range(1, min(bound.spans.scorer.max_span, covered) + 1):
        earlier = covered - length
        for group in range(bound.first_groups[earlier], bound.first_groups[earlier + 1]):
            _extend_group(work, bound.groups[group], length, to_free)


@kernel
def _start(work: BoundStacks) -> None:
    """Fill stack 0, whose one hypothesis has any given words."""
    rules, lattice, extension = work.rules, work.rules.lattice, work.free.extension
    own, other = (work.free, work.bound) if lattice.first == FREE else (work.bound, work.free)
    add_start_node(own)
    if lattice.given != NOTHING_GIVEN:
        words = target_side(rules.scorer, rules.batch, COPY, lattice.given)
        side = add_lone_option(rules.options, rules.scorer, COPY, lattice.given, words, 0.0)
        rules.full |= side == NO_ROOM
        for column in range(len(own.state)):
            work.before[column] = own.state[column]
        extension.start, extension.end, extension.score, extension.future = 0, 0, 0.0, 0.0
        open_stack(own)
        if side != NO_ROOM:
            _take(work, 0, side, lattice.first)
    close_stack(own, 0)
    other.first_groups[0] = other.first_groups[1] = 0


@kernel
def _finish(work: BoundStacks, is_bound: bool, goal: int) -> None:
    """Lead the accepted hypotheses of a last stack to the goal."""
    stacks, rules = work.bound if is_bound else work.free, work.rules
    last = stacks.first_groups[stacks.spans.length :]
    for group in range(last[0], last[1]):
        node = stacks.groups[group].first
        while node != NONE:
            if not is_bound or _state_of(work, node) == rules.lattice.stop:
                rules.full |= not finish_node(stacks, node, goal)
            node = stacks.members[node].next


@kernel
def fill_bound_stacks(work: BoundStacks) -> bool:
    """Build the forest of a matched sentence. Return whether any derivation is accepted."""
    free, bound, rules = work.free, work.bound, work.rules
    _start(work)
    for covered in range(1, free.spans.length + 1):
        open_stack(free)
        extend_groups(free, covered)
        if work.is_open:
            _extend_bound(work, covered, True)
        close_stack(free, covered)
        open_stack(bound)
        _extend_bound(work, covered, False)
        close_stack(bound, covered)
        rules.full |= free.full | bound.full
        if must_stop(rules):
            return False
    goal = free.forest.node_count
    _finish(work, False, goal)
    _finish(work, True, goal)
    return free.forest.node_count > goal and not must_stop(rules)
