"""The terms of a glossary, each of which must be translated as the glossary says."""

from typing_extensions import Self

from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


class GlossaryTerms(RuleSource):
    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls() if setup.constraints.terms else None

    def offer(self, sentence: Segment) -> Offer:
        return Offer(fixed={place: term.tokens for place, term in sentence.terms.items()})
