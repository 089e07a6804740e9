"""What the chart and stack decoders share: their buffers, and growing them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from chiasm.grammar.table import RuleTable
from chiasm.search.batch import NO_GRAMMAR, Batch
from chiasm.search.beam import Beam
from chiasm.search.estimates import side_estimates, with_estimates
from chiasm.search.features import Components, Scorer
from chiasm.search.forest import SearchForest
from chiasm.search.hypotheses import Hypotheses, Writer
from chiasm.search.kbest import KBest
from chiasm.search.ranked_rules import RankedRules
from chiasm.search.room import Room, room_for_sentence

_FIRST_CAPACITY = 1 << 18


class Decoder(ABC):
    """One thread's decoder. It keeps its buffers, and grows them when a batch does not fit."""

    _ranked: RankedRules

    def __init__(
        self,
        components: Components,
        weights: Mapping[str, float],
        beam: Beam,
        capacity: int = _FIRST_CAPACITY,
    ) -> None:
        self._components, self._beam = components, beam
        self._scorer = Scorer.create(with_estimates(components), weights)
        self._first_capacity, self.room = capacity, Room()
        self._allocate(Room.first(capacity))

    @property
    def scorer(self) -> Scorer:
        return self._scorer

    @property
    def ranked(self) -> RankedRules:
        return self._ranked

    @property
    @abstractmethod
    def forest(self) -> SearchForest:
        """Return the forest of the last sentence searched."""

    def search(self, batch: Batch, k: int = 1) -> Hypotheses:
        """Return the `k` best distinct translations of each sentence."""
        self.prepare(batch, k)
        while not self._search(batch, k):
            self.grow(self.used())
            self.prepare(batch, k)
        return self.collect(batch)

    def prepare(self, batch: Batch, k: int) -> None:
        longest = int(batch.sources.lengths().max(initial=0))
        room = self.room.at_least(room_for_sentence(self._first_capacity, longest, k))
        if room != self.room:
            self._allocate(room)
        self._use_sentence_rules(batch.rules)
        if self._ranked.is_half_full():
            self._ranked.clear()
        self.forest.keep_losers, self._writer.size = k > 1, 0

    def used(self) -> Room:
        """Return how much the last search used, or asked for."""
        return Room(
            rules=self._ranked.used(),
            nodes=self.forest.node_count,
            edges=self.forest.edge_count,
            derivations=max(self._kbest.size - self.forest.node_count, 4 * self._kbest.seen.size),
            words=self._writer.used(),
        )

    def grow(self, used: Room) -> None:
        """Make more room, after a search that ran out of it."""
        self._allocate_search(Room.first(1))  # lets go of the old buffers before the new are made
        self._allocate(self.room.grown(used))

    @abstractmethod
    def write(self, batch: Batch, k: int) -> bool:
        """Fill the writer from the forest of a batch of one sentence. False if out of room."""

    def collect(self, batch: Batch) -> Hypotheses:
        return self._writer.collect(len(batch.sources), len(self._scorer.weights))

    def _use_sentence_rules(self, table: RuleTable) -> None:
        """Put a batch's own rules in place of the last one's, and keep all other rankings."""
        *others, last = self._scorer.grammars
        if not last.is_per_sentence or last.table is table:
            return
        estimates = side_estimates(table.targets.unpacked(), self._scorer.lms)
        last = last.replace(table=table, estimates=estimates[table.rules["target"]].ravel())
        self._scorer.grammars = (*others, last)
        # The old grammar's sides get the keys of lone options, which nothing looks up.
        keys = self._ranked.side_keys.keys[: self._ranked.side_keys.size]
        stale = np.flatnonzero(keys >> 32 == len(others))
        keys[stale] = (NO_GRAMMAR << 32) | stale

    def _allocate(self, room: Room) -> None:
        if room.rules == self.room.rules:
            self._ranked.clear()
        else:
            self._ranked = RankedRules.create(room.rules, self._beam.rule_limit, self._scorer)
        self.room = room
        self._kbest = KBest.create(room.nodes, room.derivations)
        self._writer = Writer.create(room.words, len(self._scorer.weights))
        self._allocate_search(room)

    @abstractmethod
    def _allocate_search(self, room: Room) -> None: ...

    @abstractmethod
    def _search(self, batch: Batch, k: int) -> bool:
        """Fill the writer. False if some buffer was too small."""
