"""The chart of one sentence.

X cells cover spans of at most `width` words. S cells cover the sentence's first 0, 1, … words, and
begin with the sentence-start marker. The goal cell adds the end marker.

A *cube* is one source side matched to one span: its ranked options, times the items of the cell in
each gap. Glue is a cube too. Cells are listed in `order`, every cell after those in its gaps.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.link_features import Placement

NO_CELL = -1

CELL = record(
    inside=np.float64,  # the best estimate of its score, ignoring n-grams that cross rules
    bonus=np.float64,  # the weighted span features, which every rule applied here gets
    regret=np.float64,  # how far the best estimate that uses the cell is below the best of all
    start=np.int32,
    end=np.int32,
    first_cube=np.int32,
    cube_count=np.int32,
    first_item=np.int32,  # in `items`
    item_count=np.int32,
)
CUBE = record(
    inside=np.float64,
    side=np.int32,  # in `Options`
    first_gap=np.int32,  # cells, in source order
    second_gap=np.int32,
)


class Chart(Struct):
    cells: Annotated[Array, CELL]
    order: Int32s
    cubes: Annotated[Array, CUBE]
    items: Int32s  # each cell's forest nodes, best first
    length: int = 0  # of the sentence
    width: int = 0
    cell_count: int = 0  # in `order`, which leaves out empty cells
    cube_count: int = 0

    @classmethod
    def create(cls, capacity: int, nodes: int) -> "Chart":
        return cls(
            cells=np.empty(capacity // 4, CELL),
            order=np.empty(capacity // 4, np.int32),
            cubes=np.empty(capacity, CUBE),
            items=np.empty(nodes, np.int32),
        )

    def used(self) -> int:
        """Return the capacity that the last sentence used, or asked for."""
        cells = (self.length + 1) * (self.width + 1) + self.cell_count  # with constrained ones
        return max(self.cube_count, 4 * cells)


@kernel(inline=True)
def x_cell(chart: Chart, start: int, end: int) -> int:
    return start * chart.width + end - start - 1


@kernel(inline=True)
def s_cell(chart: Chart, end: int) -> int:
    return chart.length * chart.width + end


@kernel(inline=True)
def goal_cell(chart: Chart) -> int:
    return s_cell(chart, chart.length + 1)


@kernel(inline=True)
def items_of(chart: Chart, index: int) -> Int32s:
    cell = chart.cells[index]
    return chart.items[cell.first_item : cell.first_item + cell.item_count]


@kernel(inline=True)
def _gap_span(chart: Chart, cell: Record, gap: int, first_word: int) -> tuple[int, int]:
    if gap == NO_CELL:
        return first_word + cell.end, first_word + cell.end
    return first_word + chart.cells[gap].start, first_word + chart.cells[gap].end


@kernel(inline=True)
def placement(chart: Chart, cell: Record, cube: Record, first_word: int) -> Placement:
    """`first_word` is where the sentence starts in its batch."""
    first = _gap_span(chart, cell, cube.first_gap, first_word)
    second = _gap_span(chart, cell, cube.second_gap, first_word)
    start, end = first_word + cell.start, first_word + cell.end
    return Placement(start, first[0], first[1], second[0], second[1], end)
