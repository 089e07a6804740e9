"""What the chart and stack decoders share: their buffers, and growing them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from chiasm.search.batch import NO_GRAMMAR, Batch
from chiasm.search.beam import Beam
from chiasm.search.estimates import with_estimates
from chiasm.search.features import Components, Scorer, SearchGrammar
from chiasm.search.forest import Forest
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
    @abstractmethod
    def forest(self) -> Forest:
        """Of the last sentence searched."""

    def search(self, batch: Batch, k: int = 1) -> Hypotheses:
        """The `k` best distinct translations of each sentence."""
        if self._options.is_half_full():
            self._options.clear()
        while True:
            self.forest.keep_losers, self._writer.size = k > 1, 0
            if self._search(batch, k):
                return self._writer.collect(len(batch.sources), len(self._scorer.weights))
            self._allocate(2 * self._capacity)

    def replace_last_grammar(self, grammar: SearchGrammar) -> None:
        """By one with the same features and span. The other grammars' rankings are kept."""
        [grammar] = with_estimates(replace(self._components, grammars=(grammar,))).grammars
        *others, last = self._scorer.grammars
        last = last.replace(table=grammar.table, estimates=grammar.estimates)
        self._scorer.grammars = (*others, last)
        # The old grammar's sides get the keys of lone options, which nothing looks up.
        keys = self._options.side_keys.keys[: self._options.side_keys.size]
        stale = np.flatnonzero(keys >> 32 == len(others))
        keys[stale] = (NO_GRAMMAR << 32) | stale

    def _allocate(self, capacity: int) -> None:
        scorer, rule_limit = self._scorer, self._beam.rule_limit
        self._capacity = capacity
        self._options = RankedRules.create(_RULES_PER_NODE * capacity, rule_limit, len(scorer.lms))
        self._kbest = KBest.create(capacity)
        self._writer = Writer.create(capacity, len(scorer.weights))
        self._allocate_search(capacity)

    @abstractmethod
    def _allocate_search(self, capacity: int) -> None: ...

    @abstractmethod
    def _search(self, batch: Batch, k: int) -> bool:
        """Fill the writer. False if some buffer was too small."""
