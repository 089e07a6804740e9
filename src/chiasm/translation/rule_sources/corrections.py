"""The phrases of the pairs that the model was taught."""

from typing_extensions import Self

from chiasm.model.model import Model
from chiasm.model.parts.networks import NETWORKS
from chiasm.text.form.verbatim import keeps_verbatim
from chiasm.translation.corrections.phrases import FEATURE, CorrectionPhrases
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


def _weight_of_a_nat(model: Model) -> float:
    """Add up the weights of all that judges the target's fluency: the feature is in their nats."""
    networks = NETWORKS.of(model)
    names = networks.by_feature if networks else ()
    return model.weight_of_fluency + sum(abs(model.weights.get(name, 0.0)) for name in names) or 1.0


class Corrections(RuleSource):
    def __init__(self, model: Model, phrases: CorrectionPhrases) -> None:
        self._phrases, self.rule_features = phrases, {FEATURE: _weight_of_a_nat(model)}
        self._is_raw = model.source.language.conventions is not None

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls(setup.model, setup.corrections) if setup.corrections else None

    def offer(self, sentence: Segment) -> Offer:
        rules = self._phrases.rules_for(sentence.body)
        if self._is_raw:
            rules = [rule for rule in rules if keeps_verbatim(rule.source, rule.target)]
        return Offer(rules)

    def knows(self, word: str) -> bool:
        return word in self._phrases.index.sources
