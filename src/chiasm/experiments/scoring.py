"""BLEU of systems that were tuned several times, and the test of their differences.

The paired bootstrap (Koehn 2004) resamples the test sentences. Each resample scores a system by the
mean over its tuning runs, as Clark et al. (2011) advise, so no one lucky run decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chiasm.kernels.arrays import Float64s, Int64s
from chiasm.metrics.bleu import MATCHES, ORDER, REFERENCE_LENGTH, corpus_bleu, smoothed_bleu
from chiasm.metrics.bootstrap import paired_bootstrap
from chiasm.metrics.objective import LENGTH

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


def p_value(system: Matches, baseline: Matches, seed: int = 0) -> float:
    """Return the p-value of the difference in mean BLEU.

    With one run each, it is the one that `chiasm evaluate --baseline` gives.
    """

    def difference(times_drawn: Int64s) -> float:
        return float(np.mean(system.bleu(times_drawn)) - np.mean(baseline.bleu(times_drawn)))

    return paired_bootstrap(difference, system.counts.shape[2], seed)
