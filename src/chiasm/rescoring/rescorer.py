"""Searching for a k-best list with one set of weights, and ranking it with more features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chiasm.kernels.arrays import Float64s, order_within, ranges
from chiasm.rescoring.contexts import AlignedPairs
from chiasm.rescoring.network import Network, NetworkScorer
from chiasm.search.batch import Batch
from chiasm.search.decoder import Decoder
from chiasm.search.features import SearchGrammar
from chiasm.search.hypotheses import Hypotheses
from chiasm.search.word_links import word_links


@dataclass(frozen=True)
class Rescoring:
    networks: dict[str, Network]  # by feature name; their features follow the search's
    #: The search has weights of its own, because it must do without the networks.
    search_weights: dict[str, float]
    list_size: int


def ranked(found: Hypotheses, weights: Float64s, k: int) -> Hypotheses:
    """The `k` best of each list under these weights."""
    scores = (found.features * weights).sum(axis=1)
    order, kept = order_within(found.starts, scores), np.minimum(np.diff(found.starts), k)
    return replace(found, scores=scores).select(order[ranges(found.starts[:-1], kept)], kept)


class Rescorer:
    """One thread's, like the decoder that it wraps. `weights` has every feature, in order."""

    def __init__(self, decoder: Decoder, rescoring: Rescoring, weights: Sequence[float]) -> None:
        self._decoder, self._list_size = decoder, rescoring.list_size
        self._scorers = [NetworkScorer.create(network) for network in rescoring.networks.values()]
        self._weights = np.array(weights)

    def replace_last_grammar(self, grammar: SearchGrammar) -> None:
        self._decoder.replace_last_grammar(grammar)

    def search(self, batch: Batch, k: int = 1) -> Hypotheses:
        found = self._decoder.search(batch, max(k, self._list_size))
        pairs = AlignedPairs(
            sources=batch.sources,
            source_rows=np.repeat(np.arange(len(batch.sources)), np.diff(found.starts)),
            targets=found.words,
            links=word_links(found, self._decoder.scorer, batch),
        )
        features = np.column_stack([found.features, *(s.score(pairs) for s in self._scorers)])
        return ranked(replace(found, features=features), self._weights, k)
