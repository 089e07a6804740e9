"""Cube pruning: each cell's best items, with the language models (Chiang 2007, section 5.3).

A *candidate* is a corner of a cube: an option, and an item for each gap, each given by its rank.
The best corner of every cube starts in a heap, and each candidate popped from it becomes an edge of
the forest and brings in its neighbours. A rank advances only while all later ranks are 0, so no
candidate comes up twice (Gesmundo and Henderson 2010).
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int64s, Record, record
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.fragments import FragmentScorer, join, start_state
from chiasm.search.batch import NO_GRAMMAR
from chiasm.search.chart.chart import NO_CELL, Chart, goal_cell, s_cell
from chiasm.search.chart.outside import cube_regret
from chiasm.search.chart.parse import ChartParser
from chiasm.search.features import Scorer
from chiasm.search.forest import NONE, Forest, clear, has_room, new_edge, recombine, state_of
from chiasm.search.limits import CellLimits, ChartLimits
from chiasm.search.ranked_rules import NO_OPTION, RankedRules, first_option, next_option, pieces_of

_CANDIDATE = record(
    score=np.float64,
    cube=np.int32,
    option=np.int32,
    first_rank=np.int32,
    second_rank=np.int32,
    first_node=np.int32,
    second_node=np.int32,
)


class CubePruner(Struct):
    scorer: Scorer
    options: RankedRules
    chart: Chart
    forest: Forest
    limits: ChartLimits
    candidates: Annotated[Array, _CANDIDATE]
    states: Int64s  # a row per candidate
    heap: Heap
    candidate_count: int = 0
    margin: float = 0.0  # of the current cell
    optimism: float = 0.0
    floor: float = 0.0  # the score below which the current cell takes nothing

    @classmethod
    def create(cls, parser: ChartParser, limits: ChartLimits) -> "CubePruner":
        capacity, width = len(parser.chart.cubes), len(parser.scorer.lms)
        return cls(
            scorer=parser.scorer,
            options=parser.options,
            chart=parser.chart,
            forest=Forest.create(capacity, min(limits.s.pops, capacity // 16), width),
            limits=limits,
            candidates=np.empty(capacity, _CANDIDATE),
            states=np.empty(capacity * width, np.int64),
            heap=Heap.with_capacity(capacity),
        )


@kernel(inline=True)
def _candidate_state(pruner: CubePruner, candidate: int) -> Int64s:
    width = pruner.forest.state_width
    return pruner.states[candidate * width : (candidate + 1) * width]


@kernel(inline=True)
def _item(chart: Chart, cell: int, rank: int) -> int:
    return NONE if cell == NO_CELL else chart.items[chart.cells[cell].first_item + rank]


@kernel(inline=True)
def _fill_gap(lm: FragmentScorer, before: int, item: int, after: int) -> tuple[float, int]:
    left_gain, state = join(lm, before, item)
    right_gain, state = join(lm, state, after)
    return left_gain + right_gain, state


@kernel(inline=True)
def _score_crossings(pruner: CubePruner, option: int, first: int, second: int) -> float:
    """Write the next candidate's state, and return what the n-grams across its gaps add."""
    scorer, forest = pruner.scorer, pruner.forest
    if pruner.options.options[option].swapped:
        first, second = second, first
    score = 0.0
    for lm in range(len(scorer.lms)):
        pieces = pieces_of(pruner.options, scorer, option, lm)
        state, node = pieces[0], first
        for piece in range(1, 1 + (first != NONE) + (second != NONE)):
            gain, state = _fill_gap(
                scorer.lms[lm], state, state_of(forest, node)[lm], pieces[piece]
            )
            score += scorer.lm_weights[lm] * gain
            node = second
        _candidate_state(pruner, pruner.candidate_count)[lm] = state
    return score


@kernel
def _consider(
    pruner: CubePruner, cell: Record, cube: int, option: int, first: int, second: int
) -> None:
    """Score the candidate with these ranks, and queue it if it may enter the cell."""
    chart, nodes = pruner.chart, pruner.forest.nodes
    first_node = _item(chart, chart.cubes[cube].first_gap, first)
    second_node = _item(chart, chart.cubes[cube].second_gap, second)
    score = pruner.options.options[option].score + cell.bonus
    score += nodes[first_node].score if first_node != NONE else 0.0
    score += nodes[second_node].score if second_node != NONE else 0.0
    if score + pruner.optimism < pruner.floor:
        return
    score += _score_crossings(pruner, option, first_node, second_node)
    pruner.floor = max(pruner.floor, score - pruner.margin)
    candidate = pruner.candidates[pruner.candidate_count]
    candidate.score, candidate.cube, candidate.option = score, cube, option
    candidate.first_rank, candidate.second_rank = first, second
    candidate.first_node, candidate.second_node = first_node, second_node
    push(pruner.heap, score, pruner.candidate_count)
    pruner.candidate_count += 1


