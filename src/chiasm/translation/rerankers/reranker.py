"""The `Reranker` extension point: features of whole translations, which reorder the k best."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from typing_extensions import Self

from chiasm.kernels.arrays import Float64s
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.corpus import Links, Sentences
from chiasm.text.renumbering import renumbered
from chiasm.translation.decoding.batch import SentenceBatch
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.result import Translation
from chiasm.translation.signals import Signal


@dataclass
class Candidates:
    """The hypotheses that the search found for a batch."""

    batch: SentenceBatch
    found: Hypotheses
    links: Links | None  # a row for each, if a reranker reads links and the search is not greedy
    write_out: Callable[[], list[Translation]]

    @cached_property
    def translations(self) -> list[Translation]:
        """Return each hypothesis with its text. That is far slower than reading `found`."""
        return self.write_out()

    @cached_property
    def words(self) -> tuple[list[str], Sentences]:
        """Return the distinct words of all hypotheses, and each hypothesis as places among them."""
        ids, hypotheses = renumbered(self.found.words)
        return list(map(self.batch.targets.word, ids.tolist())), hypotheses


class Reranker(ABC):
    """Several threads may ask one reranker at once."""

    #: The names of its features, each with its first weight.
    features: Mapping[str, float]
    #: Those of its features that tell the confidence how good a draft is.
    signals: ClassVar[Mapping[str, Signal]] = {}
    #: How many hypotheses of each sentence it wants to choose from.
    list_size: int = 100
    #: Whether it needs the word links of the hypotheses, which take time to find.
    reads_links: bool = False

    @classmethod
    @abstractmethod
    def open(cls, setup: Setup) -> Self | None:
        """Return the reranker, or None if it does not apply in this setup."""

    @abstractmethod
    def columns(self, candidates: Candidates) -> Float64s:
        """Return a row for each hypothesis, with a column for each of `features`."""
