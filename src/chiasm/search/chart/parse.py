"""Parsing the source: which source sides match which spans (Chiang 2007, section 5.1).

From each start position, right to left, *dotted items* walk the grammars' tries, so only rules that
match are touched. The parse ignores target words, and leaves each cell's cubes with an estimate of
their best score.
"""

from typing import Annotated

import numpy as np

from chiasm.grammar.table import GAP, NO_NODE, child
from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import NO_GRAMMAR, Batch, root_of, span_bonus
from chiasm.search.chart.chart import NO_CELL, Chart, goal_cell, s_cell, x_cell
from chiasm.search.features import GLUE, Scorer
from chiasm.search.ranked_rules import (
    NO_ROOM,
    RankedRules,
    add_lone_option,
    copy_side,
    grammar_side,
)
from chiasm.search.room import Room
from chiasm.text.corpus import SENTENCE_END

# The sides of S → ⟨start⟩ X, of S → S X and of goal → S ⟨end⟩ come before all others.
FIRST_GLUE, _LATER_GLUE, FINISH = range(3)
_GLUE_TARGETS = np.array([-1, -2, -1, SENTENCE_END], np.int32)

_DOT = record(
    grammar=np.int32,
    node=np.int32,
    gap_node=np.int32,  # where a gap leads from `node`, or NO_NODE
    end=np.int32,
    first_gap=np.int32,
    second_gap=np.int32,
)


class ChartParser(Struct):
    scorer: Scorer
    options: RankedRules
    chart: Chart
    dots: Annotated[Array, _DOT]  # of the current start position, by increasing end
    glue_targets: Int32s = _GLUE_TARGETS
    dot_count: int = 0
    first_word: int = 0  # where the sentence starts in its batch
    full: int = 0

    @classmethod
    def create(cls, scorer: Scorer, options: RankedRules, room: Room) -> "ChartParser":
        chart = Chart.create(room.chart, room.nodes)
        return cls(scorer=scorer, options=options, chart=chart, dots=np.empty(room.other, _DOT))


@kernel
def add_glue_sides(parser: ChartParser) -> None:
    """Unless the ranked rules have them already. They must come before any other side."""
    options, scorer = parser.options, parser.scorer
    if options.size > 0:
        return
    for side in (FIRST_GLUE, _LATER_GLUE, FINISH):
        target = parser.glue_targets[2:4] if side == FINISH else parser.glue_targets[0:2]
        score = scorer.weights[GLUE] if side == _LATER_GLUE else 0.0
        add_lone_option(options, scorer, NO_GRAMMAR, 0, target, score)


@kernel
def _open_cell(chart: Chart, index: int, start: int, end: int) -> Record:
    cell = chart.cells[index]
    cell.start, cell.end, cell.first_cube = start, end, chart.cube_count
    cell.cube_count = cell.first_item = cell.item_count = 0
    cell.inside, cell.bonus = -np.inf, 0.0
    return cell


@kernel(inline=True)
def _close_cell(chart: Chart, index: int) -> None:
    if chart.cells[index].cube_count > 0:
        chart.order[chart.cell_count] = index
        chart.cell_count += 1


@kernel
def _add_cube(parser: ChartParser, cell: Record, side: int, first: int, second: int) -> None:
    chart = parser.chart
    if side == NO_ROOM or chart.cube_count == len(chart.cubes):
        parser.full = True
        return
    cube = chart.cubes[chart.cube_count]
    cube.side, cube.first_gap, cube.second_gap = side, first, second
    cube.inside = parser.options.sides[side].estimate + cell.bonus
    for gap in (first, second):
        if gap != NO_CELL:
            cube.inside += chart.cells[gap].inside
    cell.inside = max(cell.inside, cube.inside)
    cell.cube_count += 1
    chart.cube_count += 1


@kernel
def _add_dot(
    parser: ChartParser, grammar: int, node: int, end: int, first: int, second: int
) -> None:
    if parser.dot_count == len(parser.dots):
        parser.full = True
        return
    nodes = parser.scorer.grammars[grammar].table.nodes
    dot = parser.dots[parser.dot_count]
    dot.grammar, dot.node, dot.end, dot.first_gap, dot.second_gap = (
        grammar,
        node,
        end,
        first,
        second,
    )
    gap_node = nodes[node].first_child  # a gap sorts before every word
    has_gap = gap_node < nodes[node + 1].first_child and nodes[gap_node].symbol == GAP
    dot.gap_node = gap_node if has_gap else NO_NODE
    parser.dot_count += 1


