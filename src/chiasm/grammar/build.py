"""Converting between plain Python rules and a `RuleTable`, and building the table's trie."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from chiasm.grammar.grouping import sort_order
from chiasm.grammar.table import (
    NO_EXAMPLE,
    NO_NODE,
    NODE,
    ROOT,
    RULE,
    RuleColumns,
    RuleTable,
)
from chiasm.kernels.arrays import Array, Int32s, starts_of
from chiasm.text.corpus import Links, Sentences
from chiasm.text.packed_corpus import PackedSentences

Row = TypeVar("Row", bound=Hashable)

_RULES_PER_READ = 1024


class Rule(NamedTuple):
    """One rule as plain Python values. Symbols and links are as `table.py` describes them."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    features: Sequence[float]
    links: tuple[tuple[int, int], ...] = ()
    count: float = 0.0  # type: ignore[assignment]  # hides `tuple.count`
    example: int = NO_EXAMPLE


def build_trie(sides: Sentences, rule_counts: Array) -> tuple[Array, Int32s]:
    """Return the nodes for source sides that have these numbers of rules, and the node of each
    side.

    Sides may repeat. The caller puts the rules in the order of their nodes.
    """
    lengths = sides.lengths().astype(np.int32)
    node_of = np.full(len(sides), ROOT, np.int32)
    symbols, parents = [np.zeros(1, np.int32)], [np.full(1, NO_NODE, np.int32)]
    size, depth = 1, 0
    unfinished = np.flatnonzero(lengths).astype(np.int32)
    while len(unfinished):
        parent, symbol = node_of[unfinished], sides.words[sides.starts[unfinished] + depth]
        order = sort_order(parent, symbol)
        parent, symbol = parent[order], symbol[order]
        is_new = np.ones(len(order), np.bool_)
        is_new[1:] = (parent[1:] != parent[:-1]) | (symbol[1:] != symbol[:-1])
        node_of[unfinished[order]] = size - 1 + np.cumsum(is_new, dtype=np.int32)
        symbols.append(symbol[is_new])
        parents.append(parent[is_new])
        size, depth = size + len(parents[-1]), depth + 1
        unfinished = unfinished[lengths[unfinished] > depth]

    nodes = np.zeros(size + 1, NODE)
    nodes["symbol"][:-1] = np.concatenate(symbols)
    nodes["first_child"] = 1 + starts_of(np.bincount(np.concatenate(parents)[1:], minlength=size))
    nodes["first_rule"] = starts_of(np.bincount(node_of, rule_counts, size).astype(np.int64))
    return nodes, node_of


def _numbered(rows: Iterable[Row]) -> tuple[list[Row], Int32s]:
    """Return the distinct rows, and the place of each row among them."""
    numbers: dict[Row, int] = {}
    places = np.fromiter((numbers.setdefault(row, len(numbers)) for row in rows), np.int32)
    return list(numbers), places


def build_table(rules: Iterable[Rule], feature_count: int) -> RuleTable:
    """Build a table of all these rules, even repeated ones.

    Those of one source side keep their order.
    """
    given = list(rules)
    records = np.zeros(len(given), RULE)
    sources, source_places = _numbered(rule.source for rule in given)
    targets, records["target"] = _numbered(rule.target for rule in given)
    links, records["links"] = _numbered(rule.links for rule in given)
    records["count"] = [rule.count for rule in given]
    records["example"] = [rule.example for rule in given]
    features = np.array([rule.features for rule in given], np.float32)

    nodes, node_of = build_trie(Sentences.from_lists(sources), np.bincount(source_places))
    order = np.argsort(node_of[source_places], kind="stable")
    return RuleTable(
        nodes=nodes,
        rules=RuleColumns.of(records[order]),
        targets=PackedSentences.plain(Sentences.from_lists(targets)),
        links=Links.from_lists(links),
        features=features.reshape(len(given), feature_count)[order].ravel(),
        feature_count=feature_count,
    )


def _owner(table: RuleTable, field: str, index: int) -> int:
    """Return the node whose range of children or of rules holds `index`."""
    # `np.searchsorted` would first copy the whole column.
    return bisect_right(table.nodes[field], index) - 1


def source_of(table: RuleTable, rule_index: int) -> tuple[int, ...]:
    symbols = []
    node = _owner(table, "first_rule", rule_index)
    while node != ROOT:
        symbols.append(int(table.nodes["symbol"][node]))
        node = _owner(table, "first_child", node)
    return tuple(reversed(symbols))


def _read(table: RuleTable, indices: Array, sources: Iterable[tuple[int, ...]]) -> Iterator[Rule]:
    rules = table.rules.take(indices)
    targets, links = table.targets.select(rules["target"]), table.links.select(rules["links"])
    features = table.feature_rows(indices)
    return map(
        Rule,
        sources,
        _tuples(targets.words, targets.starts),
        map(tuple, features.tolist()),
        _tuples(links.links, links.starts),
        rules["count"].tolist(),
        rules["example"].tolist(),
    )


def _tuples(values: Array, starts: Array) -> list[tuple[Any, ...]]:
    plain = tuple(values.tolist())
    return [plain[start:end] for start, end in pairwise(starts.tolist())]


def rules_at(table: RuleTable, indices: Sequence[int]) -> Iterator[Rule]:
    """Read some rules. Many take little longer than one."""
    return _read(table, np.array(indices), [source_of(table, index) for index in indices])


def rule_at(table: RuleTable, rule_index: int) -> Rule:
    return next(rules_at(table, [rule_index]))


def _find_node(table: RuleTable, source: Sequence[int]) -> int:
    symbols, first_child = table.nodes["symbol"], table.nodes["first_child"]
    node = ROOT
    for symbol in source:
        end = first_child[node + 1]
        node = bisect_left(symbols, symbol, first_child[node], end)
        if node == end or symbols[node] != symbol:
            return NO_NODE
    return node


def _all_nodes(table: RuleTable) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield each node with its source side, depth first."""
    symbol, first_child = table.nodes["symbol"].item, table.nodes["first_child"].item
    waiting: list[tuple[int, tuple[int, ...]]] = [(ROOT, ())]
    while waiting:
        node, source = waiting.pop()
        yield node, source
        children = reversed(range(first_child(node), first_child(node + 1)))
        waiting += [(child, (*source, symbol(child))) for child in children]


def has_rules(table: RuleTable, source: Sequence[int]) -> bool:
    node, first_rule = _find_node(table, source), table.nodes["first_rule"]
    return node != NO_NODE and bool(first_rule[node] < first_rule[node + 1])


def iter_rules(table: RuleTable, source: Sequence[int] | None = None) -> Iterator[Rule]:
    """Yield the rules of one source side, or else all rules, sorted by their source symbols."""
    first_rule = table.nodes["first_rule"].item
    nodes = _all_nodes(table) if source is None else [(_find_node(table, source), tuple(source))]
    rules = (
        (index, side)
        for node, side in nodes
        if node != NO_NODE
        for index in range(first_rule(node), first_rule(node + 1))
    )
    while batch := list(islice(rules, _RULES_PER_READ)):
        indices, sources = zip(*batch, strict=True)
        yield from _read(table, np.array(indices), sources)
