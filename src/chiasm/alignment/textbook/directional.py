"""The textbook models, each trained in one direction without regard to the other."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np

from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.options import ModelName
from chiasm.alignment.textbook.em import DirectionalModel
from chiasm.alignment.textbook.fertility import FertilityModel
from chiasm.alignment.textbook.hmm import Hmm
from chiasm.alignment.textbook.ibm import Diagonal, Ibm1, Ibm2
from chiasm.alignment.textbook.lexicon import Lexicon, LikelyPairs
from chiasm.execution.progress import progress
from chiasm.execution.threads import ordered_map

_ITERATIONS = 5
_FERTILITY_ITERATIONS = 3
_DIAGONAL_PRIOR = 0.01
_FERTILITY_PRIOR = 0.01  # on the lexicon, or rare words would keep the links that they collect
_HMM_NULL_PROBABILITY = 0.2
_HMM_BEAM = 1e-8


def _stages(name: ModelName, shards: Sequence[Bitext], given_words: int) -> list[DirectionalModel]:
    """Return the models to train in turn.

    They share a lexicon, so each starts where the last stopped.
    """
    lexicon = Lexicon(shards)
    if name == "diagonal":
        return [DirectionalModel(lexicon, Diagonal(shards), _DIAGONAL_PRIOR)]
    stages = [DirectionalModel(lexicon, Ibm1())]
    if name == "ibm2":
        stages.append(DirectionalModel(lexicon, Ibm2(shards)))
    if name in ("hmm", "ibm3", "ibm4"):
        one_class = np.ones(given_words, np.int32)
        hmm = Hmm(one_class, _HMM_NULL_PROBABILITY, _HMM_BEAM)
        stages.append(DirectionalModel(lexicon, hmm, None if name == "hmm" else _FERTILITY_PRIOR))
    return stages


def _train(bitext: Bitext, name: ModelName, threads: int, description: str) -> DirectionalModel:
    shards = bitext.shards()
    stages = _stages(name, shards, bitext.given.words.max() + 1)
    with progress(description, len(stages) * _ITERATIONS) as advance:
        for model in stages:
            for _ in range(_ITERATIONS):
                model.iterate(shards, threads)
                advance(1)
    return stages[-1]


def train_fertility(
    bitext: Bitext, number: Literal[3, 4], threads: int, description: str
) -> tuple[Lexicon, FertilityModel]:
    """Train IBM Model 3 or 4, after Model 1 and the HMM."""
    hmm = _train(bitext, "ibm3" if number == 3 else "ibm4", threads, description)
    shards = bitext.shards()
    with progress(f"{description} by Model {number}", _FERTILITY_ITERATIONS + 1) as advance:
        fertility = FertilityModel(number, bitext, hmm)
        fertility.start(shards, threads)
        advance(1)
        for _ in range(_FERTILITY_ITERATIONS):
            DirectionalModel(hmm.lexicon, fertility, hmm.prior).iterate(shards, threads)
            advance(1)
    return hmm.lexicon, fertility


def align_direction(
    bitext: Bitext, name: ModelName, threads: int, description: str
) -> tuple[Choices, LikelyPairs]:
    if name in ("ibm3", "ibm4"):
        number: Literal[3, 4] = 3 if name == "ibm3" else 4
        model = DirectionalModel(*train_fertility(bitext, number, threads, description))
    else:
        model = _train(bitext, name, threads, description)
    unigram = np.bincount(bitext.emitted.words) / len(bitext.emitted.words)
    decode = partial(model.decode, unigram=unigram)
    choices = Choices.concatenate(list(ordered_map(decode, bitext.shards(), threads)))
    return choices, model.lexicon.likely_pairs()
