"""Tokens that no rule may touch."""

from typing_extensions import Self

from chiasm.model.model import Model
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


class CopiedTokens(RuleSource):
    """Copies a line of only marks or of one placeholder, and
    each number for a system whose rules are not checked."""

    def __init__(self, model: Model) -> None:
        self._copies_numbers = not SYSTEMS[model.system].can(Capability.SENTENCE_RULES)

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls(setup.model) if setup.model.source.language.conventions else None

    def offer(self, sentence: Segment) -> Offer:
        has_words = any(map(str.isalnum, "".join(sentence.body))) and sentence.body != [PLACEHOLDER]
        return Offer(
            fixed={
                place: [token]
                for place, token in enumerate(sentence.body)
                if not has_words or (self._copies_numbers and token[0].isdecimal())
            }
        )
