"""Stack decoding (Koehn 2004), with each stack filled best first.

Stack `n` holds hypotheses that have translated `n` source words, ranked by score plus future cost.
Its candidates are a hypothesis of an earlier stack and an option for a free span. A candidate waits
in the heap with an optimistic guess, and is scored by the language models only if it comes to the
top; the side's next option then joins the heap. A scored candidate that comes to the top enters the
stack, so the work stops as soon as the stack is full.

A node's state is the language models' states, and then the `_PLACE` integers below.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s, Record, record
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.fragments import append_word, join, start_state
from chiasm.search.batch import NO_GRAMMAR, orientation_log_prob
from chiasm.search.forest import NONE, Forest, clear, has_room, new_edge, recombine, state_of
from chiasm.search.limits import CellLimits
from chiasm.search.ranked_rules import NO_OPTION, first_option, next_option, pieces_of
from chiasm.search.reordering import AFTER, orientation
from chiasm.search.stack.coverage import Spans, cover, future_cost, is_free, span_at
from chiasm.text.corpus import SENTENCE_END

# Coverage; the last phrase's end; and, only under lexicalised reordering, its start and its rule.
_GAP, _MASK, _END, _START, _GRAMMAR, _RULE = range(6)
_PLACE = 6

_CANDIDATE = record(
    base=np.float64,  # the hypothesis' score, and what the span adds whatever its option
    future=np.float64,
    score=np.float64,  # NaN until the language models have scored it
    node=np.int32,
    side=np.int32,
    option=np.int32,
    start=np.int32,
    end=np.int32,
)


class Stacks(Struct):
    spans: Spans
    forest: Forest
    limits: CellLimits
    firsts: Int32s  # stack n is the nodes firsts[n]:firsts[n + 1]
    candidates: Annotated[Array, _CANDIDATE]
    states: Int64s  # a row per candidate
    heap: Heap
    distortion_weight: float
    orientation_weights: Float64s  # empty without lexicalised reordering
    candidate_count: int = 0
    floor: float = 0.0  # the rank below which the current stack takes nothing

    @classmethod
    def create(cls, spans: Spans, limits: CellLimits) -> "Stacks":
        capacity, width = len(spans.spans), len(spans.scorer.lms) + _PLACE
        weights = spans.scorer.weights[spans.scorer.reordering_columns]
        return cls(
            spans=spans,
            forest=Forest.create(capacity, min(limits.items, limits.pops, capacity // 16), width),
            limits=limits,
            firsts=np.empty(capacity + 1, np.int32),
            candidates=np.empty(capacity, _CANDIDATE),
            states=np.empty(capacity * width, np.int64),
            heap=Heap.with_capacity(capacity),
            distortion_weight=weights[0],
            orientation_weights=weights[1:],
        )


@kernel(inline=True)
def _candidate_state(stacks: Stacks, index: int) -> Int64s:
    width = stacks.forest.state_width
    return stacks.states[index * width : (index + 1) * width]


@kernel(inline=True)
def _place(state: Int64s) -> Int64s:
    return state[len(state) - _PLACE :]


@kernel(inline=True)
def _queue(stacks: Stacks, option: int) -> None:
    """Queue the candidate written just past the last one, with this option."""
    candidate = stacks.candidates[stacks.candidate_count]
    guess = candidate.base + stacks.spans.options.options[option].score + candidate.future
    if guess + stacks.limits.optimism >= stacks.floor:
        candidate.option, candidate.score = option, np.nan
        push(stacks.heap, guess + stacks.limits.optimism, stacks.candidate_count)
        stacks.candidate_count += 1


@kernel(inline=True)
def _future(stacks: Stacks, gap: int, mask: int, end: int) -> float:
    """With the jump that must still be made to the gap (Moore and Quirk 2007)."""
    jump = abs(end - gap) if gap < stacks.spans.length else 0
    return future_cost(stacks.spans, gap, mask) - stacks.distortion_weight * jump


@kernel
def _queue_span(stacks: Stacks, node: int, start: int, end: int) -> None:
    spans, place = stacks.spans, _place(state_of(stacks.forest, node))
    span = spans.spans[span_at(spans, start, end - start)]
    gap, mask = cover(place[_GAP], place[_MASK], start, end)
    distortion = -stacks.distortion_weight * abs(start - place[_END])
    for index in range(span.first_side, span.end_side):
        candidate = stacks.candidates[stacks.candidate_count]
        candidate.base = stacks.forest.nodes[node].score + span.bonus + distortion
        candidate.future = _future(stacks, gap, mask, end)
        candidate.node, candidate.side = node, spans.sides[index]
        candidate.start, candidate.end = start, end
        _queue(stacks, first_option(spans.options, spans.scorer, candidate.side))


@kernel
def _queue_extensions(stacks: Stacks, node: int, length: int) -> None:
    """By phrases of this length. Neither the jump nor the way back to the gap passes the limit."""
    spans, place = stacks.spans, _place(state_of(stacks.forest, node))
    gap, limit = place[_GAP], spans.reach
    last = min(max(gap, gap + limit - length), place[_END] + limit, spans.length - length)
    for start in range(max(gap, place[_END] - limit), last + 1):
        span = spans.spans[span_at(spans, start, length)]
        if span.first_side < span.end_side and is_free(gap, place[_MASK], start, start + length):
            _queue_span(stacks, node, start, start + length)


@kernel(inline=True)
def _reorder(stacks: Stacks, before: Int64s, after: Int64s, candidate: Record) -> float:
    """Write the candidate's place, and return the score of its orientation."""
    option = stacks.spans.options.options[candidate.option]
    start, end = candidate.start, candidate.end
    after[_GAP], after[_MASK] = cover(before[_GAP], before[_MASK], start, end)
    after[_END], after[_START], after[_GRAMMAR], after[_RULE] = end, 0, NO_GRAMMAR, 0
    weights, scorer = stacks.orientation_weights, stacks.spans.scorer
    if len(weights) == 0:
        return 0.0
    after[_START], after[_GRAMMAR], after[_RULE] = start, option.grammar, option.rule
    kind = orientation(before[_START], before[_END], start, end)
    own = orientation_log_prob(scorer, option.grammar, option.rule, kind)
    previous = orientation_log_prob(scorer, before[_GRAMMAR], before[_RULE], AFTER + kind)
    return weights[kind] * own + weights[AFTER + kind] * previous


