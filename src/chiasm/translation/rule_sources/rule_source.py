"""The `RuleSource` extension point: whatever knows something of a sentence offers it as rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from typing_extensions import Self

from chiasm.model.rules import WrittenRule
from chiasm.search.link_features import LinkValues
from chiasm.text.span import Span
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_arrays import RuleArrays
from chiasm.translation.signals import Signal


@dataclass(frozen=True)
class Offer:
    """What a source has for one sentence. No other sentence sees it."""

    #: In the model's tokens, which its vocabularies may lack. A feature that is left out is 0.
    rules: Sequence[WrittenRule] = ()
    #: By span feature, its value for each span. Every rule applied to the span gets it.
    span_values: Mapping[str, Mapping[Span, float]] = field(default_factory=dict)
    #: The places to which no rule may apply, each with the target tokens that stand for it.
    fixed: Mapping[int, Sequence[str]] = field(default_factory=dict)
    #: For each word, if the source has link features.
    link_values: LinkValues | None = None
    #: How it would translate the whole sentence, for a reranker. One source at most may say.
    translation: Sequence[str] = ()


class RuleSource(ABC):
    """Several threads may ask one source at once."""

    #: The names of its rules' features and of its span features, each with its first weight.
    rule_features: Mapping[str, float] = {}
    span_features: Mapping[str, float] = {}
    #: One source at most may have those of `search/link_features.py`.
    link_features: Mapping[str, float] = {}
    #: Those of them whose weights tuning leaves alone.
    fixed_features: tuple[str, ...] = ()
    #: Those of its features that tell the confidence how good a draft is.
    signals: ClassVar[Mapping[str, Signal]] = {}
    #: The most source words that one of its rules covers, if that is more than the grammar's.
    max_span: int = 0

    @classmethod
    @abstractmethod
    def open(cls, setup: Setup) -> Self | None:
        """Return the source, or None if it has nothing to offer in this setup."""

    @abstractmethod
    def offer(self, sentence: Segment) -> Offer: ...

    def offers(self, sentences: Sequence[Segment]) -> list[Offer]:
        """A source that is quicker on many sentences at once overrides this."""
        return list(map(self.offer, sentences))

    def rule_arrays(self, sentences: Sequence[Segment]) -> RuleArrays | None:
        """Return rules beside those of `offer`, if there are too many to spell each one out."""
        return None

    def knows(self, word: str) -> bool:
        """Say whether it translates a word that the model lacks, which is then kept whole."""
        return False
