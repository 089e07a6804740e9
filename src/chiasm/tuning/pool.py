"""K-best lists, and the pool that gathers them over the rounds of tuning.

The pool keeps no words: only each hypothesis's features and statistics. Both have a column
per hypothesis, so that scoring a list runs along contiguous memory. Nothing here calls BLAS, whose
sums may depend on its number of threads.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chiasm.kernels.arrays import (
    Array,
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    order_within,
)
from chiasm.metrics.objective import Objective
from chiasm.text.corpus import Sentences

#: A feature that varies by less than this share of its size varies by rounding alone.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class KBestLists:
    """The decoder's k-best lists.

    Sentence `i` has the hypotheses `starts[i]:starts[i + 1]`, best first, or perhaps none.
    """

    hypotheses: Sentences
    features: Array  # a row per hypothesis
    starts: Int64s

    def ranked(self, weights: Float64s) -> "KBestLists":
        """Return the same lists, best first under these weights."""
        order = order_within(self.starts, (self.features * weights).sum(axis=1))
        return KBestLists(self.hypotheses.select(order), self.features[order], self.starts)

    def best_statistics(self, objective: Objective) -> Int64s:
        """Return the summed statistics of each sentence's first hypothesis."""
        answered = np.flatnonzero(np.diff(self.starts))
        best = objective.statistics(self.hypotheses.select(self.starts[answered]), answered)
        return best.sum(axis=1) + _unanswered_statistics(objective, answered)


def _unanswered_statistics(objective: Objective, answered: Int64s) -> Int64s:
    """Return the summed statistics of the sentences without hypotheses, which count as translated
    by an empty line.
    """
    missing = np.delete(np.arange(len(objective)), answered)
    return objective.statistics(Sentences.from_lists([[]] * len(missing)), missing).sum(axis=1)


@dataclass(frozen=True)
class Pool:
    """Distinct hypotheses, by sentence and then oldest first. A *list* is one sentence's."""

    objective: Objective
    sentences: Int64s
    features: Float32s
    statistics: Int32s
    fingerprints: Array

    @classmethod
    def of(cls, lists: KBestLists, objective: Objective) -> "Pool":
        sentences = np.repeat(np.arange(len(objective)), np.diff(lists.starts))
        features = np.ascontiguousarray(lists.features.T, np.float32)
        statistics = objective.statistics(lists.hypotheses, sentences)
        fingerprints = _fingerprints([sentences, *features.view(np.int32), *statistics])
        pool = cls(objective, sentences, features, statistics, fingerprints)
        finite = np.asarray(np.isfinite(features).all(axis=0))
        distinct = np.sort(np.unique(fingerprints, return_index=True)[1])
        return pool.select(distinct[finite[distinct]])

    def __len__(self) -> int:
        return len(self.sentences)

    def select(self, hypotheses: Int64s) -> "Pool":
        return Pool(
            self.objective,
            self.sentences[hypotheses],
            self.features.take(hypotheses, axis=1),
            self.statistics.take(hypotheses, axis=1),
            self.fingerprints[hypotheses],
        )

    def merged(self, other: "Pool") -> "Pool":
        known = np.isin(other.fingerprints, self.fingerprints, assume_unique=True)
        other = other.select(np.flatnonzero(~known))
        joined = Pool(
            self.objective,
            np.concatenate([self.sentences, other.sentences]),
            np.hstack([self.features, other.features]),
            np.hstack([self.statistics, other.statistics]),
            np.concatenate([self.fingerprints, other.fingerprints]),
        )
        return joined.select(np.argsort(joined.sentences, kind="stable"))

    @cached_property
    def starts(self) -> Int64s:
        """Return the lists' bounds: list `i` is `starts[i]:starts[i + 1]`. None is empty."""
        return np.append(np.flatnonzero(np.diff(self.sentences, prepend=-1)), len(self))

    @cached_property
    def _unanswered(self) -> Int64s:
        return _unanswered_statistics(self.objective, self.sentences[self.starts[:-1]])

    def centred(self, values: Array) -> Float64s:
        """Return one value per hypothesis, less the mean of its list."""
        sizes = np.diff(self.starts)
        means = np.add.reduceat(values, self.starts[:-1], dtype=np.float64) / sizes
        return values - np.repeat(means, sizes)

    def units(self) -> Float64s:
        """Return, for each weight, the change that moves scores within a list by about 1.

        That is one over a feature's standard deviation within the lists where it varies: over all
        lists, a rare feature's weight would run wild. It is 0 for a feature that is constant.
        """
        units = np.empty(len(self.features))
        for feature, values in enumerate(self.features):
            deviations = np.abs(self.centred(values))
            varying = np.count_nonzero(deviations > _ROUNDING * np.abs(values).max())
            units[feature] = np.sqrt(varying / np.square(deviations).sum()) if varying else 0
        return units

    def scores(self, weights: Float64s) -> Float32s:
        single = weights.astype(np.float32)
        scores: Float32s
        if np.count_nonzero(single) == 1:  # an axis, of which MERT searches many
            scores = single.sum() * self.features[np.flatnonzero(single)[0]]
        else:
            scores = np.einsum("f,fh->h", single, self.features)
        return scores

    def winners(self, weights: Float64s) -> Int64s:
        """Return the best hypothesis of each list. Of equals, the oldest."""
        scores, firsts = self.scores(weights), self.starts[:-1]
        highest = np.repeat(np.maximum.reduceat(scores, firsts), np.diff(self.starts))
        tied = np.flatnonzero(scores == highest)
        return tied[np.searchsorted(tied, firsts)]

    def total(self, hypotheses: Int64s) -> Int64s:
        """Return the statistics of the corpus, given one hypothesis from each list."""
        return self.statistics.take(hypotheses, axis=1).sum(axis=1) + self._unanswered

    def quality(self, weights: Float64s) -> float:
        """Return the smoothed metric of the winners, which tuning maximises."""
        return float(self.objective.smoothed(self.total(self.winners(weights))))


def size_in(units: Float64s, weights: Float64s) -> float:
    """Return the Euclidean length of the weights that can move, in `units`; 1 if they are all 0."""
    movable = units > 0
    return float(np.sqrt(np.square(weights[movable] / units[movable]).sum())) or 1.0


def _fingerprints(rows: list[Array]) -> Array:
    """Return a 64-bit hash of each column of integers."""
    bits = np.ones(len(rows[0]), np.uint64)
    for row in rows:
        bits = (bits + row.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        bits ^= bits >> np.uint64(32)
    return bits