@kernel(inline=True)
def _cross_gap(parser: ChartParser, dot: Record, end: int) -> None:
    gap = x_cell(parser.chart, dot.end, end)
    if parser.chart.cells[gap].cube_count > 0:
        first, second = (gap, NO_CELL) if dot.first_gap == NO_CELL else (dot.first_gap + 0, gap)
        _add_dot(parser, dot.grammar, dot.gap_node, end, first, second)


@kernel
def _advance_dots(parser: ChartParser, start: int, end: int, word: int) -> None:
    """Move dots up to `end`, over its last word or over a gap that does not open the span."""
    for index in range(parser.dot_count):
        dot = parser.dots[index]
        grammar = parser.scorer.grammars[dot.grammar]
        if end - start > grammar.max_span:
            continue
        if dot.end == end - 1:
            node = child(grammar.table, dot.node, word)
            if node != NO_NODE:
                _add_dot(parser, dot.grammar, node, end, dot.first_gap, dot.second_gap)
        if dot.gap_node != NO_NODE and dot.end > start:
            _cross_gap(parser, dot, end)


@kernel
def _complete_dots(parser: ChartParser, cell: Record, first_dot: int) -> None:
    for index in range(first_dot, parser.dot_count):
        dot = parser.dots[index]
        nodes = parser.scorer.grammars[dot.grammar].table.nodes
        if nodes[dot.node].first_rule < nodes[dot.node + 1].first_rule:
            side = grammar_side(parser.options, parser.scorer, dot.grammar, dot.node)
            _add_cube(parser, cell, side, dot.first_gap, dot.second_gap)


@kernel
def _fill_x_cell(parser: ChartParser, batch: Batch, cell: Record, first_dot: int) -> None:
    scorer = parser.scorer
    word, length = parser.first_word + cell.start, cell.end - cell.start
    cell.bonus = span_bonus(scorer, batch, word, length)
    _complete_dots(parser, cell, first_dot)
    if length == 1 and (scorer.copy_any_word or cell.cube_count == 0):
        _add_cube(parser, cell, copy_side(parser.options, scorer, batch, word), NO_CELL, NO_CELL)


@kernel
def _parse_from(parser: ChartParser, batch: Batch, sentence: int, start: int) -> None:
    chart = parser.chart
    parser.dot_count = 0
    for grammar in range(len(parser.scorer.grammars)):
        root = root_of(parser.scorer, grammar, sentence)
        if root != NO_NODE:
            _add_dot(parser, grammar, root, start, NO_CELL, NO_CELL)
    root_count = parser.dot_count
    for end in range(start + 1, min(start + chart.width, chart.length) + 1):
        first_dot, index = parser.dot_count, x_cell(chart, start, end)
        _advance_dots(parser, start, end, batch.sources.words[parser.first_word + end - 1])
        _fill_x_cell(parser, batch, _open_cell(chart, index, start, end), first_dot)
        _close_cell(chart, index)
        for dot in range(root_count):  # only now can the span itself be an opening gap
            if parser.dots[dot].gap_node != NO_NODE:
                _cross_gap(parser, parser.dots[dot], end)


@kernel
def _glue(parser: ChartParser) -> None:
    chart = parser.chart
    _open_cell(chart, s_cell(chart, 0), 0, 0).inside = 0.0
    for end in range(1, chart.length + 1):
        cell = _open_cell(chart, s_cell(chart, end), 0, end)
        for middle in range(max(0, end - chart.width), end):
            block = x_cell(chart, middle, end)
            if chart.cells[block].cube_count > 0:
                side = _LATER_GLUE if middle > 0 else FIRST_GLUE
                _add_cube(parser, cell, side, s_cell(chart, middle), block)
        _close_cell(chart, s_cell(chart, end))
    goal = _open_cell(chart, goal_cell(chart), 0, chart.length)
    _add_cube(parser, goal, FINISH, s_cell(chart, chart.length), NO_CELL)
    _close_cell(chart, goal_cell(chart))


@kernel
def parse(parser: ChartParser, batch: Batch, sentence: int) -> bool:
    """Fill the chart with cubes. False if there is no room."""
    chart = parser.chart
    parser.first_word = batch.sources.starts[sentence]
    chart.length = batch.sources.starts[sentence + 1] - parser.first_word
    chart.width = min(chart.length, parser.scorer.max_span)
    chart.cell_count = chart.cube_count = 0
    if goal_cell(chart) >= len(chart.cells):
        return False
    add_glue_sides(parser)
    for start in range(chart.length - 1, -1, -1):
        _parse_from(parser, batch, sentence, start)
    _glue(parser)
    return not parser.full
