"""The textbook models, each trained in one direction without regard to the other."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.em import DirectionalModel
from chiasm.alignment.hmm import Hmm
from chiasm.alignment.ibm import Diagonal, Ibm1, Ibm2
from chiasm.alignment.lexicon import Lexicon
from chiasm.alignment.options import ModelName
from chiasm.runtime.executor import ordered_map
from chiasm.runtime.progress import progress

_ITERATIONS = 5
_DIAGONAL_PRIOR = 0.01
_HMM_NULL_PROBABILITY = 0.2
_HMM_BEAM = 1e-8


def _stages(name: ModelName, shards: Sequence[Bitext], given_words: int) -> list[DirectionalModel]:
    """The models to train in turn. They share a lexicon, so each starts where the last stopped."""
    lexicon = Lexicon(shards)
    if name == "diagonal":
        return [DirectionalModel(lexicon, Diagonal(shards), _DIAGONAL_PRIOR)]
    stages = [DirectionalModel(lexicon, Ibm1())]
    if name == "ibm2":
        stages.append(DirectionalModel(lexicon, Ibm2(shards)))
    if name == "hmm":
        one_class = np.ones(given_words, np.int32)
        stages.append(DirectionalModel(lexicon, Hmm(one_class, _HMM_NULL_PROBABILITY, _HMM_BEAM)))
    return stages


def align_direction(bitext: Bitext, name: ModelName, threads: int, description: str) -> Choices:
    shards = bitext.shards()
    stages = _stages(name, shards, bitext.given.words.max() + 1)
    with progress(description, len(stages) * _ITERATIONS + 1) as advance:
        for model in stages:
            for _ in range(_ITERATIONS):
                model.iterate(shards, threads)
                advance(1)
        unigram = np.bincount(bitext.emitted.words) / len(bitext.emitted.words)
        parts = list(ordered_map(partial(stages[-1].decode, unigram=unigram), shards, threads))
        advance(1)
    return Choices.concatenate(parts)
