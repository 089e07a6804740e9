"""Expectation maximisation of one direction: a lexicon together with a model of word order.

Shards are inferred on any thread and their counts are summed in corpus order, so the result does
not depend on the number of threads.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.textbook.lexicon import Lexicon
from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Float64s, Int16s, Int32s


class Distortion(ABC):
    """A model of word order. `emissions` holds t(emitted word | given word) for each cell."""

    @abstractmethod
    def infer(self, shard: Bitext, emissions: Float64s) -> tuple[Float64s, Float64s]:
        """Return each cell's posterior, and statistics for `update` that add up over shards."""

    @abstractmethod
    def update(self, statistics: Float64s) -> None:
        """Run the M step."""

    @abstractmethod
    def viterbi(self, shard: Bitext, emissions: Float64s) -> Int16s:
        """Return each emitted word's cell in the likeliest alignment."""


@dataclass(frozen=True)
class DirectionalModel:
    lexicon: Lexicon
    distortion: Distortion
    #: The lexicon's Dirichlet prior for variational Bayes, or None for maximum likelihood.
    prior: float | None = None

    def iterate(self, shards: Sequence[Bitext], threads: int) -> None:
        counts = np.zeros(len(self.lexicon.probabilities))
        statistics = np.zeros(1)
        for entries, posteriors, shard_statistics in ordered_map(self.expect, shards, threads):
            np.add.at(counts, entries, posteriors)
            statistics = statistics + shard_statistics
        self.lexicon.update(counts, self.prior)
        self.distortion.update(statistics)

    def expect(self, shard: Bitext) -> tuple[Int32s, Float64s, Float64s]:
        """Run the E step.

        Return each cell's lexicon entry and posterior, and the distortion's statistics.
        """
        entries = self.lexicon.entries(shard)
        return entries, *self.distortion.infer(shard, self.lexicon.probabilities.take(entries))

    def decode(self, shard: Bitext, unigram: Float64s) -> Choices:
        """Return the Viterbi links.

        `unigram` is each emitted word's relative frequency, for the scores.
        """
        emissions = self.lexicon.probabilities.take(self.lexicon.entries(shard))
        chance = np.repeat(unigram[shard.emitted.words], np.diff(shard.row_starts()))
        scores = shard.match_scores(emissions / chance)
        return Choices(self.distortion.viterbi(shard, emissions), scores)
