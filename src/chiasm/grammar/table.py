"""A grammar as flat arrays: a trie of source sides, each with its run of rules.

A symbol is a word id or a gap. On the source side every gap is `GAP`. On the target side the k-th
source gap, counting from 1, is `-k`. Sides may have any length, and a rule has at most two gaps.

Trie nodes are numbered breadth first from `ROOT`, so a node's children are consecutive and sorted
by symbol, and rules are in the order of their nodes. A last, empty node closes both ranges.

A *packed* table is about a third of the size. Its integers take only the bits that they need, its
counts are rounded to 11 binary digits, and a rule has one byte for each feature, which chooses one
of that feature's `LEVELS` values.
"""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Bytes, Float32s, Int32s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import PackedInts
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Links, Sentences
from chiasm.text.packed_corpus import PackedSentences

GAP = -1
MAX_GAPS = 2
ROOT = 0
NO_NODE = -1
NO_EXAMPLE = -1
LEVELS = 256
LONGEST_PACKED_SIDE = 256
_DROPPED_COUNT_BITS = 13

NODE = record(symbol=np.int32, first_child=np.int32, first_rule=np.int32)
RULE = record(
    target=np.int32,  # a row of `targets`
    links=np.int32,  # a row of `links`
    count=np.float32,  # how often the rule was extracted, before any smoothing
    example=np.int32,  # a training pair that it came from, or NO_EXAMPLE
)
_FIELDS = ("target", "links", "count", "example")


class RuleColumns(Struct):
    """The fields of `RULE`, each as a column."""

    target: PackedInts
    links: PackedInts
    count: PackedInts  # a float's bits, without the last `count_shift`
    example: PackedInts
    count_shift: int

    @classmethod
    def of(cls, rules: Array) -> Self:
        columns = {name: PackedInts.plain(rules[name].view(np.int32)) for name in _FIELDS}
        return cls(**columns, count_shift=0)

    def packed(self) -> Self:
        columns = {name: getattr(self, name) for name in _FIELDS}
        half = 1 << (_DROPPED_COUNT_BITS - 1)
        rounded = (self["count"].view(np.int32) + half) >> _DROPPED_COUNT_BITS
        columns["count"] = PackedInts.plain(rounded)
        packed = {name: column.packed() for name, column in columns.items()}
        return type(self)(**packed, count_shift=_DROPPED_COUNT_BITS)

    def __len__(self) -> int:
        return self.target.size

    def __getitem__(self, field: str) -> Array:
        """Return one field of all rules."""
        return self._typed(field, getattr(self, field).unpacked())

    def take(self, rows: Array) -> Array:
        """Return some rules as records."""
        rules = np.empty(len(rows), RULE)
        for field in _FIELDS:
            rules[field] = self._typed(field, getattr(self, field).take(rows))
        return rules

    def _typed(self, field: str, values: Int32s) -> Array:
        return (values << self.count_shift).view(np.float32) if field == "count" else values


class RuleTable(Struct):
    nodes: Annotated[Array, NODE]
    rules: RuleColumns
    targets: PackedSentences  # which rules may share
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

    def targets_of(self, rules: Array) -> Sentences:
        return self.targets.select(self.rules.target.take(rules))


NO_RULES = RuleTable(
    nodes=np.array([(0, 1, 0), (0, 1, 0)], NODE),
    rules=RuleColumns.of(np.empty(0, RULE)),
    targets=PackedSentences.plain(Sentences.from_lists([])),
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
