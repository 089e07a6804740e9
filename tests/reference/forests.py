"""What a decoder's forest holds."""

from chiasm.search.forest import NONE


def count_derivations(forest):
    """Of the last node, which is the goal."""
    edges = forest.edges[: forest.edge_count][["first_tail", "second_tail", "next"]].tolist()
    counts = {NONE: 1}
    for node, edge in enumerate(forest.nodes["edge"][: forest.node_count].tolist()):
        counts[node] = 0
        while edge != NONE:
            first, second, edge = edges[edge]
            counts[node] += counts[first] * counts[second]
    return counts[forest.node_count - 1]
