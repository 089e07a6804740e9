"""Intersecting a parsed chart with a lattice (Bar-Hillel, Perles and Shamir 1961; Dyer 2010).

A *constrained cell* is a cell of the parse whose words lead from one state to another. It joins
the chart, and cube pruning fills it like any other. From `FREE`, a cell is the parse's own.

- A cell that ends inside the lattice has only its best cube, since its words are dictated. The
  choice is exact, and leaves the language models aside: they score all the rivals alike.
- A cell that ends in `FREE` has a cube for each way in which a rule gets there.

Work goes from the top down, so only the states that a cell can start in are tried. A *task* is a
cell of the parse and such a state. One that needs the cells of others is put off until after them.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, clear_keys, find_key, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import COPY, target_side
from chiasm.search.chart.chart import CUBE, NO_CELL, Chart, goal_cell, placement, s_cell
from chiasm.search.chart.cube_pruning import (
    CubePruner,
    add_start_item,
    fill_cell,
    fill_x_cell,
    make_room,
)
from chiasm.search.chart.outside import compute_regrets, cube_regret
from chiasm.search.chart.parse import FINISH, FIRST_GLUE
from chiasm.search.constrained.fitting_rules import (
    SILENT,
    FittingRules,
    first_fit,
    list_fits,
    lone_side,
    must_stop,
    symbols_of,
)
from chiasm.search.constrained.lattice import DEAD, FREE, NOTHING_GIVEN, follow
from chiasm.search.forest import NONE
from chiasm.search.ranked_rules import NO_ROOM, add_lone_option, link_score

_LABEL = record(end_state=np.int32, is_glue=np.bool_)
_RUN = record(first=np.int32, end=np.int32)


class Intersection(Struct):
    rules: FittingRules
    pruner: CubePruner
    chart: Chart
    labels: Annotated[Array, _LABEL]  # by cell
    done: KeyTable  # numbers the tasks
    results: Annotated[Array, _RUN]  # their cells
    waiting: Int64s  # a stack of tasks
    #: The current task's best cube for each state, and the states that have one.
    winners: Annotated[Array, CUBE]
    reached: Int32s
    reached_count: int = 0
    best_free: float = 0.0  # the best of its cubes that end in `FREE`
    waiting_count: int = 0
    is_put_off: int = 0
    next_cell: int = 0

    @classmethod
    def create(cls, rules: FittingRules, pruner: CubePruner) -> "Intersection":
        tasks = len(rules.fits) // 2
        return cls(
            rules=rules,
            pruner=pruner,
            chart=pruner.chart,
            labels=np.empty(len(pruner.chart.cells), _LABEL),
            done=KeyTable.with_capacity(tasks),
            results=np.empty(tasks, _RUN),
            waiting=np.empty(tasks, np.int64),
            winners=np.empty(0, CUBE),
            reached=np.empty(0, np.int32),
        )

    def start(self) -> None:
        """Call this after `rules.start`."""
        self.winners = np.empty(self.rules.lattice.state_count, CUBE)
        self.winners["side"] = NONE
        self.reached = np.empty(len(self.winners), np.int32)


@kernel
def _cells_from(work: Intersection, cell: int, state: int) -> tuple[int, int]:
    """Return the run of a task's cells. If it is not done, put the current task off."""
    if state == FREE:
        return cell, cell + 1
    task = find_key(work.done, pair_key(cell, state))
    if task != ABSENT:
        return work.results[task].first, work.results[task].end
    work.is_put_off = True
    if work.waiting_count == len(work.waiting):
        work.rules.full = True
    else:
        work.waiting[work.waiting_count] = pair_key(cell, state)
        work.waiting_count += 1
    return 0, 0


@kernel
def _add_cube(work: Intersection, inside: float, side: int, first: int, second: int) -> None:
    chart = work.chart
    if chart.cube_count == len(chart.cubes):
        work.rules.full = True
        return
    cube = chart.cubes[chart.cube_count]
    cube.inside, cube.side, cube.first_gap, cube.second_gap = inside, side, first, second
    chart.cube_count += 1


@kernel
def _add_cell(work: Intersection, like: int, end_state: int, first_cube: int) -> None:
    """Make a cell of the cubes from `first_cube` on, with the span of the cell `like`."""
    chart, index = work.chart, work.next_cell
    if index == len(chart.cells):
        work.rules.full = True
        return
    cell, model = chart.cells[index], chart.cells[like]
    cell.start, cell.end, cell.bonus, cell.inside = model.start, model.end, model.bonus, -np.inf
    cell.first_cube, cell.cube_count = first_cube, chart.cube_count - first_cube
    cell.first_item = cell.item_count = 0
    for cube in range(first_cube, chart.cube_count):
        cell.inside = max(cell.inside, chart.cubes[cube].inside)
    work.labels[index].end_state, work.labels[index].is_glue = end_state, like >= s_cell(chart, 0)
    chart.order[chart.cell_count] = index
    chart.cell_count, work.next_cell = chart.cell_count + 1, index + 1


