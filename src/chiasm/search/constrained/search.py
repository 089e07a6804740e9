"""Searching one sentence under a lattice, with a decoder's own buffers and ranked rules."""

from abc import ABC, abstractmethod

import numpy as np

from chiasm.kernels.arrays import Array, ranges
from chiasm.kernels.hashing import table_size
from chiasm.search.batch import Batch
from chiasm.search.chart.chart import NO_CELL
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.chart.parse import add_glue_sides, parse
from chiasm.search.constrained.bounds import may_derive
from chiasm.search.constrained.fitting_rules import FittingRules
from chiasm.search.constrained.intersection import Intersection, fill_intersection, intersect
from chiasm.search.constrained.lattice import FREE, Lattice, Phrase
from chiasm.search.constrained.phrases import PHRASE, find_usual_words, list_phrases
from chiasm.search.constrained.stacks import BoundStacks, fill_bound_stacks
from chiasm.search.decoder import Decoder
from chiasm.search.hypotheses import Hypotheses
from chiasm.search.room import Room
from chiasm.search.stack.coverage import Spans, match_spans
from chiasm.search.stack.decoder import StackDecoder
from chiasm.text.corpus import UNKNOWN_WORD

#: Each is some tens of nanoseconds. A lattice that lets targets go on has someone waiting.
_MOST_TRIES, _TRIES_IF_OPEN, _TRIES_PER_WORD = 100_000_000, 100_000, 10_000
#: A search gives up if it outgrows a buffer of this size. Chart and forest get more for each word.
_MOST_ROOM, _ROOM_PER_WORD = 1 << 20, 1500
_MOST_PHRASES = 1 << 15


class TooAmbiguous(Exception):
    """The sentence fits the lattice in so many ways that the search gave up."""


class ConstrainedSearch(ABC):
    """One thread's. It must not be used again after it has raised."""

    _work: Intersection | BoundStacks

    def __init__(self, decoder: Decoder) -> None:
        self.decoder, self._room = decoder, Room()
        self._phrases = np.empty(_MOST_PHRASES, PHRASE)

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
            self._rules.full = not self._match(batch)
            is_found = not self._rules.full and self._may_derive(batch) and self._search(batch)
            if self._rules.tries_left < 0:
                raise TooAmbiguous
            if not self._rules.full and not is_found:
                return None
            if not self._rules.full and decoder.write(batch, k):
                return decoder.collect(batch)
            self._grow(batch)

    def phrases(self, batch: Batch, lattice: Lattice) -> tuple[list[Phrase], list[int]]:
        """List the phrase pairs that fit some stretch of the lattice, from the first word on.

        With them comes the word that each source word is most likely to become.
        """
        usual = np.full(len(batch.sources.words), UNKNOWN_WORD, np.int32)
        while True:
            self._start(batch, lattice, 1)
            if match_spans(self._spans, batch, 0):
                count = list_phrases(self._rules, self._spans, self._phrases)
                if not self._rules.full:
                    symbols = self._rules.symbols[: self._rules.symbol_count].tolist()
                    rows = self._phrases[:count].tolist()
                    found = [Phrase._make([*row, symbols[first:end]]) for *row, first, end in rows]
                    find_usual_words(self._rules, self._spans, usual)
                    return found, usual.tolist()
            self._grow(batch)

    def _start(self, batch: Batch, lattice: Lattice, k: int) -> None:
        decoder = self.decoder
        decoder.prepare(batch, k)
        if self._room != decoder.room:
            self._room = room = decoder.room
            self._rules = FittingRules.create(decoder.scorer, decoder.ranked, room.fits)
            self._spans = Spans.create(decoder.scorer, decoder.ranked, 0, room.chart)
            self._allocate()
        tries = _MOST_TRIES
        if lattice.is_open and lattice.first != FREE:
            tries = _TRIES_IF_OPEN + _TRIES_PER_WORD * len(batch.sources.words)
        self._rules.start(batch, lattice, tries)

    def _may_derive(self, batch: Batch) -> bool:
        if self._rules.lattice.is_open:
            return True
        sides, sizes = self._matched_sides()
        sides, firsts = np.unique(sides, return_index=True)
        sizes = sizes[firsts].astype(np.int32)
        return may_derive(self._rules, sides, sizes, len(batch.sources.words))

    def _used(self) -> Room:
        return self.decoder.used().at_least(Room(chart=self._spans.used(), fits=self._rules.used()))

    def _grow(self, batch: Batch) -> None:
        used = self._used()
        most = _MOST_ROOM + _ROOM_PER_WORD * len(batch.sources.words)
        is_large = (
            max(used.chart, used.edges) > most or max(used.fits, self._room.other) > _MOST_ROOM
        )
        if is_large and self._rules.lattice.first != FREE:
            raise TooAmbiguous
        del self._rules, self._spans, self._work
        self.decoder.grow(used)

    @abstractmethod
    def _allocate(self) -> None: ...

    @abstractmethod
    def _match(self, batch: Batch) -> bool:
        """Find the source sides that match. False if out of room."""

    @abstractmethod
    def _matched_sides(self) -> tuple[Array, Array]:
        """Return them, and the number of words in each."""

    @abstractmethod
    def _search(self, batch: Batch) -> bool:
        """Build the forest, if anything is accepted. Lack of room shows in `_rules.full`."""


