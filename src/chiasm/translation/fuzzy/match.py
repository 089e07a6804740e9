"""A unit of the memory, or a correction, that is like a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from chiasm.model.corrections import LinkedPair


@dataclass(frozen=True)
class Match:
    """`similarity` runs from 0 to 1. Case, accelerators and final marks do not count in it."""

    source: str
    target: str
    similarity: float


@dataclass(frozen=True)
class LinkedMatch:
    unit: Match
    pair: LinkedPair
    #: Its line in the training files. A correction has none.
    line: int | None
    #: From 0 to 1: how far it shares the sentence's context and form.
    kinship: float


def nearness_of(matches: Sequence[LinkedMatch]) -> float:
    """Return 0 unless some match is more than half alike, and up to 1 for the same words."""
    return max([0.0, *(2 * match.unit.similarity - 1 for match in matches)])
