"""Dropping the part of a long sentence's forest that no translation can use any more.

Cells are filled from left to right, and a rule spans at most `Chart.width` words. So a node further
back is of use only if an item of a recent cell depends on it, and most are not. The rest move
together in their order, so ties are broken as before and no result changes.
"""

from chiasm.kernels.arrays import Int32s, Record
from chiasm.kernels.kernel import kernel
from chiasm.search.chart.chart import Chart
from chiasm.search.forest import NONE, SearchForest, clear, state_of


@kernel(inline=True)
def is_fuller_than(forest: SearchForest, share: float) -> bool:
    has_many_nodes = forest.node_count > share * len(forest.nodes)
    return has_many_nodes or forest.edge_count > share * len(forest.edges)


@kernel
def _mark(forest: SearchForest, nodes: Int32s, edges: Int32s) -> None:
    """Mark all that the marked nodes depend on."""
    for node in range(forest.node_count - 1, -1, -1):
        edge = forest.nodes[node].edge if nodes[node] else NONE
        while edge != NONE:
            edges[edge] = 1
            for tail in (forest.edges[edge].first_tail, forest.edges[edge].second_tail):
                if tail != NONE:
                    nodes[tail] = 1
            edge = forest.edges[edge].next


@kernel
def _count_before(marks: Int32s) -> None:
    """Replace each mark by the number of marks before it."""
    total = 0
    for place in range(len(marks)):
        marks[place], total = total, total + marks[place]


@kernel(inline=True)
def _renumbered(numbers: Int32s, old: int) -> int:
    return NONE if old == NONE else numbers[old]


@kernel
def _move(forest: SearchForest, nodes: Int32s, edges: Int32s) -> None:
    for old in range(forest.node_count):
        if nodes[old] < nodes[old + 1]:
            node, state = forest.nodes[nodes[old]], state_of(forest, nodes[old])
            node.score, node.edge = forest.nodes[old].score, edges[forest.nodes[old].edge]
            for place in range(len(state)):
                state[place] = state_of(forest, old)[place]
    for old in range(forest.edge_count):
        if edges[old] < edges[old + 1]:
            forest.edges[edges[old]] = forest.edges[old]
            edge = forest.edges[edges[old]]
            edge.first_tail = _renumbered(nodes, edge.first_tail)
            edge.second_tail = _renumbered(nodes, edge.second_tail)
            edge.next = _renumbered(edges, edge.next)
    node_count, edge_count = nodes[forest.node_count], edges[forest.edge_count]
    clear(forest)
    forest.node_count, forest.edge_count = node_count, edge_count


@kernel
def _move_items(chart: Chart, cell: Record, nodes: Int32s, items: Int32s) -> None:
    for rank in range(cell.item_count):
        items[nodes[cell.first_item] + rank] = nodes[chart.items[cell.first_item + rank]]
    cell.first_item = nodes[cell.first_item] if cell.item_count else 0


@kernel
def sweep(chart: Chart, forest: SearchForest, end: int, numbers: Int32s) -> None:
    """Call it when the cells up to `end` are filled. `numbers` has room for all nodes and edges."""
    for place in range(forest.node_count + forest.edge_count + 2):
        numbers[place] = 0
    nodes = numbers[: forest.node_count + 1]
    edges = numbers[len(nodes) :][: forest.edge_count + 1]
    for place in range(chart.cell_count):
        cell = chart.cells[chart.order[place]]
        if cell.end < end - chart.width:
            cell.item_count = 0
        for rank in range(cell.item_count):
            nodes[chart.items[cell.first_item + rank]] = 1
    _mark(forest, nodes, edges)
    _count_before(nodes)
    _count_before(edges)
    _move(forest, nodes, edges)
    items = edges  # not in place, since two cells of a constrained search may share their items
    for place in range(chart.cell_count):
        _move_items(chart, chart.cells[chart.order[place]], nodes, items)
    for place in range(forest.node_count):
        chart.items[place] = items[place]
