"""Refusing a sentence that is too long for a search without limits. It offers nothing."""

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


class LengthLimit(RuleSource):
    def __init__(self, longest: int) -> None:
        self._longest = longest

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls(setup.model.components.max_span) if setup.tries_every_span else None

    def offer(self, sentence: Segment) -> Offer:
        if len(sentence.body) > self._longest:
            raise ChiasmError(
                f"“{' '.join(sentence.body[:5])} …” has {len(sentence.body):,} words. A written "
                f"grammar is tried on every span, so the limit is {self._longest:,}. Split it."
            )
        return Offer()
