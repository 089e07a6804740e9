"""A toy rule source: in a sentence that says "loudly", any word may be written in capitals."""

from chiasm.model.rules import WrittenRule
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


class ShoutingRules(RuleSource):
    def __init__(self):
        self.rule_features = {"shouted": 0.0}

    @classmethod
    def open(cls, setup):
        return cls()

    def offer(self, sentence):
        words = sentence.tokens if "loudly" in sentence.tokens else []
        return Offer([WrittenRule((w,), (w.upper(),), {"shouted": 1.0}, ((0, 0),)) for w in words])
