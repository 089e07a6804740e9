"""Fitting a grammar into a number of rules, by how likely each is to be used.

A rule's *usefulness* is the log of the odds that a translation of unseen text uses it, up to a
constant. It is a weighted sum of the rule's traits. The weights are from a logistic regression on
the development sets of three corpora together. `benchmarks/pruning.py --fit` repeats it with
today's models, which gives the same signs and somewhat other sizes.
"""

from collections.abc import Sequence

import numpy as np

from chiasm.grammar.occurrences import gap_counts, word_counts
from chiasm.grammar.options import PROBABILITIES
from chiasm.grammar.scoring import RankedRules
from chiasm.kernels.arrays import Array, Float64s

USEFULNESS = {
    "lex_source_given_target": -0.03,
    "p_target_given_source": 0.58,
    "log_support": 0.8,
    "seen_once": -1.36,
    "gaps": -0.39,
    "log_source_words": -1.99,
    "target_words": -0.12,
}


def traits(
    probabilities: Array, support: Array, gaps: Array, source_words: Array, target_words: Array
) -> dict[str, Array]:
    return {
        **dict(zip(PROBABILITIES, probabilities.T, strict=True)),
        "log_support": np.log(support),
        "seen_once": support == 1,
        "gaps": gaps,
        "log_source_words": np.log(source_words, dtype=np.float64),
        "target_words": target_words,
    }


def usefulness(ranked: RankedRules) -> Float64s:
    """Estimate how likely each rule is to be used.

    The best rule of a single word is always kept: without it, the word would be unknown.
    """
    occurrences = ranked.rules["occurrence"]
    words = word_counts(occurrences["source"]), word_counts(occurrences["target"])
    found = traits(ranked.probabilities, ranked.rules["support"], gap_counts(occurrences), *words)
    scores = np.zeros(len(occurrences))
    for name, weight in USEFULNESS.items():
        scores += weight * found[name]
    firsts = ranked.firsts()
    scores[firsts[occurrences["source"]["end"][firsts] == 1]] = np.inf
    return scores


def threshold(samples: Sequence[Float64s], room: float) -> float:
    """Return the usefulness that about `room` of the sampled rules reach."""
    scores = np.sort(np.concatenate(samples))
    return -np.inf if room >= len(scores) else float(scores[-max(1, int(room))])
