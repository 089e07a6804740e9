"""The user's functions of a rule, as features of the search. It offers no rules of its own."""

from collections.abc import Sequence
from dataclasses import replace

from typing_extensions import Self

from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule, for_display
from chiasm.search.features import SearchGrammar
from chiasm.toolkits.escapes import as_known
from chiasm.translation.decoding.feature_functions import values_for
from chiasm.translation.decoding.rule_values import RuleValues
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


class RuleFunctions(RuleSource):
    def __init__(self, model: Model, values: RuleValues) -> None:
        self._model, self._values = model, values
        self.rule_features = dict.fromkeys(values.functions, 0.0)

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls(setup.model, setup.rule_values) if setup.rule_values else None

    def offer(self, sentence: Segment) -> Offer:
        return Offer()

    def grammars_to_search(self, grammars: Sequence[SearchGrammar]) -> Sequence[SearchGrammar]:
        return self._values.grammars

    def review(
        self, sentences: Sequence[Segment], offered: Sequence[WrittenRule]
    ) -> Sequence[WrittenRule]:
        vocabulary, escapes = self._model.source.vocabulary, self._model.accepts_escapes
        for sentence in sentences:
            tokens = as_known(sentence.body, vocabulary, escapes)
            self._values.fill_in(vocabulary.ids(tokens).tolist())
        return [rule if rule.is_copy else self._with_values(rule) for rule in offered]

    def _with_values(self, rule: WrittenRule) -> WrittenRule:
        values = values_for(self._values.functions, for_display(self._model, rule))
        return replace(rule, features=rule.features | values)
