"""Searching one sentence under a lattice, with a decoder's own buffers and ranked rules."""

from abc import ABC, abstractmethod

import numpy as np

from chiasm.kernels.hashing import table_size
from chiasm.kernels.kernel import kernel
from chiasm.search.batch import Batch
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.chart.parse import ChartParser, parse
from chiasm.search.constrained.fitting_rules import FittingRules
from chiasm.search.constrained.intersection import Intersection, fill_intersection, intersect
from chiasm.search.constrained.lattice import Lattice, Phrase
from chiasm.search.constrained.phrases import PHRASE, list_phrases
from chiasm.search.constrained.stacks import BoundStacks, fill_bound_stacks
from chiasm.search.decoder import Decoder
from chiasm.search.hypotheses import Hypotheses
from chiasm.search.stack.coverage import Spans, match_spans
from chiasm.search.stack.decoder import StackDecoder

#: Each is some tens of nanoseconds. A lattice that lets targets go on has someone waiting.
_MOST_TRIES, _MOST_TRIES_IF_OPEN = 100_000_000, 2_000_000
_LARGEST_CAPACITY = 1 << 21


class TooAmbiguous(Exception):
    """The sentence fits the lattice in so many ways that the search gave up."""


class ConstrainedSearch(ABC):
    """One thread's. It must not be used again after it has raised."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder, self._capacity = decoder, 0

    @staticmethod
    def over(decoder: Decoder) -> "ConstrainedSearch":
        return _InChart(decoder) if isinstance(decoder, ChartDecoder) else _InStacks(decoder)

    def search(self, batch: Batch, lattice: Lattice, k: int) -> Hypotheses | None:
        """Return the `k` best distinct translations that the lattice accepts, if it accepts any.

        No beam or rule limit applies to the words that it dictates.
        """
        decoder = self.decoder
        while True:
            self._start(batch, lattice, k)
            is_found = self._search(batch)
            if self._rules.tries_left < 0:
                raise TooAmbiguous
            if not self._rules.full and not is_found:
                return None
            if not self._rules.full and decoder.write(batch, k):
                return decoder.collect(batch)
            self._grow()

    def phrases(self, batch: Batch, lattice: Lattice) -> list[Phrase]:
        """List the phrase pairs that fit some stretch of the lattice."""
        while True:
            self._start(batch, lattice, 1)
            if match_spans(self._spans, batch, 0):
                count = list_phrases(self._rules, self._spans, self._phrases)
                if not self._rules.full:
                    symbols = self._rules.symbols[: self._rules.symbol_count].tolist()
                    rows = self._phrases[:count].tolist()
                    return [Phrase._make([*row, symbols[first:end]]) for *row, first, end in rows]
            self._grow()

    def _start(self, batch: Batch, lattice: Lattice, k: int) -> None:
        decoder = self.decoder
        decoder.prepare(batch, k)
        if self._capacity != decoder.capacity:
            self._capacity = capacity = decoder.capacity
            self._rules = FittingRules.create(decoder.scorer, decoder.ranked, capacity)
            self._spans = Spans.create(decoder.scorer, decoder.ranked, 0, capacity)
            self._phrases = np.empty(capacity // 4, PHRASE)
            self._allocate()
        self._rules.start(batch, lattice, _MOST_TRIES_IF_OPEN if lattice.is_open else _MOST_TRIES)

    def _grow(self) -> None:
        if self._capacity >= _LARGEST_CAPACITY:
            raise TooAmbiguous
        self.decoder.grow()

    @abstractmethod
    def _allocate(self) -> None: ...

    @abstractmethod
    def _search(self, batch: Batch) -> bool:
        """Build the forest, if anything is accepted. Lack of room shows in `_rules.full`."""


class _InChart(ConstrainedSearch):
    decoder: ChartDecoder

    def _allocate(self) -> None:
        self._work = Intersection.create(self._rules, self.decoder.pruner)

    def _search(self, batch: Batch) -> bool:
        self._work.pruner.batch = batch
        self._work.start()
        return _search_chart(self.decoder.parser, self._work, batch)


class _InStacks(ConstrainedSearch):
    decoder: StackDecoder

    def _allocate(self) -> None:
        self._work = BoundStacks.create(self._rules, self.decoder.stacks)
        # A bound stack is not pruned as it fills, so it may hold far more than another.
        self._slots = np.empty(table_size(self._capacity // 32), np.int32)

    def _search(self, batch: Batch) -> bool:
        forest = self.decoder.forest
        own, forest.slots = forest.slots, max(forest.slots, self._slots, key=len)
        self._work.start()
        is_matched = match_spans(self._work.free.spans, batch, 0)
        is_found = is_matched and fill_bound_stacks(self._work)
        self._rules.full |= not is_matched
        forest.slots = own
        return is_found


@kernel
def _search_chart(parser: ChartParser, work: Intersection, batch: Batch) -> bool:
    if not parse(parser, batch, 0):
        work.rules.full = True
        return False
    work.pruner.first_word = 0
    if not intersect(work):
        return False
    work.rules.full |= not fill_intersection(work)
    return True
