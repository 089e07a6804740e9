"""The values of link features, from the words around each word of the sentence."""

from types import MappingProxyType

from typing_extensions import Self

from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.search.source_context.source_context import ContextModel
from chiasm.text.vocabulary import Vocabulary
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

#: Before tuning, beside the weight of the language model.
_WEIGHTS = MappingProxyType({"word_choice": 1.3, "inversion_odds": 1.1, "inversions": 0.7})


class SourceContext(RuleSource):
    def __init__(self, context: ContextModel, vocabulary: Vocabulary, scale: float) -> None:
        self._context, self._vocabulary = context, vocabulary
        self.link_features = {name: scale * weight for name, weight in _WEIGHTS.items()}

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model, context = setup.model, SOURCE_CONTEXT.of(setup.model)
        if context is None:
            return None
        return cls(context, model.source.vocabulary, model.weights.get("lm", 0.0))

    def offer(self, sentence: Segment) -> Offer:
        return Offer(link_values=self._context.values(self._vocabulary.ids(sentence.body)))
