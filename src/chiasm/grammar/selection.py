"""Sums over the sides of a table's rules, and tables of only some of them."""

import numpy as np

from chiasm.grammar.table import ROOT, RuleColumns, RuleTable
from chiasm.kernels.arrays import Bools, Int32s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.text.corpus import Sentences


@kernel
def _sum_down(table: RuleTable, values: Int64s, sums: Int64s) -> None:
    for node in range(ROOT, len(sums)):
        for child in range(table.nodes[node].first_child, table.nodes[node + 1].first_child):
            symbol = table.nodes[child].symbol
            sums[child] = sums[node] + (values[symbol] if symbol >= 0 else 0)


def nodes_of_rules(table: RuleTable) -> Int32s:
    sizes = np.diff(table.nodes["first_rule"])
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def source_sums(table: RuleTable, values: Int64s) -> Int64s:
    """Return for each rule the sum of its source words' values."""
    sums = np.zeros(len(table.nodes) - 1, np.int64)
    _sum_down(table, values, sums)
    return np.repeat(sums, np.diff(table.nodes["first_rule"]))


@kernel
def _sum_along(sides: Sentences, values: Int64s, sums: Int64s) -> None:
    for side in range(len(sums)):
        for place in range(sides.starts[side], sides.starts[side + 1]):
            if sides.words[place] >= 0:
                sums[side] += values[sides.words[place]]


def target_sums(table: RuleTable, values: Int64s) -> Int64s:
    """Return for each rule the sum of its target words' values."""
    sums = np.zeros(len(table.targets), np.int64)
    _sum_along(table.targets.unpacked(), values, sums)
    return sums[table.rules["target"]]


def select_rules(table: RuleTable, kept: Bools) -> RuleTable:
    """Return the table with only these rules. Its trie and its stores of sides stay whole."""
    nodes = np.array(table.nodes)
    nodes["first_rule"] = starts_of(kept)[table.nodes["first_rule"]]
    rules = RuleColumns.of(table.rules.take(np.flatnonzero(kept)))
    if len(table.codes):
        codes = table.codes.reshape(len(kept), -1)[kept].ravel()
        return table.replace(nodes=nodes, rules=rules.packed(), codes=codes)
    return table.replace(nodes=nodes, rules=rules, features=table.feature_rows(kept).ravel())
