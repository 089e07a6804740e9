"""A model cut down to the rules that can match some input, so that any decoder loads it soon."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chiasm.grammar.build import build_trie
from chiasm.grammar.table import GAP, ROOT, RuleColumns, RuleTable
from chiasm.kernels.arrays import Array, ranges
from chiasm.model.model import Model
from chiasm.search.features import SearchGrammar
from chiasm.text.corpus import Sentences
from chiasm.text.packed_corpus import PackedSentences

Side = tuple[int, ...]


def matching_sides(grammar: SearchGrammar, sentences: Sequence[list[int]]) -> dict[int, Side]:
    """The trie nodes that match some span, with their source sides."""
    symbols = grammar.table.nodes["symbol"].tolist()
    first_child = grammar.table.nodes["first_child"].tolist()
    sides: dict[int, Side] = {ROOT: ()}

    def extended(nodes: set[int], symbol: int) -> set[int]:
        children = set()
        for node in nodes:
            end = first_child[node + 1]
            child = bisect_left(symbols, symbol, first_child[node], end)
            if child < end and symbols[child] == symbol:
                children.add(child)
                sides[child] = (*sides[node], symbol)
        return children

    for words in sentences:
        for start in range(len(words)):
            matched, in_gap = {ROOT}, set[int]()
            for word in words[start : start + grammar.max_span]:
                in_gap |= extended(matched, GAP)
                matched = extended(matched, word) | in_gap
    return sides


def _with_rules(table: RuleTable, nodes: Array, indices: Array) -> RuleTable:
    rules = table.rules.take(indices)
    targets, links = table.targets.select(rules["target"]), table.links.select(rules["links"])
    rules["target"] = rules["links"] = np.arange(len(rules))
    return RuleTable(
        nodes=nodes,
        rules=RuleColumns.of(rules),
        targets=PackedSentences.plain(targets),
        links=links,
        features=table.feature_rows(indices).ravel(),
        feature_count=table.feature_count,
    )


def _filtered_grammar(
    model: Model, grammar: SearchGrammar, sentences: Sequence[list[int]]
) -> SearchGrammar:
    table, sides = grammar.table, matching_sides(grammar, sentences)
    old_nodes = np.array(list(sides))
    first = table.nodes["first_rule"][old_nodes]
    counts = table.nodes["first_rule"][old_nodes + 1] - first
    kept = np.minimum(counts, model.beam.rule_limit)
    nodes, node_of = build_trie(Sentences.from_lists(sides.values()), kept)

    indices = ranges(first, counts)
    weights = np.array([model.weights.get(name, 0.0) for name in grammar.feature_names])
    scores = table.feature_rows(indices) @ weights
    owners = np.repeat(node_of, counts)
    order = np.lexsort((-scores, owners))
    ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    best = indices[order][ranks < model.beam.rule_limit]
    orientations = grammar.orientations
    if len(orientations):
        orientations = orientations.reshape(len(table.rules), -1)[best].ravel()
    table = _with_rules(table, nodes, best)
    return replace(grammar, table=table, estimates=None, orientations=orientations)


def filtered(model: Model, tokenised: Sequence[Sequence[str]]) -> Model:
    """The rule limit is applied here, by the rules' own weighted features, for cdec has none."""
    sentences = [model.source.vocabulary.ids(tokens).tolist() for tokens in tokenised]
    grammars = tuple(_filtered_grammar(model, g, sentences) for g in model.components.grammars)
    return replace(model, components=replace(model.components, grammars=grammars), examples=None)
