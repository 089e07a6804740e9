"""Reranking by the runs of letters that the right translation can be expected to have.

Where words have many forms, the right one was seldom seen, and whole words say little. Each source
word predicts the runs of all the words that it and its kin were linked to. So a form wins that has
what those words have in common: their stem, and their usual endings.
"""

from functools import lru_cache
from itertools import pairwise
from types import MappingProxyType

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Float32s, Float64s, Int32s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.model.model import Model
from chiasm.model.parts.letter_rates import LETTER_RATES, runs_of
from chiasm.model.parts.lexicon import LEXICON, LinkCounts
from chiasm.model.parts.word_families import WORD_FAMILIES, WordFamilies
from chiasm.text.corpus import Sentences
from chiasm.translation.decoding.batch import ExtendedVocabulary
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker

_KIN = 8
#: What an occurrence of a word's kin counts for, beside one of its own.
_KIN_SHARE = 0.3
_LEAST_PROBABILITY = 0.002
_CACHED_WORDS = 1 << 12
_NO_RUNS = np.empty(0, np.int64)


class LetterRunsReranker(Reranker):
    """Both features add up, over a hypothesis' distinct runs, the chance that a run is right.

    `predicted_runs` judges that by the source words, and `common_runs` by their number alone.
    """

    features = MappingProxyType({"predicted_runs": 0.03, "common_runs": 0.01})
    list_size = 400  # the search knows nothing of runs, and its best differ in few words

    def __init__(
        self, model: Model, links: LinkCounts, families: WordFamilies, rates: Float32s
    ) -> None:
        self._model, self._links, self._families, self._rates = model, links, families, rates
        self._predictions = lru_cache(_CACHED_WORDS)(self._predict)

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model = setup.model
        lexicon, families = LEXICON.of(model), WORD_FAMILIES.of(model)
        rates = LETTER_RATES.of(model)
        if lexicon is None or families is None or rates is None:
            return None
        return cls(model, lexicon.words, families, rates)

    def columns(self, candidates: Candidates) -> Float64s:
        found, batch = candidates.found, candidates.batch
        lists = zip(batch.sentences, pairwise(found.starts.tolist()), strict=True)
        return np.concatenate(
            [
                self._columns(own.body, found.words.between(*rows), batch.targets)
                for own, rows in lists
            ]
        )

    def _predict(self, word: str) -> tuple[Int64s, Float64s]:
        """Return runs, and how often the translation of this word has each."""
        words, counts = self._model.source.vocabulary, self._links.source_counts
        kin = self._families.kin(word, words, counts, _KIN)
        shares = {own.word: _KIN_SHARE * counts[own.word] for own in kin}
        shares[words.id(word)] = counts[words.id(word)]
        total, runs, chances = sum(shares.values()) + 0.5, [_NO_RUNS], [0.0]
        for source, share in shares.items():
            for target, probability, _ in self._links.translations(source):
                if (chance := probability * share / total) >= _LEAST_PROBABILITY:
                    runs.append(runs_of(self._model.target.vocabulary.word(target)))
                    chances.append(chance)
        distinct, places = np.unique(np.concatenate(runs), return_inverse=True)
        return distinct, np.bincount(places, np.repeat(chances, list(map(len, runs))))

    def _columns(
        self, source: list[str], hypotheses: Sentences, targets: ExtendedVocabulary
    ) -> Float64s:
        words, places = np.unique(hypotheses.words, return_inverse=True)
        spelt = [runs_of(targets.word(id)) for id in words.tolist()]
        runs, numbers = np.unique(np.concatenate([_NO_RUNS, *spelt]), return_inverse=True)
        predicted = np.zeros(len(runs))
        for own, chances in map(self._predictions, source if len(runs) else ()):
            nearest = np.minimum(np.searchsorted(runs, own), len(runs) - 1)
            is_used = runs[nearest] == own
            predicted[nearest[is_used]] += chances[is_used]
        common = len(source) * self._rates[runs % len(self._rates)].astype(np.float64)
        by_word = Sentences(words=numbers.astype(np.int32), starts=starts_of(list(map(len, spelt))))
        numbered = hypotheses.replace(words=places.astype(np.int32))
        sums = np.zeros((2, len(hypotheses)))
        for row, expected in zip(sums, (predicted, common), strict=True):
            last_user = np.full(len(runs), -1, np.int32)
            _add_distinct(numbered, by_word, -np.expm1(-expected), last_user, row)
        return sums.T


@kernel
def _add_distinct(
    hypotheses: Sentences, runs: Sentences, values: Float64s, last_user: Int32s, sums: Float64s
) -> None:
    """Add to each hypothesis' sum the value of each run that some word of it has."""
    for hypothesis in range(len(sums)):
        for place in range(hypotheses.starts[hypothesis], hypotheses.starts[hypothesis + 1]):
            word = hypotheses.words[place]
            for index in range(runs.starts[word], runs.starts[word + 1]):
                run = runs.words[index]
                sums[hypothesis] += values[run] * (last_user[run] != hypothesis)
                last_user[run] = hypothesis
