"""Stack decoding (Koehn 2004).

Stack `n` holds hypotheses that have translated `n` source words. Their *rank* is their score plus
their future cost. A *group* is those of a stack that have the same coverage and end at the same
word. They can all go on with the same phrases, at the same cost for the jump and for the future, so
those are worked out once for the group.

A candidate is a hypothesis of an earlier stack and an option for a free span. Hypotheses and
options are both tried best first, for as long as an optimistic guess reaches the stack's *floor*.
That rises with the best rank so far, and once the stack has had its fill of candidates.

A node's state is the language models' states, and then the `_PLACE` integers below.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s, Record, record
from chiasm.kernels.hashing import KeyTable, add_key, clear_keys, mix, pair_key
from chiasm.kernels.heap import Heap, best_score, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.fragments import append_word, join, start_state
from chiasm.search.batch import NO_GRAMMAR, orientation_log_prob
from chiasm.search.forest import NONE, SearchForest, clear, has_room, new_edge, recombine, state_of
from chiasm.search.limits import CellLimits
from chiasm.search.ranked_rules import NO_OPTION, first_option, next_option, pieces_of
from chiasm.search.reordering import AFTER, orientation
from chiasm.search.stack.coverage import Spans, cover, future_cost, is_free, span_at
from chiasm.text.corpus import SENTENCE_END

# Coverage; the last phrase's end; and, only under lexicalised reordering, its start and its rule.
GAP, MASK, END, START, GRAMMAR, RULE = range(6)
_PLACE = 6
#: The floor may come from the heap, in single precision.
_ROUNDING = 1e-6

_GROUP = record(first=np.int32, last=np.int32)  # its best node and its worst
_MEMBER = record(future=np.float64, next=np.int32)  # by node; the next best of its group


class _Extension(Struct):
    """A source side for a free span, as a group would take it."""

    side: int = 0
    start: int = 0
    end: int = 0
    score: float = 0.0  # what the span and the jump add, whatever the option
    future: float = 0.0


class Stacks(Struct):
    spans: Spans
    forest: SearchForest
    limits: CellLimits
    groups: Annotated[Array, _GROUP]
    members: Annotated[Array, _MEMBER]
    first_groups: Int32s  # stack n is the groups first_groups[n]:first_groups[n + 1]
    group_keys: KeyTable  # of the current stack
    heap: Heap  # the best ranks in the current stack so far, negated
    extension: _Extension
    state: Int64s  # of the current candidate
    distortion_weight: float
    orientation_weights: Float64s  # empty without lexicalised reordering
    first_node: int = 0  # of the current stack
    floor: float = 0.0
    full: int = 0

    @classmethod
    def create(cls, spans: Spans, limits: CellLimits) -> "Stacks":
        capacity, width = len(spans.spans), len(spans.scorer.lms) + _PLACE
        weights = spans.scorer.weights[spans.scorer.reordering_columns]
        stack_capacity = min(2 * limits.pops + capacity // 512, capacity // 16)
        forest = SearchForest.create(capacity, capacity, stack_capacity, width)
        return cls(
            spans=spans,
            forest=forest,
            limits=limits,
            groups=np.empty(capacity, _GROUP),
            members=np.empty(capacity, _MEMBER),
            first_groups=np.empty(capacity + 1, np.int32),
            group_keys=KeyTable.with_capacity(len(forest.slots)),
            heap=Heap.with_capacity(capacity),
            extension=_Extension(),
            state=np.empty(width, np.int64),
            distortion_weight=weights[0],
            orientation_weights=weights[1:],
        )


@kernel(inline=True)
def place_of(state: Int64s) -> Int64s:
    return state[len(state) - _PLACE :]


@kernel(inline=True)
def _future(stacks: Stacks, gap: int, mask: int, end: int) -> float:
    """With the jump that must still be made to the gap (Moore and Quirk 2007)."""
    jump = abs(end - gap) if gap < stacks.spans.length else 0
    return future_cost(stacks.spans, gap, mask) - stacks.distortion_weight * jump


@kernel(inline=True)
def orientation_score(stacks: Stacks, grammar: int, rule: int, column: int) -> float:
    weights = stacks.orientation_weights
    if len(weights) == 0:
        return 0.0
    return weights[column] * orientation_log_prob(stacks.spans.scorer, grammar, rule, column)


@kernel(inline=True)
def score_crossing(stacks: Stacks, node: int, option: int) -> float:
    """Write the language models' part of `state`, and return what they add."""
    scorer, before, score = stacks.spans.scorer, state_of(stacks.forest, node), 0.0
    for lm in range(len(scorer.lms)):
        phrase = pieces_of(stacks.spans.options, scorer, option, lm)[0]
        gain, stacks.state[lm] = join(scorer.lms[lm], before[lm], phrase)
        score += scorer.lm_weights[lm] * gain
    return score


