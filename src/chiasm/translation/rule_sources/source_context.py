"""The values of link features, from the words around each word of the sentence."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np
from typing_extensions import Self

from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.search.link_features import CHOICES, VALUES, LinkValues
from chiasm.search.source_context.source_context import ContextModel
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START
from chiasm.text.vocabulary import Vocabulary
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

#: Before tuning, beside the weight of the language model.
_WEIGHTS = MappingProxyType({"word_choice": 1.3, "inversion_odds": 1.1, "inversions": 0.7})
#: Between two sentences, so that no word sees another's: the model looks three words each way.
_BORDER = [SENTENCE_END] * 3 + [SENTENCE_START] * 3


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
        return self.offers([sentence])[0]

    def offers(self, sentences: Sequence[Segment]) -> list[Offer]:
        words: list[int] = []
        spans = []
        for body in (own.body for own in sentences):
            spans.append(slice(len(words), len(words) + len(body)))
            words += [*map(self._vocabulary.id, body), *_BORDER]
        found = self._context.values(np.array(words, np.int32))
        choices, values = found.choices.reshape(-1, CHOICES), found.values.reshape(-1, VALUES)
        return [
            Offer(link_values=LinkValues(choices=choices[own].ravel(), values=values[own].ravel()))
            for own in spans
        ]
