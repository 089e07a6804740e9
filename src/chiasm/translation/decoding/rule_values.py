"""The values of a user's rule features, worked out only for the rules that sentences match.

The search reads a twin of each grammar. It shares the trie and the target sides, and has a wider
row of features for each rule. The rows start blank, in memory that costs nothing until it is
written. Before a batch is searched, those of the source sides that it can match are filled in, and
they stay. So the kernels know nothing of Python, and other models pay nothing.
"""

import mmap
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chiasm.grammar.build import iter_rules
from chiasm.grammar.table import GAP, NO_NODE, ROOT, RuleTable, child
from chiasm.kernels.arrays import Float32s
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule, for_display, write_rule
from chiasm.search.features import SearchGrammar
from chiasm.toolkits.escapes import as_known
from chiasm.translation.decoding.feature_functions import FeatureFunctions, values_for

_Side = tuple[int, ...]


def matching_sides(
    table: RuleTable, words: Sequence[int], max_span: int
) -> Iterator[tuple[int, _Side]]:
    """Yield the trie's nodes whose source sides fit the words, if a gap may hold any of them."""
    # By where it ends, each node that fits, with its side and the latest place at which it starts.
    reached: list[dict[int, tuple[_Side, int]]] = [{ROOT: ((), n)} for n in range(len(words) + 1)]

    def advance(node: int, side: _Side, start: int, ends: range) -> None:
        for end in ends if node != NO_NODE else ():
            if start >= reached[end].get(node, ((), 0))[1]:
                reached[end][node] = side, start

    for place, nodes in enumerate(reached):
        for node, (side, start) in nodes.items():
            yield node, side
            ends = range(place + 1, min(start + max_span, len(words)) + 1)
            if ends:
                advance(child(table, node, words[place]), (*side, words[place]), start, ends[:1])
                advance(child(table, node, GAP), (*side, GAP), start, ends)


def _blank_values(size: int) -> Float32s:
    """NumPy's own zeros come in huge pages, so that a few scattered rows would claim them all."""
    return np.frombuffer(mmap.mmap(-1, 4 * max(size, 1), access=mmap.ACCESS_COPY), np.float32, size)


def _twin(grammar: SearchGrammar, added: Sequence[str]) -> SearchGrammar:
    names = (*grammar.feature_names, *added)
    table = grammar.table.replace(
        features=_blank_values(len(grammar.table.rules) * len(names)),
        feature_count=len(names),
        codes=np.empty(0, np.uint8),
    )
    return replace(grammar, table=table, feature_names=names)


class RuleValues:
    """Safe to share between threads, and between decoders that differ in their weights."""

    def __init__(self, model: Model, functions: FeatureFunctions) -> None:
        self.functions, self._model = functions, model
        self.grammars = tuple(_twin(own, list(functions)) for own in model.components.grammars)
        self._filled: list[set[int]] = [set() for _ in self.grammars]
        self._lock = threading.Lock()

    def with_values(self, rule: WrittenRule) -> WrittenRule:
        """Return a rule that a source offered, with the user's features too."""
        if rule.is_copy:
            return rule
        values = values_for(self.functions, for_display(self._model, rule))
        return replace(rule, features=rule.features | values)

    def fill_in(self, tokens: list[str]) -> None:
        """Give their values to all the model's rules that the search may try on this sentence."""
        vocabulary = self._model.source.vocabulary
        words = vocabulary.ids(as_known(tokens, vocabulary, self._model.accepts_escapes)).tolist()
        for own, twin, filled in zip(
            self._model.components.grammars, self.grammars, self._filled, strict=True
        ):
            rows = twin.table.features.reshape(-1, twin.table.feature_count)
            for node, side in matching_sides(own.table, words, own.max_span):
                with self._lock:
                    if node not in filled:
                        first = own.table.nodes["first_rule"][node]
                        for row, rule in enumerate(iter_rules(own.table, side), first):
                            added = values_for(self.functions, write_rule(self._model, own, rule))
                            rows[row] = *rule.features, *added.values()
                        filled.add(node)
