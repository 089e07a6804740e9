"""A unit of the memory, or a correction, that is like a sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chiasm.model.corrections import LinkedPair
from chiasm.model.parts.match_index import TypedPair


@dataclass(frozen=True)
class Match:
    """`similarity` runs from 0 to 1. Case, accelerators and final marks do not count in it."""

    source: str
    target: str
    similarity: float


class LinkedMatch(NamedTuple):
    pair: LinkedPair
    similarity: float
    #: Its line in the training files. A correction has none.
    line: int | None
    #: From 0 to 1: how far it shares the sentence's context and form.
    kinship: float
    read_typed: Callable[[], TypedPair]

    @property
    def unit(self) -> Match:
        """The unit as it was typed. It is stored compressed, so this is slow beside the rest."""
        typed = self.read_typed()
        return Match(typed.source, typed.target, self.similarity)


def nearness_of(matches: Sequence[LinkedMatch]) -> float:
    """Return 0 unless some match is more than half alike, and up to 1 for the same words."""
    return max([0.0, *(2 * match.similarity - 1 for match in matches)])


def with_copies_linked(pair: LinkedPair) -> LinkedPair:
    """Link a word that both sides have once, such as a name or a number, to itself alone."""
    ours, theirs = list(map(str.lower, pair.source)), list(map(str.lower, pair.target))
    copies = {
        ours.index(word): theirs.index(word)
        for word in set(ours).intersection(theirs)
        if theirs.count(word) == ours.count(word) == 1 and (len(word) > 2 or not word.isalpha())
    }
    links, copied = list(pair.links), set(copies.values())
    if copies:
        links = [(i, j) for i, j in links if i not in copies and j not in copied]
    return LinkedPair(pair.source, pair.target, tuple(sorted([*links, *copies.items()])))
