"""Which cells are worth searching: max-marginals of the parse (Charniak and Johnson 2005).

The parse estimates each cube's score without the n-grams that cross rule boundaries. A cube's
*regret* is how far the best such estimate of a whole translation that uses it falls below the best
of all. Only the crossing n-grams can make that up, so search spends less where regret is high.
"""

import numpy as np

from chiasm.kernels.arrays import Record
from chiasm.kernels.kernel import kernel
from chiasm.search.chart.chart import NO_CELL, Chart, goal_cell, s_cell


@kernel(inline=True)
def cube_regret(cell: Record, cube: Record) -> float:
    return cell.regret + (cell.inside - cube.inside)


@kernel
def compute_regrets(chart: Chart) -> None:
    for place in range(chart.cell_count):
        chart.cells[chart.order[place]].regret = np.inf
    chart.cells[s_cell(chart, 0)].regret = chart.cells[goal_cell(chart)].regret = 0.0
    for place in range(chart.cell_count - 1, -1, -1):
        cell = chart.cells[chart.order[place]]
        for index in range(cell.first_cube, cell.first_cube + cell.cube_count):
            cube = chart.cubes[index]
            for gap in (cube.first_gap, cube.second_gap):
                if gap != NO_CELL:
                    chart.cells[gap].regret = min(chart.cells[gap].regret, cube_regret(cell, cube))