@kernel(inline=True)
def _link_score(work: Intersection, cell: Record, cube: Record, fit: Record) -> float:
    rules = work.rules
    if fit.grammar != 0 or len(rules.scorer.link_columns) == 0 or lone_side(rules, fit) == NO_ROOM:
        return 0.0
    place = placement(work.chart, cell, cube, work.pruner.first_word)
    option = rules.options.sides[fit.lone_side].first
    return link_score(rules.options, rules.scorer, rules.batch, option, place)


@kernel
def _offer(
    work: Intersection,
    cell: Record,
    cube: Record,
    index: int,
    end_state: int,
    free_words: int,
    first: int,
    second: int,
) -> None:
    """Take a fit with these cells in its gaps. For now, a cube names the fit as its side."""
    if work.is_put_off or end_state == DEAD:
        return
    fit, cells = work.rules.fits[index], work.chart.cells
    inside = fit.own + free_words * fit.per_word + cell.bonus
    for gap in (first, second):
        if gap != NO_CELL:
            inside += cells[gap].inside
    if end_state == FREE:
        if inside >= work.best_free - work.pruner.limits.max_regret:
            work.best_free = max(work.best_free, inside)
            _add_cube(work, inside, index, first, second)
        return
    inside += _link_score(work, cell, cube, fit)
    winner = work.winners[end_state]
    if winner.side == NONE:
        work.reached[work.reached_count] = end_state
        work.reached_count += 1
    if winner.side == NONE or inside > winner.inside:
        winner.inside, winner.side = inside, index
        winner.first_gap, winner.second_gap = first, second


@kernel
def _try_fit(work: Intersection, cell: Record, cube: Record, index: int, state: int) -> None:
    """Read a fit's target side from `state`, through every cell that can fill each gap."""
    rules, lattice, labels = work.rules, work.rules.lattice, work.labels
    target = symbols_of(rules, rules.fits[index])
    rules.tries_left -= 1
    state, gap, opening = follow(lattice, state, target, 0)
    if gap == len(target):
        _offer(work, cell, cube, index, state, opening, NO_CELL, NO_CELL)
        return
    is_swapped = target[gap] == -2
    outer_gap = cube.second_gap if is_swapped else cube.first_gap
    inner_gap = cube.first_gap if is_swapped else cube.second_gap
    first_outer, end_outer = _cells_from(work, outer_gap, state)
    rules.tries_left -= end_outer - first_outer
    for outer in range(first_outer, end_outer):
        state, next_gap, middle = follow(lattice, labels[outer].end_state, target, gap + 1)
        if state == DEAD or next_gap == len(target):
            _offer(work, cell, cube, index, state, opening + middle, outer, NO_CELL)
            continue
        first_inner, end_inner = _cells_from(work, inner_gap, state)
        rules.tries_left -= end_inner - first_inner
        for inner in range(first_inner, first_inner if work.is_put_off else end_inner):
            state, _, closing = follow(lattice, labels[inner].end_state, target, next_gap + 1)
            first, second = (inner, outer) if is_swapped else (outer, inner)
            _offer(work, cell, cube, index, state, opening + middle + closing, first, second)


@kernel
def _try_cube(work: Intersection, cell: Record, cube: Record, state: int) -> None:
    rules = work.rules
    list_fits(rules, cube.side)
    rules.tries_left -= 1
    for lead in (state, -1, -2, SILENT):
        index = NONE if must_stop(rules) else first_fit(rules, cube.side, lead)
        if index != NONE and (lead == -1 or lead == -2):
            first, end = _cells_from(work, cube.first_gap if lead == -1 else cube.second_gap, state)
            index = NONE if first == end else index
        while index != NONE:
            _try_fit(work, cell, cube, index, state)
            index = rules.fits[index].next


@kernel
def _record(work: Intersection, cell: int, state: int, first_cell: int, end_cell: int) -> None:
    task = add_key(work.done, pair_key(cell, state))
    if task == ABSENT:
        work.rules.full = True
    else:
        work.results[task].first, work.results[task].end = first_cell, end_cell


@kernel
def _attempt(work: Intersection, index: int, state: int) -> None:
    """Make the cells of a task, or else put it off."""
    chart, cell = work.chart, work.chart.cells[index]
    first_cube, first_cell = chart.cube_count, work.next_cell
    work.is_put_off, work.reached_count, work.best_free = False, 0, -np.inf
    for cube in range(cell.first_cube, cell.first_cube + cell.cube_count):
        _try_cube(work, cell, chart.cubes[cube], state)
    if work.is_put_off:
        chart.cube_count = first_cube
    elif chart.cube_count > first_cube:
        _add_cell(work, index, FREE, first_cube)
    for place in range(work.reached_count):
        winner, first_cube = work.winners[work.reached[place]], chart.cube_count
        if not work.is_put_off:
            _add_cube(work, winner.inside, winner.side, winner.first_gap, winner.second_gap)
            _add_cell(work, index, work.reached[place], first_cube)
        winner.side = NONE
    if not work.is_put_off:
        _record(work, index, state, first_cell, work.next_cell)


