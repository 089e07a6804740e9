"""Reranking by the model's neural joint models."""

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s
from chiasm.model.parts.networks import NETWORKS, Networks
from chiasm.search.source_context.contexts import AlignedPairs
from chiasm.search.source_context.network import NetworkScorer
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker

#: Of each network before tuning, beside that of the language model.
_WEIGHT = 0.6


class _Scorers:
    """Lends each call a set of scorers of its own. A cluster's workers get a copy."""

    def __init__(self, networks: Networks) -> None:
        self._networks = list(networks.by_feature.values())
        self._idle: list[list[NetworkScorer]] = []

    def __call__(self, pairs: AlignedPairs) -> Float64s:
        try:
            scorers = self._idle.pop()
        except IndexError:
            scorers = list(map(NetworkScorer.create, self._networks))
        columns = np.column_stack([scorer.score(pairs) for scorer in scorers])
        self._idle.append(scorers)
        return columns


class NetworkReranker(Reranker):
    reads_links = True

    def __init__(self, setup: Setup, networks: Networks) -> None:
        weight = _WEIGHT * abs(setup.model.weights.get("lm", 0.0))
        self.features = dict.fromkeys(networks.by_feature, weight)
        self.list_size = networks.list_size
        self._score = setup.workers.remote(_Scorers(networks))

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        networks = NETWORKS.of(setup.model)
        return cls(setup, networks) if networks else None

    def columns(self, candidates: Candidates) -> Float64s:
        assert candidates.links is not None
        pairs = AlignedPairs(
            sources=candidates.batch.numbered.sources,
            source_rows=candidates.found.sentence_of_each(),
            targets=candidates.found.words,
            links=candidates.links,
        )
        return self._score(pairs)