class _InChart(ConstrainedSearch):
    decoder: ChartDecoder
    _work: Intersection

    def _allocate(self) -> None:
        self._work = Intersection.create(self._rules, self.decoder.pruner)

    def _used(self) -> Room:
        tasks = max(self._work.done.size, self._work.waiting_count)
        return super()._used().at_least(Room(fits=2 * tasks))

    def _start(self, batch: Batch, lattice: Lattice, k: int) -> None:
        super()._start(batch, lattice, k)
        add_glue_sides(self.decoder.parser)

    def _match(self, batch: Batch) -> bool:
        return parse(self.decoder.parser, batch, 0)

    def _matched_sides(self) -> tuple[Array, Array]:
        chart = self.decoder.chart
        cells = chart.cells[chart.order[: chart.cell_count]]
        cells = cells[chart.order[: chart.cell_count] < chart.length * chart.width]  # no glue
        cubes = chart.cubes[ranges(cells["first_cube"], cells["cube_count"])]
        sizes = np.repeat(cells["end"] - cells["start"], cells["cube_count"])
        for gaps in (cubes["first_gap"], cubes["second_gap"]):
            sizes -= (gaps != NO_CELL) * (chart.cells["end"][gaps] - chart.cells["start"][gaps])
        return cubes["side"], sizes

    def _search(self, batch: Batch) -> bool:
        work = self._work
        work.pruner.batch, work.pruner.first_word = batch, 0
        work.start()
        if not intersect(work):
            return False
        self._rules.full |= not fill_intersection(work)
        return True


class _InStacks(ConstrainedSearch):
    decoder: StackDecoder
    _work: BoundStacks

    def _allocate(self) -> None:
        self._work = BoundStacks.create(self._rules, self.decoder.stacks)
        # A bound stack is not pruned as it fills, so it may hold far more than another.
        self._slots = np.empty(table_size(self._room.edges // 32), np.int32)

    def _match(self, batch: Batch) -> bool:
        return match_spans(self._work.free.spans, batch, 0)

    def _matched_sides(self) -> tuple[Array, Array]:
        spans, width = self._work.free.spans, self.decoder.scorer.max_span
        starts, lengths = np.divmod(np.arange(spans.length * width), width)
        inside = np.flatnonzero(starts + lengths < spans.length)
        firsts, ends = spans.spans["first_side"][inside], spans.spans["end_side"][inside]
        sizes = np.repeat(lengths[inside] + 1, ends - firsts)
        return spans.sides[ranges(firsts, ends - firsts)], sizes

    def _search(self, batch: Batch) -> bool:
        forest = self.decoder.forest
        own, forest.slots = forest.slots, max(forest.slots, self._slots, key=len)
        self._work.start()
        is_found = fill_bound_stacks(self._work)
        forest.slots = own
        return is_found