@kernel
def _solve(work: Intersection, cell: int) -> tuple[int, int]:
    """Do the task of an S cell, and all that it needs. Return the run of its cells."""
    _cells_from(work, cell, 0)
    while work.waiting_count > 0 and not must_stop(work.rules):
        key = work.waiting[work.waiting_count - 1]
        if find_key(work.done, key) == ABSENT:
            _attempt(work, key >> 32, key & 0xFFFFFFFF)
        else:
            work.waiting_count -= 1
    return _cells_from(work, cell, 0)


@kernel
def _open(work: Intersection) -> None:
    """Settle the task of the empty S cell, which takes any given words."""
    chart, rules, lattice = work.chart, work.rules, work.rules.lattice
    start = s_cell(chart, 0)
    if lattice.given != NOTHING_GIVEN:
        words = target_side(rules.scorer, rules.batch, COPY, lattice.given)
        side = add_lone_option(rules.options, rules.scorer, COPY, lattice.given, words, 0.0)
        rules.full |= side == NO_ROOM
        _add_cube(work, 0.0, side, NO_CELL, NO_CELL)
        _add_cell(work, start, lattice.first, chart.cube_count - 1)
        _add_cube(work, 0.0, FIRST_GLUE, start, work.next_cell - 1)
        _add_cell(work, start, lattice.first, chart.cube_count - 1)
    opening = start if lattice.given == NOTHING_GIVEN else work.next_cell - 1
    work.labels[opening].end_state = lattice.first
    _record(work, start, 0, opening, opening + 1)


@kernel
def _close(work: Intersection, first: int, end: int) -> None:
    """Give the goal the accepted ones of these S cells, in place of the parse's."""
    chart, goal = work.chart, work.chart.cells[goal_cell(work.chart)]
    goal.first_cube, goal.inside = chart.cube_count, -np.inf
    for index in range(first, end):
        state = work.labels[index].end_state
        if state == FREE or state == work.rules.lattice.stop:
            _add_cube(work, chart.cells[index].inside, FINISH, index, NO_CELL)
            goal.inside = max(goal.inside, chart.cells[index].inside)
    goal.cube_count = chart.cube_count - goal.first_cube
    chart.order[chart.cell_count] = goal_cell(chart)
    chart.cell_count += 1


@kernel
def _name_sides(work: Intersection, first_cell: int) -> None:
    """Put a side in place of the fit of each cube that cube pruning will look at."""
    chart, rules = work.chart, work.rules
    for index in range(first_cell, work.next_cell):
        cell = chart.cells[index]
        for place in range(cell.first_cube, cell.first_cube + cell.cube_count):
            cube = chart.cubes[place]
            if cell.regret < np.inf and cube_regret(cell, cube) <= work.pruner.limits.max_regret:
                cube.side = lone_side(rules, rules.fits[cube.side])


@kernel
def intersect(work: Intersection) -> bool:
    """Add the constrained cells to a parsed chart. Return whether any derivation is accepted."""
    chart = work.chart
    clear_keys(work.done)
    work.waiting_count, work.next_cell = 0, goal_cell(chart) + 1
    chart.cell_count -= 1  # the goal must come last
    for index in range(work.next_cell):
        work.labels[index].end_state = FREE
    _open(work)
    first_cell, (first, end) = work.next_cell, _solve(work, s_cell(chart, 0))
    for length in range(1, chart.length + 1):
        first, end = _solve(work, s_cell(chart, length))
    _close(work, first, end)
    if must_stop(work.rules) or chart.cells[goal_cell(chart)].cube_count == 0:
        return False
    compute_regrets(chart)
    _name_sides(work, first_cell)
    return not work.rules.full


@kernel
def _fill_constrained_cell(work: Intersection, index: int) -> None:
    chart, pruner, label = work.chart, work.pruner, work.labels[index]
    cell = chart.cells[index]
    fill_cell(pruner, cell, pruner.limits.s if label.is_glue else pruner.limits.x, False)
    if label.is_glue and label.end_state == FREE and cell.end > 0:
        glued = chart.cells[s_cell(chart, cell.end)]  # trimming looks there for what comes before
        glued.first_item, glued.item_count = cell.first_item, cell.item_count


@kernel
def fill_intersection(work: Intersection) -> bool:
    """Build the forest, from left to right. False if out of room."""
    chart, pruner = work.chart, work.pruner
    add_start_item(pruner)
    index = goal_cell(chart) + 1
    for end in range(chart.length + 1):
        for start in range(end - 1, max(0, end - chart.width) - 1, -1):
            fill_x_cell(pruner, start, end)
        while index < work.next_cell and chart.cells[index].end <= end:
            _fill_constrained_cell(work, index)
            index += 1
        if not make_room(pruner, end):
            return False
    fill_cell(pruner, chart.cells[goal_cell(chart)], pruner.limits.s, True)
    return not pruner.full
