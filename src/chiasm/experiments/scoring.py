"""BLEU of systems that were tuned several times, and the test of their differences.

A system's score is the mean over its tuning runs, as Clark et al. (2011) advise, so no one lucky
run decides. A sentence is swapped or drawn with all of its runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chiasm.kernels.arrays import Float64s, Int64s
from chiasm.metrics.bleu import (
    MATCHES,
    ORDER,
    REFERENCE_LENGTH,
    STATISTICS,
    TOTALS,
    corpus_bleu,
    smoothed_bleu,
)
from chiasm.metrics.objective import LENGTH
from chiasm.metrics.significance import Interval, interval, p_value

#: Precisions are reported up to this length of n-gram. BLEU itself stops at `ORDER`.
LONGEST_NGRAM = 8

_TOTALS = MATCHES + LONGEST_NGRAM
_OF_BLEU = [*range(MATCHES + ORDER), *range(_TOTALS, _TOTALS + ORDER)]


@dataclass(frozen=True)
class Matches:
    """sacreBLEU's statistics for one system, by run, statistic and sentence."""

    counts: Float64s

    @cached_property
    def _of_bleu(self) -> Float64s:
        return self.counts[:, _OF_BLEU]

    @property
    def by_sentence(self) -> Float64s:
        """Return a row for each sentence, with BLEU's statistics for one run after another."""
        return self._of_bleu.reshape(-1, self.counts.shape[2]).T

    def bleu(self, times_drawn: Int64s | int = 1) -> list[float]:
        """Return each run's BLEU, with each sentence counted `times_drawn` times."""
        return [corpus_bleu(run) for run in (self._of_bleu * times_drawn).sum(axis=2)]

    def sentence_bleu(self, run: int) -> Float64s:
        return smoothed_bleu(self._of_bleu[run])

    def precisions(self) -> list[float]:
        """Return the n-gram precisions in percent, as means over the runs."""
        sums = self.counts.sum(axis=2)
        shares = sums[:, MATCHES:_TOTALS] / np.maximum(sums[:, _TOTALS:], 1)
        return (100 * shares.mean(axis=0)).tolist()

    def length_ratio(self) -> float:
        return float(self.counts[:, LENGTH].sum() / max(self.counts[:, REFERENCE_LENGTH].sum(), 1))


def count_matches(
    runs: Sequence[Sequence[str]], references: Sequence[Sequence[str]], tokenizer: str
) -> Matches:
    from sacrebleu import BLEU

    metric = BLEU(tokenize=tokenizer, max_ngram_order=LONGEST_NGRAM, effective_order=True)
    rows = [
        [
            [score.sys_len, score.ref_len, *score.counts, *score.totals]
            for score in map(metric.sentence_score, translations, references)
        ]
        for translations in runs
    ]
    return Matches(np.array(rows, np.float64).transpose(0, 2, 1))


def bleu_signature(references: Sequence[Sequence[str]], tokenizer: str) -> str:
    from sacrebleu import BLEU

    streams = [[reference] for reference in references[0]]
    return str(BLEU(tokenize=tokenizer, references=streams).get_signature())


def compare(system: Matches, baseline: Matches, seed: int = 0) -> tuple[float, Interval | None]:
    """Return the p-value and the 95% interval of the difference in mean BLEU.

    The systems have equally many runs. With one each, `chiasm evaluate --baseline` gives the same.
    """
    compared = system.by_sentence, baseline.by_sentence, _mean_bleu, seed
    return p_value(*compared), interval(*compared)


def _mean_bleu(totals: Float64s) -> Float64s:
    """Score each row, which holds one run's statistics after another's.

    This is `corpus_bleu`, for thousands of rows at once.
    """
    statistics = totals.reshape(len(totals), -1, STATISTICS).T
    matches, ngrams = statistics[MATCHES:TOTALS], statistics[TOTALS:]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=0))
    precision = (smoothed / np.maximum(ngrams, 1)).prod(axis=0) ** (1 / ORDER)
    shortness = statistics[REFERENCE_LENGTH] / np.maximum(statistics[LENGTH], 1)
    bleu = 100 * np.exp(np.minimum(1 - shortness, 0)) * precision
    return (bleu * (matches.any(axis=0) & ngrams.all(axis=0))).mean(axis=0)
