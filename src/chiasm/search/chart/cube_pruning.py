"""Cube pruning: each cell's best items, with the language models (Chiang 2007, section 5.3).

A *candidate* is a point of a cube: an option, and an item for each gap, each given by its rank. The
*inner* gap is the last in the target, and the *outer* one comes before it. A *row* is the
candidates that differ only in their inner item, so the words before that item are scored once for a
whole row.

A candidate becomes an edge of the forest as soon as it is scored. To *pop* it is to go on to its
neighbours. A rank advances only while all later ranks are 0, so no candidate comes up twice
(Gesmundo and Henderson 2010). Candidates wait to be popped in a heap, but one that is nearly as
good as the heap's best is popped at once, which saves most of the heap's work.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s, Record, record
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.fragments import FragmentScorer, join, start_state
from chiasm.search.batch import EMPTY_BATCH, NO_GRAMMAR, Batch
from chiasm.search.chart.chart import NO_CELL, Chart, goal_cell, items_of, placement, s_cell, x_cell
from chiasm.search.chart.outside import cube_regret
from chiasm.search.chart.parse import ChartParser
from chiasm.search.chart.sweeping import is_fuller_than, sweep
from chiasm.search.chart.trimming import trim
from chiasm.search.features import Scorer
from chiasm.search.forest import NONE, SearchForest, clear, has_room, new_edge, recombine, state_of
from chiasm.search.limits import CellLimits, ChartLimits
from chiasm.search.ranked_rules import (
    NO_OPTION,
    RankedRules,
    first_option,
    link_score,
    next_option,
    pieces_of,
)
from chiasm.search.room import AMPLE, Room

#: The forest is swept when it is so full.
_SWEPT_FROM = 0.875

_CANDIDATE = record(
    score=np.float64,
    links=np.float64,
    cube=np.int32,
    option=np.int32,
    outer=np.int32,
    inner=np.int32,
)


class CubePruner(Struct):
    scorer: Scorer
    options: RankedRules
    batch: Batch
    chart: Chart
    forest: SearchForest
    limits: ChartLimits
    candidates: Annotated[Array, _CANDIDATE]  # those that have waited in the heap
    heap: Heap
    item_scores: Float64s  # room for trimming
    numbers: Int32s  # and for sweeping
    # By language model, the states of the current row's words on both sides of its inner gap,
    before: Int64s
    after: Int64s
    state: Int64s  # and that of the current candidate.
    no_gap: Int32s = np.array([NONE], np.int32)  # the items of a gap that the rule lacks
    candidate_count: int = 0
    full: int = 0
    first_word: int = 0  # where the sentence starts in its batch
    # Of the current cell:
    state_width: int = 0
    pops_left: int = 0
    margin: float = 0.0
    optimism: float = 0.0
    floor: float = 0.0  # the score below which it takes nothing
    level: float = 0.0  # the score from which a candidate is popped at once

    @classmethod
    def create(cls, parser: ChartParser, limits: ChartLimits, room: Room) -> "CubePruner":
        capacity, width = room.other, len(parser.scorer.lms)
        cell_capacity = min(limits.s.pops + capacity // 512, capacity // 16)
        return cls(
            scorer=parser.scorer,
            options=parser.options,
            batch=EMPTY_BATCH,
            chart=parser.chart,
            forest=SearchForest.create(room.nodes, room.edges, cell_capacity, width),
            limits=limits,
            candidates=np.empty(capacity, _CANDIDATE),
            heap=Heap.with_capacity(capacity),
            item_scores=np.empty(capacity),
            numbers=np.empty(room.nodes + room.edges + 2, np.int32),
            before=np.empty(width, np.int64),
            after=np.empty(width, np.int64),
            state=np.empty(width, np.int64),
        )


@kernel(inline=True)
def _items(pruner: CubePruner, gap: int) -> Int32s:
    return pruner.no_gap if gap == NO_CELL else items_of(pruner.chart, gap)


@kernel(inline=True)
def _outer_and_inner_gaps(cube: Record, option: Record) -> tuple[int, int]:
    if cube.second_gap == NO_CELL or option.swapped:
        return cube.second_gap, cube.first_gap
    return cube.first_gap, cube.second_gap


@kernel(inline=True)
def _fill_gap(lm: FragmentScorer, before: int, item: int, after: int) -> tuple[float, int]:
    left_gain, state = join(lm, before, item)
    right_gain, state = join(lm, state, after)
    return left_gain + right_gain, state


@kernel(inline=True)
def _open_row(pruner: CubePruner, option: int, outer: int) -> float:
    """Set `before` and `after`, and return what the n-grams across the outer gap add."""
    scorer, score = pruner.scorer, 0.0
    for lm in range(len(scorer.lms)):
        pieces = pieces_of(pruner.options, scorer, option, lm)
        if outer == NONE:
            pruner.before[lm], pruner.after[lm] = pieces[0], pieces[1]
        else:
            item = state_of(pruner.forest, outer)[lm]
            gain, pruner.before[lm] = _fill_gap(scorer.lms[lm], pieces[0], item, pieces[1])
            pruner.after[lm] = pieces[2]
            score += scorer.lm_weights[lm] * gain
    return score


@kernel(inline=True)
def _with_inner_gap(pruner: CubePruner, inner: int, score: float, hopeless: float) -> float:
    """Set `state`, and add the n-grams across the inner gap. Give up on a `hopeless` score."""
    scorer = pruner.scorer
    for lm in range(len(scorer.lms)):
        if lm > 0 and score < hopeless:
            break
        state = pruner.before[lm]
        if inner != NONE:
            item = state_of(pruner.forest, inner)[lm]
            gain, state = _fill_gap(scorer.lms[lm], state, item, pruner.after[lm])
            score += scorer.lm_weights[lm] * gain
        pruner.state[lm] = state
    return score


@kernel(inline=True)
def _add_edge(
    pruner: CubePruner, cell: Record, option: Record, outer: int, inner: int, score: float
) -> None:
    if not has_room(pruner.forest, cell.first_item):
        pruner.full, pruner.floor = True, np.inf
        return
    edge = new_edge(pruner.forest)
    edge.score, edge.grammar, edge.rule = score, option.grammar, option.rule
    is_inner_first = outer == NONE or option.swapped
    edge.first_tail, edge.second_tail = (inner, outer) if is_inner_first else (outer, inner)
    edge.start, edge.end = cell.start, cell.end
    recombine(pruner.forest, cell.first_item, pruner.state[: pruner.state_width])
    pruner.floor = max(pruner.floor, score - pruner.margin)


@kernel(inline=True)
def _wait(
    pruner: CubePruner, score: float, links: float, cube: int, option: int, outer: int, inner: int
) -> None:
    if pruner.candidate_count == len(pruner.candidates):
        pruner.full, pruner.floor = True, np.inf
        return
    waiting = pruner.candidates[pruner.candidate_count]
    waiting.score, waiting.cube, waiting.option = score, cube, option
    waiting.outer, waiting.inner, waiting.links = outer, inner, links
    push(pruner.heap, score, pruner.candidate_count)
    pruner.candidate_count += 1


@kernel(inline=True)
def _score_of(forest: SearchForest, node: int) -> float:
    return 0.0 if node == NONE else forest.nodes[node].score


@kernel(inline=True)
def _link_score(pruner: CubePruner, cell: Record, cube: Record, option: int) -> float:
    has_links = len(pruner.scorer.link_columns) > 0 and option != NO_OPTION
    if not has_links or pruner.options.options[option].grammar != 0:
        return 0.0
    place = placement(pruner.chart, cell, cube, pruner.first_word)
    return link_score(pruner.options, pruner.scorer, pruner.batch, option, place)


@kernel(inline=True)
def _follow_row(
    pruner: CubePruner,
    cell: Record,
    cube: int,
    option: int,
    links: float,
    outer: int,
    first_inner: int,
) -> bool:
    """Score a row from one inner rank on. Return whether its rank 0 has been popped."""
    rule, forest = pruner.options.options[option], pruner.forest
    outer_gap, inner_gap = _outer_and_inner_gaps(pruner.chart.cubes[cube], rule)
    outer_node, items = _items(pruner, outer_gap)[outer], _items(pruner, inner_gap)
    row_score = rule.score + links + cell.bonus + _score_of(forest, outer_node)
    # Options are ranked without their link features, so a bad one must not hold back the next.
    credit = max(-links, 0.0) if outer == first_inner == 0 else 0.0
    for inner in range(first_inner, len(items)):
        if row_score + _score_of(forest, items[inner]) + credit + pruner.optimism < pruner.floor:
            return inner > 0
        if inner == first_inner:
            row_score += _open_row(pruner, option, outer_node)
        score = row_score + _score_of(forest, items[inner])
        score = _with_inner_gap(
            pruner, items[inner], score, pruner.floor - pruner.optimism - credit
        )
        if score >= pruner.floor:
            _add_edge(pruner, cell, rule, outer_node, items[inner], score)
        score, credit = score + credit, 0.0
        if score + pruner.optimism < pruner.floor:
            return inner > 0
        if score < pruner.level or pruner.pops_left <= 0:
            _wait(pruner, score, links, cube, option, outer, inner)
            return inner > 0
        pruner.pops_left -= 1
    return True


@kernel
def _follow(
    pruner: CubePruner, cell: Record, cube: int, option: int, links: float, outer: int, inner: int
) -> None:
    """Score a corner, or the neighbours of the candidate before these ranks in its row."""
    record = pruner.chart.cubes[cube]
    takes_rows, takes_options = inner <= 1, inner <= 1 and outer == 0
    while option != NO_OPTION:
        outer_gap, _ = _outer_and_inner_gaps(record, pruner.options.options[option])
        end = len(_items(pruner, outer_gap)) if takes_rows else outer + 1
        while outer < end and _follow_row(pruner, cell, cube, option, links, outer, inner):
            outer, inner = outer + 1, 0
        if outer == 0 or not takes_options:
            return
        option, outer = next_option(pruner.options, pruner.scorer, record.side, option), 0
        inner, links = 0, _link_score(pruner, cell, record, option)


@kernel
def _seed(pruner: CubePruner, cell: Record) -> None:
    pruner.level = np.inf
    for index in range(cell.first_cube, cell.first_cube + cell.cube_count):
        cube = pruner.chart.cubes[index]
        filled = len(_items(pruner, cube.first_gap)) * len(_items(pruner, cube.second_gap)) > 0
        if filled and cube_regret(cell, cube) <= pruner.limits.max_regret:
            option = first_option(pruner.options, pruner.scorer, cube.side)
            _follow(pruner, cell, index, option, _link_score(pruner, cell, cube, option), 0, 0)


@kernel
def _rank_items(pruner: CubePruner, cell: Record, limit: int) -> None:
    forest, heap = pruner.forest, pruner.heap
    heap.size = 0
    for node in range(cell.first_item, forest.node_count):
        if forest.nodes[node].score >= pruner.floor:
            push(heap, forest.nodes[node].score, node)
    cell.item_count = min(heap.size, limit)
    for rank in range(cell.item_count):
        pruner.chart.items[cell.first_item + rank] = pop(heap)


@kernel
def fill_cell(pruner: CubePruner, cell: Record, limits: CellLimits, is_goal: bool) -> None:
    if cell.cube_count == 0 or cell.regret > pruner.limits.max_regret or cell.regret == np.inf:
        return
    cell.first_item = pruner.forest.node_count
    pruner.heap.size = pruner.candidate_count = 0
    promise = 1 - cell.regret / pruner.limits.max_regret
    pruner.floor, pruner.margin = -np.inf, limits.margin * promise
    pruner.optimism, pruner.pops_left = limits.optimism * (1 + 3 * promise) / 4, limits.pops
    pruner.state_width = 0 if is_goal else len(pruner.state)
    _seed(pruner, cell)
    while pruner.heap.size > 0 and pruner.pops_left > 0:
        best = pruner.candidates[pop(pruner.heap)]
        if best.score + pruner.optimism < pruner.floor:
            break
        pruner.level, pruner.pops_left = best.score - limits.haste, pruner.pops_left - 1
        _follow(pruner, cell, best.cube, best.option, best.links, best.outer, best.inner + 1)
    _rank_items(pruner, cell, min(limits.items, limits.pops))


@kernel
def fill_x_cell(pruner: CubePruner, start: int, end: int) -> None:
    chart = pruner.chart
    cell = chart.cells[x_cell(chart, start, end)]
    fill_cell(pruner, cell, pruner.limits.x, False)
    if pruner.limits.trims:
        trim(chart, pruner.forest, pruner.scorer, cell, pruner.margin, pruner.item_scores)


@kernel
def add_start_item(pruner: CubePruner) -> None:
    """Begin a new forest."""
    clear(pruner.forest)
    chart, lms = pruner.chart, pruner.scorer.lms
    edge, state = new_edge(pruner.forest), pruner.state
    edge.score, edge.grammar, edge.rule = 0.0, NO_GRAMMAR, 0
    edge.first_tail = edge.second_tail = NONE
    for lm in range(len(lms)):
        state[lm] = start_state(lms[lm])
    recombine(pruner.forest, 0, state)
    cell = chart.cells[s_cell(chart, 0)]
    cell.first_item, cell.item_count, chart.items[0] = 0, 1, 0


@kernel
def make_room(pruner: CubePruner, end: int) -> bool:
    """Call it when the cells up to `end` are filled. False if the forest needs larger buffers."""
    if not pruner.full and end > pruner.chart.width and is_fuller_than(pruner.forest, _SWEPT_FROM):
        sweep(pruner.chart, pruner.forest, end, pruner.numbers)
        pruner.full = is_fuller_than(pruner.forest, AMPLE)
    return not pruner.full


@kernel
def fill_chart(pruner: CubePruner) -> bool:
    """Build the forest of a parsed sentence; its last node is the goal. False if out of room."""
    chart, limits = pruner.chart, pruner.limits
    add_start_item(pruner)
    for end in range(1, chart.length + 1):
        for start in range(end - 1, max(0, end - chart.width) - 1, -1):
            fill_x_cell(pruner, start, end)
        fill_cell(pruner, chart.cells[s_cell(chart, end)], limits.s, False)
        if not make_room(pruner, end):
            return False
    fill_cell(pruner, chart.cells[goal_cell(chart)], limits.s, True)
    return not pruner.full
