"""The decoders of one model. This is the part of translating that a cluster's workers do."""

from collections.abc import Callable

from chiasm.model.systems.system import Searcher
from chiasm.search.batch import Batch
from chiasm.search.decoder import Decoder
from chiasm.search.hypotheses import Hypotheses
from chiasm.search.word_links import word_links
from chiasm.text.corpus import Links


class Searchers:
    """Safe to share between threads: each search borrows a decoder of its own."""

    def __init__(self, new_decoder: Callable[[], Searcher], finds_links: bool) -> None:
        self._new_decoder, self._finds_links = new_decoder, finds_links
        self._idle: list[Searcher] = []

    def __call__(self, batch: Batch, k: int) -> tuple[Hypotheses, Links | None]:
        try:
            decoder = self._idle.pop()
        except IndexError:
            decoder = self._new_decoder()
        found, links = decoder.search(batch, k), None
        if self._finds_links and isinstance(decoder, Decoder):
            links = word_links(found, decoder.scorer, batch)
        self._idle.append(decoder)
        return found, links
