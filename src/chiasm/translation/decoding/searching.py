"""The decoders of one model. This is the part of translating that a cluster's workers do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from chiasm.kernels.arrays import Int32s
from chiasm.model.systems.system import Searcher
from chiasm.search.batch import Batch
from chiasm.search.constrained.lattice import Lattice, Phrase
from chiasm.search.constrained.next_word import likeliest_word
from chiasm.search.decoder import Decoder
from chiasm.search.forest import KeptForest, keep
from chiasm.search.hypotheses import Hypotheses
from chiasm.search.word_links import word_links
from chiasm.text.corpus import Links

if TYPE_CHECKING:
    from chiasm.search.constrained.search import ConstrainedSearch

#: Hypotheses, with their links if those are wanted.
Searched = tuple[Hypotheses, Links | None]


class Searchers:
    """Safe to share between threads: each search borrows a decoder of its own.

    Only a beam search has a forest or takes a lattice, and then for a batch of one sentence.
    """

    def __init__(self, new_decoder: Callable[[], Searcher], finds_links: bool) -> None:
        self._new_decoder, self._finds_links = new_decoder, finds_links
        self._idle: list[Searcher] = []
        self._constrained: dict[Searcher, ConstrainedSearch] = {}

    def __call__(self, batch: Batch, k: int) -> Searched:
        with self._borrowed() as decoder:
            return self._linked(decoder, batch, decoder.search(batch, k))

    def forest(self, batch: Batch) -> KeptForest:
        with self._borrowed() as decoder:
            assert isinstance(decoder, Decoder)
            decoder.search(batch, 2)  # a search for the best alone keeps no other edges
            return keep(decoder.forest)

    def within(self, batch: Batch, lattice: Lattice, k: int) -> Searched | None:
        with self._borrowed_constrained() as search:
            found = search.search(batch, lattice, k)
            return self._linked(search.decoder, batch, found) if found else None

    def phrases(self, batch: Batch, lattice: Lattice) -> tuple[list[Phrase], list[int]]:
        with self._borrowed_constrained() as search:
            return search.phrases(batch, lattice)

    def likeliest_word(self, opening: Int32s, candidates: Int32s) -> int:
        with self._borrowed_constrained() as search:
            return int(candidates[likeliest_word(search.decoder.scorer, opening, candidates)])

    def _linked(self, decoder: Searcher, batch: Batch, found: Hypotheses) -> Searched:
        if self._finds_links and isinstance(decoder, Decoder):
            return found, word_links(found, decoder.scorer, batch)
        return found, None

    @contextmanager
    def _borrowed(self) -> Iterator[Searcher]:
        """A decoder whose search has raised is not used again."""
        try:
            decoder = self._idle.pop()
        except IndexError:
            decoder = self._new_decoder()
        yield decoder
        self._idle.append(decoder)

    @contextmanager
    def _borrowed_constrained(self) -> Iterator["ConstrainedSearch"]:
        from chiasm.search.constrained.search import ConstrainedSearch

        with self._borrowed() as decoder:
            assert isinstance(decoder, Decoder)
            search = self._constrained.pop(decoder, None) or ConstrainedSearch.over(decoder)
            yield search
            self._constrained[decoder] = search
