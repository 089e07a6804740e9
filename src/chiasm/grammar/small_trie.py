"""The trie of a few thousand source sides, such as those offered for a batch of sentences.

`build_trie` sorts a level at a time, which suits a grammar, but costs too much for each of the many
levels of a small trie. Here the edges are numbered as they come, sorted once, and then walked.
"""

import numpy as np

from chiasm.grammar.table import GAP, NODE, ROOT
from chiasm.kernels.arrays import Array, Int32s, Int64s, starts_of
from chiasm.kernels.hashing import KeyTable, add_key, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.text.corpus import Sentences


@kernel
def _add_edges(edges: KeyTable, firsts: Int64s, sides: Sentences, ends: Int64s) -> None:
    """An edge's key is its parent and its symbol. Edge `i` leads to the draft node `i + 1`."""
    for side in range(len(ends)):
        node = 1 + add_key(edges, pair_key(ROOT, firsts[side] - GAP))
        for place in range(sides.starts[side], sides.starts[side + 1]):
            node = 1 + add_key(edges, pair_key(node, sides.words[place] - GAP))
        ends[side] = node


@kernel
def _walk(keys: Int64s, order: Int64s, starts: Int64s, drafts: Int32s, nodes: Array) -> None:
    """List the draft nodes breadth first. `order` has the edges by key, in runs by parent."""
    size = 1
    for node in range(len(drafts)):
        nodes[node].first_child = size
        for place in range(starts[drafts[node]], starts[drafts[node] + 1]):
            drafts[size] = order[place] + 1
            nodes[size].symbol = (keys[order[place]] & 0xFFFFFFFF) + GAP
            size += 1
    nodes[size].first_child = size


def build_small_trie(firsts: Int64s, sides: Sentences) -> tuple[Array, Int32s]:
    """Return what `build_trie` would for one rule a side, with one of `firsts` before each."""
    edges = KeyTable.with_capacity(len(firsts) + len(sides.words))
    ends = np.empty(len(firsts), np.int64)
    _add_edges(edges, firsts, sides, ends)
    keys, size = edges.keys[: edges.size], edges.size + 1
    nodes, drafts = np.zeros(size + 1, NODE), np.zeros(size, np.int32)
    _walk(keys, keys.argsort(), starts_of(np.bincount(keys >> 32, minlength=size)), drafts, nodes)
    numbers = np.empty(size, np.int32)
    numbers[drafts] = np.arange(size)
    node_of = numbers[ends]
    nodes["first_rule"] = starts_of(np.bincount(node_of, minlength=size))
    return nodes, node_of
