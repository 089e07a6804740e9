"""A grammar as flat arrays: a trie of source sides, each with its run of rules.

A symbol is a word id or a gap. On the source side every gap is `GAP`. On the target side the k-th
source gap, counting from 1, is `-k`. Sides may have any length, and a rule has at most two gaps.

Trie nodes are numbered breadth first from `ROOT`, so a node's children are consecutive and sorted
by symbol, and rules are in the order of their nodes. A last, empty node closes both ranges.

A large table is *packed*: each feature has `LEVELS` values, and a rule has one byte to choose one.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Bytes, Float32s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Links, Sentences

GAP = -1
MAX_GAPS = 2
ROOT = 0
NO_NODE = -1
NO_EXAMPLE = -1
LEVELS = 256

NODE = record(symbol=np.int32, first_child=np.int32, first_rule=np.int32)
RULE = record(
    target=np.int32,  # a row of `targets`
    links=np.int32,  # a row of `links`
    count=np.float32,  # how often the rule was extracted, before any smoothing
    example=np.int32,  # a training pair that it came from, or NO_EXAMPLE
)


class RuleTable(Struct):
    nodes: Annotated[Array, NODE]
    rules: Annotated[Array, RULE]
    targets: Sentences  # target sides, which rules may share
    links: Links  # links between words only; positions count words and gaps alike
    #: Unweighted; logarithms are natural. By rule and feature or, if packed, by feature and level.
    features: Float32s
    feature_count: int
    codes: Bytes = np.empty(0, np.uint8)  # if packed: the levels, by rule and feature

    def feature_rows(self, rules: Array | slice = slice(None)) -> Array:
        """Return a row of values for each of these rules."""
        shape = len(self.rules), self.feature_count
        if len(self.codes) == 0:
            return self.features.reshape(shape)[rules]
        return self.features[LEVELS * np.arange(shape[1]) + self.codes.reshape(shape)[rules]]


NO_RULES = RuleTable(
    nodes=np.array([(0, 1, 0), (0, 1, 0)], NODE),
    rules=np.empty(0, RULE),
    targets=Sentences.from_lists([]),
    links=Links.from_lists([]),
    features=np.empty(0, np.float32),
    feature_count=0,
)


@kernel(inline=True)
def feature_of(table: RuleTable, rule: int, column: int) -> float:
    place = rule * table.feature_count + column
    return table.features[column * LEVELS + table.codes[place] if len(table.codes) else place]


@kernel
def child(table: RuleTable, node: int, symbol: int) -> int:
    """Return the node that extends `node` by `symbol`, or `NO_NODE`."""
    low, end = table.nodes[node].first_child, table.nodes[node + 1].first_child
    high = end
    while low < high:
        middle = (low + high) >> 1
        if table.nodes[middle].symbol < symbol:
            low = middle + 1
        else:
            high = middle
    return low if low < end and table.nodes[low].symbol == symbol else NO_NODE
