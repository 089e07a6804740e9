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
    from chiasm.neural.scoring import ListScorer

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
    def _scorers(self) -> list["ListScorer"]:
        from chiasm.neural.network import EncoderDecoder, best_device
        from chiasm.neural.scoring import ListScorer

        sizes, scorers = (len(self._part.source), len(self._part.target)), []
        for weights, backward in zip(self._part.weights, (False, True), strict=True):
            network = EncoderDecoder(*sizes).to(best_device())
            network.load(weights)
            scorers.append(ListScorer(network, backward))
        return scorers

    def __call__(self, sources: Sentences, targets: Sentences, owners: Int64s) -> Float64s:
        return np.column_stack([score(sources, targets, owners) for score in self._scorers])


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
            distinct, hypotheses = candidates.words
            words = hypotheses.select(rows)
            cut = self._part.target.cut([word] for word in distinct).select(words.words)
            targets = Sentences(words=cut.words, starts=cut.starts[words.starts])
            scores = self._score(self._part.source.cut(bodies), targets, owners[rows])
            columns[rows] = np.column_stack([scores, words.lengths()])
        return columns
