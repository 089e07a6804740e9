"""What a model can tell the checks of one pair. `translation/comparing/` works it out.

All evidence is a natural logarithm of odds, so that it adds up, and 0 says nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from chiasm.formats.unit import Unit
from chiasm.text.span import Span

#: Evidence against a pair, beyond which its sides have nothing to do with each other.
_UNRELATED = 2.5
#: The mean evidence of the words of a side that the other accounts for.
_ACCOUNTED_FOR = 0.15
#: Evidence for a gap, beyond which it is more than a free translation.
_GAP = 10.0
#: What a word without a counterpart adds to a gap, so that a gap runs on over unknown words.
_GAP_BONUS = 0.1
#: Of a gap's letters, the share that must be missing from the other side's length.
_LOST_SHARE = 0.6
_FEWEST_GAP_WORDS = 2


class Word(NamedTuple):
    span: Span
    #: For the other side's translating it. Negative if that has none of its usual translations.
    evidence: float
    has_counterpart: bool
    is_markup: bool


class Departure(NamedTuple):
    """A source word that the memory nearly always translates in one way, and the target doesn't."""

    span: Span
    usual: str
    #: The target's word that seems to stand in its place, if any does.
    instead: Span | None


@dataclass(frozen=True)
class Comparison:
    source: Sequence[Word]
    target: Sequence[Word]
    departures: Sequence[Departure]
    #: The logarithm of the target's length over that which the memory leads one to expect.
    excess: float
    #: The standard deviation of `excess` among the memory's pairs of this length.
    spread: float

    @property
    def fit(self) -> float:
        """The evidence that this is a translation, and no other text. Each link is seen twice."""
        return sum(word.evidence for word in (*self.source, *self.target)) / 2

    @property
    def is_unrelated(self) -> bool:
        """A target that lacks much, or adds much, still accounts for one of the sides."""
        return self.fit <= -_UNRELATED and not any(
            sum(word.evidence for word in side) > _ACCOUNTED_FOR * len(side)
            for side in (self.source, self.target)
        )

    def omitted(self) -> Span | None:
        """Return the words of the source that the target seems to lack."""
        return self._gap(self.source, -self.excess)

    def added(self) -> Span | None:
        """Return the words of the target that the source seems to lack."""
        return self._gap(self.target, self.excess)

    def lone_departures(self) -> Sequence[Departure]:
        """Return the departures, unless a greater fault accounts for them."""
        return () if self.is_unrelated or self.omitted() else self.departures

    def _gap(self, words: Sequence[Word], surplus: float) -> Span | None:
        """Weigh a side's least supported run by its words, and by how much too long the side is."""
        run = _weakest_run(words)
        if self.is_unrelated or surplus <= 0 or len(run) < _FEWEST_GAP_WORDS:
            return None
        without = surplus + math.log1p(-_LOST_SHARE * len(run) / len(words))
        by_length = (surplus**2 - min(without, 0) ** 2) / (2 * self.spread**2)
        by_words = -sum(word.evidence for word in run if not word.is_markup)
        return (run[0].span[0], run[-1].span[1]) if by_words + by_length >= _GAP else None


class Comparer(Protocol):
    def compare(self, unit: Unit) -> Comparison:
        """Every check asks anew, so the latest answers must be kept."""


def _weakest_run(words: Sequence[Word]) -> Sequence[Word]:
    """Return the run with the most evidence against it, by Kadane's algorithm."""
    best, bounds, total, start = 0.0, (0, 0), 0.0, 0
    for place, word in enumerate(words):
        if total <= 0:
            total, start = 0.0, place
        total += _GAP_BONUS * (not word.has_counterpart) - word.evidence
        if total > best:
            best, bounds = total, (start, place + 1)
    return words[slice(*bounds)]