@kernel(inline=True)
def _has_item(chart: Chart, cell: int, rank: int) -> bool:
    return rank == 0 if cell == NO_CELL else rank < chart.cells[cell].item_count


@kernel(inline=True)
def _consider_neighbours(pruner: CubePruner, cell: Record, candidate: Record) -> None:
    chart, index, option = pruner.chart, candidate.cube, candidate.option
    cube, first, second = chart.cubes[index], candidate.first_rank, candidate.second_rank
    if _has_item(chart, cube.second_gap, second + 1):
        _consider(pruner, cell, index, option, first, second + 1)
    if second == 0 and _has_item(chart, cube.first_gap, first + 1):
        _consider(pruner, cell, index, option, first + 1, 0)
    if second == 0 and first == 0:
        option = next_option(pruner.options, pruner.scorer, cube.side, option)
        if option != NO_OPTION:
            _consider(pruner, cell, index, option, 0, 0)


@kernel
def _seed(pruner: CubePruner, cell: Record) -> None:
    chart = pruner.chart
    for index in range(cell.first_cube, cell.first_cube + cell.cube_count):
        cube = chart.cubes[index]
        filled = _has_item(chart, cube.first_gap, 0) and _has_item(chart, cube.second_gap, 0)
        if filled and cube_regret(cell, cube) <= pruner.limits.max_regret:
            option = first_option(pruner.options, pruner.scorer, cube.side)
            _consider(pruner, cell, index, option, 0, 0)


@kernel(inline=True)
def _add_edge(pruner: CubePruner, cell: Record, candidate: Record, state: Int64s) -> None:
    edge, option = new_edge(pruner.forest), pruner.options.options[candidate.option]
    edge.score, edge.grammar, edge.rule = candidate.score, option.grammar, option.rule
    edge.first_tail, edge.second_tail = candidate.first_node, candidate.second_node
    edge.start, edge.end = cell.start, cell.end
    recombine(pruner.forest, cell.first_item, state)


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
def _fill_cell(pruner: CubePruner, cell: Record, limits: CellLimits, is_goal: bool) -> bool:
    forest, heap = pruner.forest, pruner.heap
    cell.first_item = forest.node_count
    heap.size = pruner.candidate_count = 0
    pruner.floor, pruner.margin, pruner.optimism = -np.inf, limits.margin, limits.optimism
    pruner.margin *= 1 - cell.regret / pruner.limits.max_regret
    _seed(pruner, cell)
    for _ in range(limits.pops):
        if heap.size == 0:
            break
        if not has_room(forest, cell.first_item) or pruner.candidate_count + 3 > len(heap.keys):
            return False
        index = pop(heap)
        candidate, state = pruner.candidates[index], _candidate_state(pruner, index)
        if candidate.score + pruner.optimism < pruner.floor:
            break
        if candidate.score >= pruner.floor:
            _add_edge(pruner, cell, candidate, state[0:0] if is_goal else state)
        _consider_neighbours(pruner, cell, candidate)
    _rank_items(pruner, cell, limits.items)
    return True


@kernel
def _add_start_item(pruner: CubePruner) -> None:
    chart, lms = pruner.chart, pruner.scorer.lms
    edge, state = new_edge(pruner.forest), _candidate_state(pruner, 0)
    edge.score, edge.grammar, edge.rule = 0.0, NO_GRAMMAR, 0
    edge.first_tail = edge.second_tail = NONE
    for lm in range(len(lms)):
        state[lm] = start_state(lms[lm])
    recombine(pruner.forest, 0, state)
    cell = chart.cells[s_cell(chart, 0)]
    cell.first_item, cell.item_count, chart.items[0] = 0, 1, 0


@kernel
def fill_chart(pruner: CubePruner) -> bool:
    """Build the forest of a parsed sentence; its last node is the goal. False if out of room."""
    chart = pruner.chart
    clear(pruner.forest)
    _add_start_item(pruner)
    for place in range(chart.cell_count):
        index = chart.order[place]
        limits = pruner.limits.x if index < s_cell(chart, 0) else pruner.limits.s
        cell = chart.cells[index]
        wanted = cell.regret <= pruner.limits.max_regret
        if wanted and not _fill_cell(pruner, cell, limits, index == goal_cell(chart)):
            return False
    return True
