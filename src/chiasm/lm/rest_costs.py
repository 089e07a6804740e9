"""Rest costs: what a word is likely to score before all of its context is known.

The low orders of a Kneser-Ney model are made for backing off, and are poor guesses at that.
Heafield, Koehn and Lavie (2012) train separate low-order models instead. An imported model comes
without its text, so here they are derived from the model itself: P(w | h) is the share of w after h
in the text that the model would generate, found by power iteration.
"""

import numpy as np

from chiasm.kernels.arrays import Float32s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.ngrams import NO_NGRAM, Ngrams
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START

_ITERATIONS = 8
_BLOCK = 1 << 18


class _Chain(Struct):
    """The model as a Markov chain, in plain probabilities.

    `matches[g]` is the share of words whose longest match is n-gram g.
    """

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


def _shares(ngrams: Ngrams) -> Float32s:
    """Return, for each n-gram, the share of generated words at which it ends."""
    prob, backoff = np.float32(10) ** ngrams.log_prob, np.minimum(ngrams.backoff, 1)
    prob[SENTENCE_START] = 0
    chain = _Chain(
        word=ngrams.word,
        context=ngrams.context,
        suffix=ngrams.suffix,
        prob=prob,
        backoff=np.power(np.float32(10), backoff, out=backoff),
        matches=prob * (ngrams.context == NO_NGRAM),
        reaching=np.empty_like(prob),
    )
    for _ in range(_ITERATIONS):
        _generate_word(chain)
    _add_to_suffixes(chain)
    return chain.matches


def rest_costs(ngrams: Ngrams) -> Float32s:
    """Return, for each n-gram, log10 P(its last word | the others), whatever came before them."""
    shares = _shares(ngrams)
    all_words = shares[: ngrams.order_starts[1]].sum()
    costs = np.empty_like(shares)
    for start in range(0, len(shares), _BLOCK):
        block = slice(start, start + _BLOCK)
        contexts = ngrams.context[block]
        with np.errstate(all="ignore"):
            cost = np.log10(
                shares[block] / np.where(contexts == NO_NGRAM, all_words, shares[contexts])
            )
        # A model that does not sum to 1 may give nonsense. Any finite guess keeps scores exact.
        costs[block] = np.where(np.isfinite(cost), np.minimum(cost, 0), ngrams.log_prob[block])
    return costs
