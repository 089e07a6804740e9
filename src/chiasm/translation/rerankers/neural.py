"""Reranking by the model's encoder-decoders."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s, Int64s
from chiasm.model.parts.neural import NEURAL, NeuralModel, require_libraries
from chiasm.text.corpus import Sentences
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker

if TYPE_CHECKING:
    from chiasm.neural.network import EncoderDecoder

#: Before tuning, beside the weights of the language models together. The search has weights that
#: suit it alone, so `network_words` makes up for what the networks charge for length.
_WEIGHTS = {"network_forward": 1.3, "network_backward": 1.3, "network_words": 2.0}
#: In words. No network was trained on a longer sentence.
_LONGEST_SENTENCE = 150


class _Networks:
    """They are built when they are first used. A cluster's workers get a copy."""

    def __init__(self, part: NeuralModel) -> None:
        self._part = part

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._part,)

    @cached_property
    def _networks(self) -> list["EncoderDecoder"]:
        from chiasm.neural.network import EncoderDecoder, best_device

        sizes = len(self._part.source), len(self._part.target)
        networks = [EncoderDecoder(*sizes).to(best_device()) for _ in self._part.weights]
        for network, weights in zip(networks, self._part.weights, strict=True):
            network.load(weights)
        return networks

    def __call__(self, sources: Sentences, targets: Sentences, owners: Int64s) -> Float64s:
        from chiasm.neural.scoring import score_lists

        directions = zip(self._networks, (False, True), strict=True)
        return np.column_stack(
            [score_lists(own, sources, targets, owners, backward) for own, backward in directions]
        )


class NeuralReranker(Reranker):
    def __init__(self, setup: Setup, part: NeuralModel) -> None:
        require_libraries("A model that was trained with --neural")
        nat = setup.model.weight_of_fluency
        self.features = {name: nat * weight for name, weight in _WEIGHTS.items()}
        self._part, self._score = part, setup.workers.remote(_Networks(part))

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        part = NEURAL.in_use(setup.model)
        return cls(setup, part) if part else None

    def columns(self, candidates: Candidates) -> Float64s:
        found, batch = candidates.found, candidates.batch
        owners, columns = found.sentence_of_each(), np.zeros((len(found.scores), len(_WEIGHTS)))
        bodies = [own.body * (len(own.body) <= _LONGEST_SENTENCE) for own in batch.sentences]
        rows = np.flatnonzero(np.array(list(map(len, bodies)))[owners])
        if len(rows):
            words = found.words.select(rows)
            targets = self._part.target.cut(map(batch.targets.word, own.tolist()) for own in words)
            scores = self._score(self._part.source.cut(bodies), targets, owners[rows])
            columns[rows] = np.column_stack([scores, words.lengths()])
        return columns
