"""The plain records that a forest is made of."""

from dataclasses import dataclass, field
from typing import NamedTuple

from chiasm.model.rules import WrittenRule


@dataclass(frozen=True)
class Edge:
    """One way to build the node `head` from the nodes `tails`. Those are their ids."""

    head: int
    #: The nodes in the rule's gaps, X1 and then X2. Otherwise they stand before its words.
    tails: tuple[int, ...]
    #: None for an edge that writes no words: glue, and the start and the end of the sentence.
    rule: WrittenRule | None
    #: The source words of its rule, with the gaps; or else those of its head.
    start: int
    end: int
    #: What it adds to its tails' scores: its weighted features, and the n-grams that it completes.
    score: float


@dataclass(frozen=True)
class Node:
    """Partial translations of the same source words, which no later step can tell apart."""

    #: Its place in `Forest.nodes`.
    id: int
    #: `X` for a span, `S` for the opening of a translation, and `goal` for the whole.
    label: str
    #: The source words that it translates lie in `start:end`. A phrase-based node may skip some.
    start: int
    end: int
    #: The score and the words of its best derivation.
    score: float
    words: tuple[str, ...]
    #: The best first.
    edges: tuple[Edge, ...] = field(repr=False)


class Hypergraph(NamedTuple):
    """All that a picture shows of a `Forest`."""

    source_words: list[str]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    derivation_count: int