@kernel(inline=True)
def _raise_floor(stacks: Stacks, rank: float) -> None:
    heap = stacks.heap
    stacks.floor = max(stacks.floor, rank - stacks.limits.margin)
    push(heap, -rank, 0)
    if heap.size > stacks.limits.pops:
        stacks.floor = max(stacks.floor, -best_score(heap))
        pop(heap)


@kernel
def enter(stacks: Stacks, node: int, option: Record, score: float) -> None:
    forest, extension = stacks.forest, stacks.extension
    if not has_room(forest, stacks.first_node) or stacks.heap.size == len(stacks.heap.keys):
        stacks.full, stacks.floor = True, np.inf
        return
    if len(stacks.orientation_weights):
        place = place_of(stacks.state)
        place[START], place[GRAMMAR], place[RULE] = extension.start, option.grammar, option.rule
    edge = new_edge(forest)
    edge.score, edge.grammar, edge.rule = score, option.grammar, option.rule
    edge.first_tail, edge.second_tail = node, NONE
    edge.start, edge.end = extension.start, extension.end
    stacks.members[forest.node_count].future = extension.future
    recombine(forest, stacks.first_node, stacks.state)
    _raise_floor(stacks, score + extension.future)


@kernel(inline=True)
def _try_options(stacks: Stacks, node: int) -> None:
    spans, extension = stacks.spans, stacks.extension
    before = place_of(state_of(stacks.forest, node))
    kind = orientation(before[START], before[END], extension.start, extension.end)
    base = stacks.forest.nodes[node].score + extension.score
    base += orientation_score(stacks, before[GRAMMAR], before[RULE], AFTER + kind)
    index, hope = first_option(spans.options, spans.scorer, extension.side), stacks.limits.optimism
    while index != NO_OPTION:
        option, floor = spans.options.options[index], stacks.floor - extension.future
        if base + option.score + hope < floor:
            return
        score = base + option.score + orientation_score(stacks, option.grammar, option.rule, kind)
        if score + hope >= floor:
            score += score_crossing(stacks, node, index)
            if score >= floor:
                enter(stacks, node, option, score)
        index = next_option(spans.options, spans.scorer, extension.side, index)


@kernel(inline=True)
def aim_at_span(stacks: Stacks, before: Int64s, start: int, end: int) -> None:
    """Set `extension` and the coverage in `state`, for a span taken from the place `before`."""
    spans, extension, after = stacks.spans, stacks.extension, place_of(stacks.state)
    span = spans.spans[span_at(spans, start, end - start)]
    after[GAP], after[MASK] = cover(before[GAP], before[MASK], start, end)
    after[END], extension.start, extension.end = end, start, end
    extension.score = span.bonus - stacks.distortion_weight * abs(start - before[END])
    extension.future = _future(stacks, after[GAP], after[MASK], end)


@kernel
def _extend_by_span(stacks: Stacks, group: Record, start: int, end: int) -> None:
    spans, extension = stacks.spans, stacks.extension
    span = spans.spans[span_at(spans, start, end - start)]
    aim_at_span(stacks, place_of(state_of(stacks.forest, group.first)), start, end)
    for index in range(span.first_side, span.end_side):
        extension.side, node = spans.sides[index], group.first
        best = spans.options.options[first_option(spans.options, spans.scorer, extension.side)]
        hope = extension.score + best.score + extension.future + stacks.limits.optimism
        while node != NONE and stacks.forest.nodes[node].score + hope >= stacks.floor:
            _try_options(stacks, node)
            node = stacks.members[node].next


@kernel(inline=True)
def phrase_starts(spans: Spans, place: Int64s, length: int) -> tuple[int, int]:
    """The first and last. Neither the jump nor the way back to the gap passes the limit."""
    gap, limit = place[GAP], spans.reach
    last = min(max(gap, gap + limit - length), place[END] + limit, spans.length - length)
    return max(gap, place[END] - limit), last


