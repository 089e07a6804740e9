"""BLEU (Papineni et al. 2002) over word ids, for tuning. Reported scores come from sacreBLEU.

Statistics add up over sentences. They lie along an array's first axis, in sacreBLEU's order: the
length, the closest reference's length, clipped matches by n, and n-grams by n.
"""

import math

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.metrics.ngram_matches import ReferenceNgrams, References, ngram_totals
from chiasm.metrics.objective import LENGTH
from chiasm.text.corpus import Sentences

ORDER = 4
REFERENCE_LENGTH = 1
MATCHES = 2
TOTALS = MATCHES + ORDER
STATISTICS = TOTALS + ORDER

#: What `smoothed_bleu` adds to the matches and totals of n-grams longer than a word.
SMOOTHING = 0.1
#: The brevity penalty's slope fades in over this range of length ratios, centred on 1.
_CORNER_WIDTH = 0.04


class Bleu:
    """The `Objective` for BLEU."""

    def __init__(self, references: References) -> None:
        self._ngrams = ReferenceNgrams(references, ORDER)
        # A row per sentence, shortest first so that it wins ties, and padded with the longest.
        lengths = [sorted(map(len, alternatives)) or [0] for alternatives in references]
        width = max(map(len, lengths), default=1)
        padded = [row + row[-1:] * (width - len(row)) for row in lengths]
        self._lengths = np.array(padded, np.int32).reshape(-1, width)

    def __len__(self) -> int:
        return len(self._lengths)

    def statistics(self, hypotheses: Sentences, sentences: Int64s) -> Int32s:
        lengths, choices = hypotheses.lengths(), self._lengths[sentences]
        closest = np.abs(choices - lengths[:, None]).argmin(axis=1)
        statistics = np.zeros((STATISTICS, len(hypotheses)), np.int32)
        statistics[LENGTH] = lengths
        statistics[REFERENCE_LENGTH] = choices[np.arange(len(closest)), closest]
        statistics[MATCHES:TOTALS] = self._ngrams.matches(hypotheses, sentences)
        statistics[TOTALS:] = ngram_totals(lengths, ORDER)
        return statistics

    def score(self, statistics: Array) -> float:
        return corpus_bleu(statistics)

    def smoothed(self, statistics: Array) -> Float64s:
        return smoothed_bleu(statistics)


def corpus_bleu(statistics: Array) -> float:
    """Return BLEU, from 0 to 100.

    As in sacreBLEU, orders without a match get 1/2, 1/4, … of one.
    """
    matches, totals = statistics[MATCHES:TOTALS], statistics[TOTALS:]
    if not (matches.any() and totals.all()):
        return 0.0
    matches = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0))
    return float(_from_precisions(matches / totals, statistics))


def smoothed_bleu(statistics: Array) -> Float64s:
    """Return the BLEU of each column, which is above 0 as soon as one word matches (after Lin and
    Och 2004).
    """
    precisions = (statistics[MATCHES:TOTALS] + SMOOTHING) / (statistics[TOTALS:] + SMOOTHING)
    precisions[0] = statistics[MATCHES] / np.maximum(statistics[TOTALS], 1)
    return _from_precisions(precisions, statistics)


def _from_precisions(precisions: Float64s, statistics: Array) -> Float64s:
    shortness = statistics[REFERENCE_LENGTH] / np.maximum(statistics[LENGTH], 1)
    return 100 * np.exp(np.minimum(1 - shortness, 0)) * precisions.prod(axis=0) ** (1 / ORDER)


@kernel
def set_bleu_gradient(background: Float64s, gradient: Float64s) -> None:
    """Set `gradient` to that of log BLEU, times the geometric mean of the matches, which is about
    BLEU times corpus length.
    """
    product = 1.0
    for n in range(ORDER):
        product *= background[MATCHES + n] + SMOOTHING
    size = math.pow(product, 1 / ORDER)
    for n in range(ORDER):
        gradient[MATCHES + n] = size / ORDER / (background[MATCHES + n] + SMOOTHING)
        gradient[TOTALS + n] = -size / ORDER / (background[TOTALS + n] + 1)
    length = background[LENGTH] + 1
    shortness = (background[REFERENCE_LENGTH] + 1) / length
    pressure = min(max(0.5 + (shortness - 1) / _CORNER_WIDTH, 0.0), 1.0)
    gradient[LENGTH] = size * pressure * shortness / length
    gradient[REFERENCE_LENGTH] = -size * pressure / length
