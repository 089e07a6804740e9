"""The hypergraph that a search leaves behind (Huang and Chiang 2005).

A node is a set of partial translations that no later step can tell apart, and an edge is one way
to build it. An edge's tails always have lower ids than its node. Its words are its rule's target
side with the tails in the gaps; if the rule has no gaps, the tails come first.
"""

from typing import Annotated, NamedTuple

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record, starts_of
from chiasm.kernels.hashing import table_size
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

NONE = -1

NODE = record(
    score=np.float64,  # of its best derivation
    edge=np.int32,  # the best edge, which heads the list of all
)
EDGE = record(
    score=np.float64,  # of its best derivation
    first_tail=np.int32,
    second_tail=np.int32,
    rule=np.int32,
    grammar=np.int32,
    start=np.int32,  # the source words that the rule covers
    end=np.int32,
    next=np.int32,
)


class SearchForest(Struct):
    nodes: Annotated[Array, NODE]
    edges: Annotated[Array, EDGE]
    states: Int64s  # a row of `state_width` per node; each stateful feature owns a part of it
    state_width: int
    slots: Int32s  # the nodes of the group being built, by the hash of their state
    node_count: int = 0
    edge_count: int = 0
    keep_losers: int = 0  # keep every edge, as k-best lists need, and not just each node's best

    @classmethod
    def create(
        cls, nodes: int, edges: int, group_capacity: int, state_width: int
    ) -> "SearchForest":
        return cls(
            nodes=np.empty(nodes, NODE),
            edges=np.empty(edges, EDGE),
            states=np.empty(nodes * state_width, np.int64),
            state_width=state_width,
            slots=np.empty(table_size(2 * group_capacity), np.int32),
        )


@kernel
def clear(forest: SearchForest) -> None:
    forest.node_count = forest.edge_count = 0
    for slot in range(len(forest.slots)):
        forest.slots[slot] = NONE


@kernel(inline=True)
def state_of(forest: SearchForest, node: int) -> Int64s:
    return forest.states[node * forest.state_width : (node + 1) * forest.state_width]


@kernel(inline=True)
def has_room(forest: SearchForest, group: int) -> bool:
    """Whether one more edge and node fit, in the group of nodes that starts at `group`."""
    has_slot = 2 * (forest.node_count - group) < len(forest.slots)
    has_node = forest.node_count < len(forest.nodes)
    return has_slot and has_node and forest.edge_count < len(forest.edges)


@kernel(inline=True)
def new_edge(forest: SearchForest) -> Record:
    """The edge to fill in before `recombine`."""
    return forest.edges[forest.edge_count]


@kernel(inline=True)
def _same(first: Int64s, second: Int64s) -> bool:
    differences = 0
    for place in range(len(first)):
        differences |= first[place] ^ second[place]
    return differences == 0


@kernel(inline=True)
def _find_slot(forest: SearchForest, group: int, state: Int64s) -> int:
    """Slots that hold nodes of earlier groups count as empty."""
    key = 0
    for place in range(len(state)):
        key = (key + state[place]) * 0x2545F4914F6CDD1D
    slots = forest.slots
    slot = (key >> 36) & (len(slots) - 1)
    while slots[slot] >= group and not _same(state, state_of(forest, slots[slot])):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel(inline=True)
def _add_node(forest: SearchForest, state: Int64s) -> None:
    node, stored = forest.nodes[forest.node_count], state_of(forest, forest.node_count)
    for place in range(len(state)):
        stored[place] = state[place]
    node.score, node.edge = new_edge(forest).score, forest.edge_count
    new_edge(forest).next = NONE
    forest.node_count += 1
    forest.edge_count += 1


@kernel(inline=True)
def _add_rival(forest: SearchForest, node: Record) -> None:
    edge, best = new_edge(forest), forest.edges[node.edge]
    if edge.score > node.score:
        edge.next = node.edge if forest.keep_losers else NONE
        node.score, node.edge = edge.score, forest.edge_count
        forest.edge_count += 1
    elif forest.keep_losers:
        edge.next, best.next = best.next, forest.edge_count
        forest.edge_count += 1


@kernel
def recombine(forest: SearchForest, group: int, state: Int64s) -> None:
    """Attach the new edge to the group's node with this state, which is made if it is missing."""
    slot = _find_slot(forest, group, state)
    if forest.slots[slot] >= group:
        _add_rival(forest, forest.nodes[forest.slots[slot]])
    else:
        forest.slots[slot] = forest.node_count
        _add_node(forest, state)


class KeptForest(NamedTuple):
    """The nodes that the goal depends on, numbered anew. Node `n` has `starts[n]:starts[n + 1]`."""

    edges: Array  # each node's, the best first
    starts: Int64s


@kernel
def _find_heads(forest: SearchForest, is_needed: Int32s, heads: Int32s) -> None:
    for node in range(forest.node_count - 1, -1, -1):
        edge = forest.nodes[node].edge if is_needed[node] else NONE
        while edge != NONE:
            heads[edge] = node
            for tail in (forest.edges[edge].first_tail, forest.edges[edge].second_tail):
                if tail != NONE:
                    is_needed[tail] = True
            edge = forest.edges[edge].next


def keep(forest: SearchForest) -> KeptForest:
    """Copy a forest out of its decoder's buffers."""
    is_needed = np.zeros(forest.node_count, np.int32)
    is_needed[-1], heads = True, np.full(forest.edge_count, NONE, np.int32)
    _find_heads(forest, is_needed, heads)
    rows = np.flatnonzero(heads != NONE)
    rows = rows[np.lexsort((-forest.edges["score"][rows], heads[rows]))]
    edges, numbers = forest.edges[rows], np.append(np.cumsum(is_needed) - 1, NONE)
    for tail in ("first_tail", "second_tail"):
        edges[tail] = numbers[edges[tail]]
    return KeptForest(edges, starts_of(np.bincount(numbers[heads[rows]])))