@kernel(inline=True)
def _extend(stacks: Stacks, group: Record, length: int) -> None:
    """By phrases of this length."""
    spans, place = stacks.spans, place_of(state_of(stacks.forest, group.first))
    gap, (first, last) = place[GAP], phrase_starts(spans, place, length)
    for start in range(first, last + 1):
        span = spans.spans[span_at(spans, start, length)]
        if span.first_side < span.end_side and is_free(gap, place[MASK], start, start + length):
            _extend_by_span(stacks, group, start, start + length)


@kernel(inline=True)
def _join_group(stacks: Stacks, covered: int, node: int) -> None:
    place, known = place_of(state_of(stacks.forest, node)), stacks.group_keys.size
    index = add_key(stacks.group_keys, mix(place[MASK]) ^ pair_key(place[GAP], place[END]))
    group = stacks.groups[stacks.first_groups[covered] + index]
    if index == known:
        group.first = node
    else:
        stacks.members[group.last].next = node
    group.last, stacks.members[node].next = node, NONE


@kernel
def close_stack(stacks: Stacks, covered: int) -> None:
    """Keep the best nodes, in their groups."""
    forest, heap, limits = stacks.forest, stacks.heap, stacks.limits
    heap.size = 0
    for node in range(stacks.first_node, forest.node_count):
        rank = forest.nodes[node].score + stacks.members[node].future
        if rank >= stacks.floor - _ROUNDING * abs(rank):
            push(heap, rank, node)
    clear_keys(stacks.group_keys)
    for _ in range(min(heap.size, limits.items, limits.pops)):
        _join_group(stacks, covered, pop(heap))
    stacks.first_groups[covered + 1] = stacks.first_groups[covered] + stacks.group_keys.size


@kernel(inline=True)
def open_stack(stacks: Stacks) -> None:
    stacks.first_node, stacks.heap.size, stacks.floor = stacks.forest.node_count, 0, -np.inf


@kernel
def extend_groups(stacks: Stacks, covered: int) -> None:
    for length in range(1, min(stacks.spans.scorer.max_span, covered) + 1):
        earlier = covered - length
        for group in range(stacks.first_groups[earlier], stacks.first_groups[earlier + 1]):
            _extend(stacks, stacks.groups[group], length)


@kernel
def _add_plain_edge(
    forest: SearchForest, tail: int, score: float, group: int, state: Int64s
) -> None:
    edge = new_edge(forest)
    edge.score, edge.grammar, edge.rule = score, NO_GRAMMAR, 0
    edge.first_tail, edge.second_tail = tail, NONE
    recombine(forest, group, state)


@kernel
def add_start_node(stacks: Stacks) -> None:
    """Begin a new forest, and leave stack 0 open."""
    lms, state = stacks.spans.scorer.lms, stacks.state
    for column in range(len(state)):
        state[column] = start_state(lms[column]) if column < len(lms) else 0
    place_of(state)[GRAMMAR] = NO_GRAMMAR
    clear(stacks.forest)
    _add_plain_edge(stacks.forest, NONE, 0.0, 0, state)
    stacks.first_node, stacks.first_groups[0], stacks.members[0].future = 0, 0, 0.0
    stacks.floor = -np.inf


@kernel
def finish_node(stacks: Stacks, node: int, goal: int) -> bool:
    """Lead a hypothesis of the last stack to the goal. False if out of room."""
    forest, scorer = stacks.forest, stacks.spans.scorer
    if not has_room(forest, goal):
        return False
    score = forest.nodes[node].score
    for lm in range(len(scorer.lms)):
        gain, _ = append_word(scorer.lms[lm], state_of(forest, node)[lm], SENTENCE_END)
        score += scorer.lm_weights[lm] * gain
    _add_plain_edge(forest, node, score, goal, stacks.state[0:0])
    return True


@kernel
def fill_stacks(stacks: Stacks) -> bool:
    """Build the forest of a matched sentence; its last node is the goal. False if out of room."""
    add_start_node(stacks)
    close_stack(stacks, 0)
    for covered in range(1, stacks.spans.length + 1):
        open_stack(stacks)
        extend_groups(stacks, covered)
        close_stack(stacks, covered)
        if stacks.full:
            return False
    goal = stacks.forest.node_count
    for node in range(stacks.first_node, goal):
        stacks.full |= not finish_node(stacks, node, goal)
    return not stacks.full
