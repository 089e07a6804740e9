"""Rest costs: what a word is likely to score before all of its context is known.

The low orders of a Kneser-Ney model are made for backing off, and are poor guesses at that.
Heafield, Koehn and Lavie (2012) train separate low-order models instead. An imported model comes
without its text, so here they are derived from the model itself: P(w | h) is the share of w after h
in the text that the model would generate, found by power iteration.
"""

import numpy as np

from chiasm.lm.ngrams import NO_NGRAM, Ngrams
from chiasm.runtime.arrays import Float32s, Int32s
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START

_ITERATIONS = 8


class _Chain(Struct):
    """Plain probabilities. `matches[g]` is the share of words whose longest match is n-gram g."""

    word: Int32s
    context: Int32s
    suffix: Int32s
    prob: Float32s
    backoff: Float32s
    matches: Float32s
    reaching: Float32s  # the weight with which each n-gram is consulted as a context


@kernel
def _generate_word(chain: _Chain) -> None:
    matches, reaching = chain.matches, chain.reaching
    reaching[SENTENCE_START] = 0.0
    for ngram in range(len(matches)):
        ends = chain.word[ngram] == SENTENCE_END
        if ngram != SENTENCE_START:
            reaching[ngram] = 0.0 if ends else matches[ngram]
        reaching[SENTENCE_START] += matches[ngram] if ends else 0.0
        matches[ngram] = 0.0
    unconditioned = 0.0
    for ngram in range(len(matches) - 1, -1, -1):
        passed = reaching[ngram] * chain.backoff[ngram]
        if chain.suffix[ngram] == NO_NGRAM:
            unconditioned += passed
        else:
            reaching[chain.suffix[ngram]] += passed
    for ngram in range(len(matches)):
        context, suffix = chain.context[ngram], chain.suffix[ngram]
        if context == NO_NGRAM:
            matches[ngram] += unconditioned * chain.prob[ngram]
        else:
            matches[ngram] += reaching[context] * chain.prob[ngram]
            # That word does not back off from this context.
            matches[suffix] -= reaching[context] * chain.backoff[context] * chain.prob[suffix]


@kernel
def _add_to_suffixes(chain: _Chain) -> None:
    for ngram in range(len(chain.matches) - 1, -1, -1):
        if chain.suffix[ngram] != NO_NGRAM:
            chain.matches[chain.suffix[ngram]] += chain.matches[ngram]


def rest_costs(ngrams: Ngrams) -> Float32s:
    """For each n-gram, log10 P(its last word | the others), whatever came before them."""
    prob = np.float32(10) ** ngrams.log_prob
    prob[SENTENCE_START] = 0
    is_unigram = ngrams.context == NO_NGRAM
    chain = _Chain(
        word=ngrams.word,
        context=ngrams.context,
        suffix=ngrams.suffix,
        prob=prob,
        backoff=np.float32(10) ** np.minimum(ngrams.backoff, 1),
        matches=prob * is_unigram,
        reaching=np.empty_like(prob),
    )
    for _ in range(_ITERATIONS):
        _generate_word(chain)
    _add_to_suffixes(chain)
    shares = chain.matches
    with np.errstate(all="ignore"):
        costs = np.log10(
            shares / np.where(is_unigram, shares[is_unigram].sum(), shares[ngrams.context])
        )
    # A model that does not sum to 1 may give nonsense. Any finite guess keeps scores exact.
    return np.where(np.isfinite(costs), np.minimum(costs, 0), ngrams.log_prob)
