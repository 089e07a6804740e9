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

_FIRST_CAPACITY = 1 << 18  # forest nodes
_RULES_PER_NODE = 16


class Decoder(ABC):
    """One thread's decoder. It keeps its buffers, and grows them when a batch does not fit."""

    def __init__(
        self,
        components: Components,
        weights: Mapping[str, float],
        beam: Beam,
        capacity: int = _FIRST_CAPACITY,
    ) -> None:
        self._components, self._beam = components, beam
        self._scorer = Scorer.create(with_estimates(components), weights)
        self._allocate(capacity)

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
            self.grow()
            self.prepare(batch, k)
        return self.collect(batch)

    def prepare(self, batch: Batch, k: int) -> None:
        self._use_sentence_rules(batch.rules)
        if self._ranked.is_half_full():
            self._ranked.clear()
        self.forest.keep_losers, self._writer.size = k > 1, 0

    def grow(self) -> None:
        """Replace all buffers by ones of twice the size."""
        self._allocate(2 * self.capacity)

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

    def _allocate(self, capacity: int) -> None:
        scorer, rule_limit = self._scorer, self._beam.rule_limit
        self.capacity = capacity
        self._ranked = RankedRules.create(_RULES_PER_NODE * capacity, rule_limit, scorer)
        self._kbest = KBest.create(capacity)
        self._writer = Writer.create(capacity, len(scorer.weights))
        self._allocate_search(capacity)

    @abstractmethod
    def _allocate_search(self, capacity: int) -> None: ...

    @abstractmethod
    def _search(self, batch: Batch, k: int) -> bool:
        """Fill the writer. False if some buffer was too small."""