@kernel
def _score(stacks: Stacks, index: int) -> None:
    scorer, options, candidate = stacks.spans.scorer, stacks.spans.options, stacks.candidates[index]
    before, after = state_of(stacks.forest, candidate.node), _candidate_state(stacks, index)
    score = candidate.base + options.options[candidate.option].score
    score += _reorder(stacks, _place(before), _place(after), candidate)
    for lm in range(len(scorer.lms)):
        phrase = pieces_of(options, scorer, candidate.option, lm)[0]
        gain, after[lm] = join(scorer.lms[lm], before[lm], phrase)
        score += scorer.lm_weights[lm] * gain
    candidate.score = score
    stacks.floor = max(stacks.floor, score + candidate.future - stacks.limits.margin)
    if score + candidate.future >= stacks.floor:
        push(stacks.heap, score + candidate.future, index)
    option = next_option(options, scorer, candidate.side, candidate.option)
    if option != NO_OPTION:
        stacks.candidates[stacks.candidate_count] = candidate
        _queue(stacks, option)


@kernel
def _enter(stacks: Stacks, index: int, group: int) -> None:
    candidate, edge = stacks.candidates[index], new_edge(stacks.forest)
    option = stacks.spans.options.options[candidate.option]
    edge.score, edge.grammar, edge.rule = candidate.score, option.grammar, option.rule
    edge.first_tail, edge.second_tail = candidate.node, NONE
    edge.start, edge.end = candidate.start, candidate.end
    recombine(stacks.forest, group, _candidate_state(stacks, index))


@kernel
def _seed(stacks: Stacks, covered: int) -> bool:
    spans = stacks.spans
    most = (spans.reach + 1) * (len(spans.scorer.grammars) + 1)  # candidates from one hypothesis
    stacks.heap.size = stacks.candidate_count = 0
    stacks.floor = -np.inf
    for length in range(1, min(spans.scorer.max_span, covered) + 1):
        for node in range(stacks.firsts[covered - length], stacks.firsts[covered - length + 1]):
            if stacks.candidate_count + most >= len(stacks.candidates):
                return False
            _queue_extensions(stacks, node, length)
    return True


@kernel
def _fill_stack(stacks: Stacks, covered: int) -> bool:
    forest, limits, group = stacks.forest, stacks.limits, stacks.forest.node_count
    stacks.firsts[covered] = group
    if not _seed(stacks, covered):
        return False
    pops = 0
    while stacks.heap.size > 0 and pops < limits.pops and forest.node_count - group < limits.items:
        if not has_room(forest, group) or stacks.candidate_count == len(stacks.candidates):
            return False
        index = pop(stacks.heap)
        candidate = stacks.candidates[index]
        if np.isnan(candidate.score):
            _score(stacks, index)
        elif candidate.score + candidate.future < stacks.floor:
            break
        else:
            _enter(stacks, index, group)
            pops += 1
    return True


@kernel
def _add_plain_edge(forest: Forest, tail: int, score: float, group: int, state: Int64s) -> None:
    edge = new_edge(forest)
    edge.score, edge.grammar, edge.rule = score, NO_GRAMMAR, 0
    edge.first_tail, edge.second_tail = tail, NONE
    recombine(forest, group, state)


@kernel
def _start(stacks: Stacks) -> None:
    lms, state = stacks.spans.scorer.lms, _candidate_state(stacks, 0)
    for column in range(len(state)):
        state[column] = start_state(lms[column]) if column < len(lms) else 0
    _place(state)[_GRAMMAR] = NO_GRAMMAR
    clear(stacks.forest)
    _add_plain_edge(stacks.forest, NONE, 0.0, 0, state)
    stacks.firsts[0] = 0


@kernel
def _finish(stacks: Stacks) -> bool:
    forest, scorer, goal = stacks.forest, stacks.spans.scorer, stacks.forest.node_count
    for node in range(stacks.firsts[stacks.spans.length], goal):
        if not has_room(forest, goal):
            return False
        score = forest.nodes[node].score
        for lm in range(len(scorer.lms)):
            gain, _ = append_word(scorer.lms[lm], state_of(forest, node)[lm], SENTENCE_END)
            score += scorer.lm_weights[lm] * gain
        _add_plain_edge(forest, node, score, goal, stacks.states[0:0])
    return True


@kernel
def fill_stacks(stacks: Stacks) -> bool:
    """Build the forest of a matched sentence; its last node is the goal. False if out of room."""
    _start(stacks)
    for covered in range(1, stacks.spans.length + 1):
        if not _fill_stack(stacks, covered):
            return False
    return _finish(stacks)
