"""chrF (Popović 2015) of word ids, for tuning. Reported scores come from sacreBLEU.

As there, it counts character n-grams up to 6 without spaces, recall counts twice, and a hypothesis
is compared with the one reference that suits it best. The statistics are the hypothesis' n-grams by
n, the reference's, and the matches.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.metrics.ngram_matches import ReferenceNgrams, References, ngram_totals
from chiasm.text.corpus import Sentences

_ORDER = 6
_TOTALS, _REFERENCE_TOTALS, _MATCHES = 0, _ORDER, 2 * _ORDER
_BETA_SQUARED = 4
_LETTERS_PER_WORD = 5
#: Recall counts twice, so padding pays: left alone, poor drafts grow by half. Tuning is penalised
#: for characters beyond this many times the references'.
_MOST_LENGTH = 1.1
#: The penalty's slope fades in over this range of lengths, as a share of that limit.
_CORNER_WIDTH = 0.04


class Chrf:
    """The `Objective` for chrF. `spell` gives the text of a word's id."""

    def __init__(self, references: References, spell: Callable[[int], str]) -> None:
        self._codes = cache(lambda word: list(map(ord, "".join(spell(word).split()))))
        spelt = [
            [[code for word in words for code in self._codes(word)] for words in alternatives]
            for alternatives in references
        ]
        self._starts = np.cumsum([0, *(len(own) or 1 for own in spelt)])
        apart = [[codes] for own in spelt for codes in own or [[]]]
        self._lengths = np.array([len(codes) for [codes] in apart], np.int64)
        self._ngrams = ReferenceNgrams(apart, _ORDER)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def statistics(self, hypotheses: Sentences, sentences: Int64s) -> Int32s:
        characters = self._characters(hypotheses)
        firsts, counts = self._starts[sentences], np.diff(self._starts)[sentences]
        best = self._against(characters, firsts)
        for place in range(1, counts.max(initial=1)):
            other = self._against(characters, firsts + np.minimum(place, counts - 1))
            best = np.where(plain_chrf(other) > plain_chrf(best), other, best)
        return best

    def _characters(self, hypotheses: Sentences) -> Sentences:
        words, places = np.unique(hypotheses.words, return_inverse=True)
        spelt = Sentences.from_lists(map(self._codes, words.tolist())).select(places)
        return spelt.replace(starts=spelt.starts[hypotheses.starts])

    def _against(self, characters: Sentences, references: Int64s) -> Int32s:
        theirs = ngram_totals(self._lengths[references], _ORDER)
        ours = ngram_totals(characters.lengths(), _ORDER) * (theirs > 0)
        matches = self._ngrams.matches(characters, references)
        return np.vstack([ours, theirs, matches]).astype(np.int32)

    def score(self, statistics: Array) -> float:
        return float(self.smoothed(statistics))

    def smoothed(self, statistics: Array) -> Float64s:
        """Return chrF, less a penalty for excess length that mirrors BLEU's for brevity."""
        ratio = statistics[_TOTALS] / np.maximum(statistics[_REFERENCE_TOTALS], 1)
        return plain_chrf(statistics) * np.exp(np.minimum(1 - ratio / _MOST_LENGTH, 0))


def plain_chrf(statistics: Array) -> Float64s:
    """Return the chrF of each column, from 0 to 100."""
    ours, theirs, matches = np.split(statistics, 3)
    orders = np.maximum(np.count_nonzero((ours > 0) & (theirs > 0), axis=0), 1)
    precision = (matches / np.maximum(ours, 1)).sum(axis=0) / orders
    recall = (matches / np.maximum(theirs, 1)).sum(axis=0) / orders
    mean = np.maximum(_BETA_SQUARED * precision + recall, 1e-12)
    return 100 * (1 + _BETA_SQUARED) * precision * recall / mean


@kernel
def set_chrf_gradient(background: Float64s, gradient: Float64s) -> None:
    """Set `gradient` to that of `Chrf.smoothed`, times about the corpus' length in words."""
    precision = recall = 1e-6
    for n in range(_ORDER):
        precision += background[_MATCHES + n] / (background[_TOTALS + n] + 1) / _ORDER
        recall += background[_MATCHES + n] / (background[_REFERENCE_TOTALS + n] + 1) / _ORDER
    size = (background[_REFERENCE_TOTALS] + 1) / _LETTERS_PER_WORD / _ORDER
    size *= (1 + _BETA_SQUARED) / (_BETA_SQUARED * precision + recall) ** 2
    by_precision, by_recall = size * recall**2, size * _BETA_SQUARED * precision**2
    for n in range(_ORDER):
        ours, theirs = background[_TOTALS + n] + 1, background[_REFERENCE_TOTALS + n] + 1
        gradient[_MATCHES + n] = by_precision / ours + by_recall / theirs
        gradient[_TOTALS + n] = -by_precision * background[_MATCHES + n] / ours**2
        gradient[_REFERENCE_TOTALS + n] = -by_recall * background[_MATCHES + n] / theirs**2
    allowed = _MOST_LENGTH * (background[_REFERENCE_TOTALS] + 1)
    pressure = min(max(0.5 + (background[_TOTALS] / allowed - 1) / _CORNER_WIDTH, 0.0), 1.0)
    whole = _ORDER * (by_precision * precision + by_recall * recall)  # by Euler's theorem
    gradient[_TOTALS] -= pressure * whole / allowed
    gradient[_REFERENCE_TOTALS] += (
        pressure * whole * _MOST_LENGTH * background[_TOTALS] / allowed**2
    )
