"""IBM Models 3 and 4 (Brown et al. 1993), climbing from the HMM's links (Och and Ney 2003).

Model 3 places each word by its distance from the diagonal. Model 4 places it relative to the cept
before, given induced word classes. Each row of counts is smoothed towards the sum of all rows.

p1 is not re-estimated: the distortions waste probability on impossible positions and NULL's words
do not, so EM would hand ever more words to NULL.
"""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.textbook.cepts import Cepts
from chiasm.alignment.textbook.em import DirectionalModel, Distortion
from chiasm.alignment.textbook.fertility_tables import FERTILITIES, JUMPS, MAX_JUMP, FertilityTables
from chiasm.alignment.textbook.hill_climbing import Neighbourhood, climb
from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Float32s, Float64s, Int16s, Int32s
from chiasm.text.corpus import FIRST_WORD, Sentences
from chiasm.text.word_classes import induce_classes

_CLASSES = 50
_INSERTION = 0.1
_LEAST_NEIGHBOUR = 1e-3
#: How many events of the average row are added to each row's own.
_FERTILITY_SMOOTHING = 32.0
_JUMP_SMOOTHING = 50.0
#: Counted before any text is seen.
_PRIOR_FERTILITIES = 0.25 ** np.abs(np.arange(FERTILITIES) - 1.0)
_PRIOR_JUMPS = np.ones(JUMPS)
_PRIOR_TAIL_JUMPS = np.where(np.arange(JUMPS) > MAX_JUMP, 1.0, 1e-30)  # they only go forward


def _smoothed(counts: Float64s, prior: Float64s, strength: float) -> Float32s:
    rows = np.maximum(counts, 0).reshape(-1, len(prior))  # rounding may leave a count below 0
    pooled = rows.sum(axis=0) + prior
    rows += strength * pooled / pooled.sum()
    return np.log(rows / rows.sum(axis=1, keepdims=True)).astype(np.float32).ravel()


def _classes(sentences: Sentences, model: int) -> Int32s:
    size = max(int(sentences.words.max()) + 1, FIRST_WORD)
    return induce_classes(sentences, size, _CLASSES) if model == 4 else np.zeros(size, np.int32)


class FertilityModel(Distortion):
    def __init__(self, model: Literal[3, 4], bitext: Bitext, hmm: DirectionalModel) -> None:
        """Set up the model to climb from the links of `hmm`. Call `start` once that is trained."""
        self._model, self._hmm = model, hmm
        given_classes = _classes(bitext.given, model)
        class_count = FIRST_WORD + _CLASSES if model == 4 else 1
        self.tables = FertilityTables(
            fertilities=np.zeros(len(given_classes) * FERTILITIES, np.float32),
            heads=np.zeros(class_count**2 * JUMPS, np.float32),
            tails=np.zeros(class_count * JUMPS, np.float32),
            given_classes=given_classes,
            emitted_classes=_classes(bitext.emitted, model),
            class_count=class_count,
            insertion=_INSERTION,
        )

    def start(self, shards: Sequence[Bitext], threads: int) -> None:
        """Estimate the tables from the HMM's links."""
        lexicon = self._hmm.lexicon

        def count(shard: Bitext) -> Float64s:
            emissions = lexicon.probabilities.take(lexicon.entries(shard))
            return self._climb(shard, emissions, math.inf)[2]

        self.update(sum(ordered_map(count, shards, threads), np.zeros(1)))

    def infer(self, shard: Bitext, emissions: Float64s) -> tuple[Float64s, Float64s]:
        return self._climb(shard, emissions, _LEAST_NEIGHBOUR)[1:]

    def update(self, statistics: Float64s) -> None:
        tables = self.tables
        bounds = np.cumsum([len(tables.fertilities), len(tables.heads)])
        fertilities, heads, tails = np.split(statistics, bounds)
        tables.fertilities = _smoothed(fertilities, _PRIOR_FERTILITIES, _FERTILITY_SMOOTHING)
        tables.heads = _smoothed(heads, _PRIOR_JUMPS, _JUMP_SMOOTHING)
        tables.tails = _smoothed(tails, _PRIOR_TAIL_JUMPS, _JUMP_SMOOTHING)

    def viterbi(self, shard: Bitext, emissions: Float64s) -> Int16s:
        """Return the summit of the climb, which need not be the highest."""
        return self._climb(shard, emissions, 1.0)[0]

    def _climb(
        self, shard: Bitext, emissions: Float64s, least: float
    ) -> tuple[Int16s, Float64s, Float64s]:
        choices = self._hmm.distortion.viterbi(shard, emissions)
        pair, posteriors = Cepts.create(self.tables, self._model, shard), np.zeros_like(emissions)
        climb(Neighbourhood.create(shard, least), pair, shard, emissions, choices, posteriors)
        counts = np.concatenate([pair.fertility_counts, pair.head_counts, pair.tail_counts])
        return choices, np.maximum(posteriors, 0, out=posteriors), counts
