"""A back-off language model as a list of n-grams: what estimation and ARPA files both give."""

from dataclasses import dataclass

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Float32s, Int32s, Int64s

MAX_ORDER = 6
NO_NGRAM = -1
#: Ids have 32 bits, and an automaton has one more entry than there are n-grams.
MAX_NGRAMS = 2**31 - 2


@dataclass(frozen=True)
class Ngrams:
    """One entry per n-gram, shortest first. An n-gram's id is its place in the arrays.

    Every id of the vocabulary has a unigram, and the unigram's id is the word's. Every n-gram's
    context (all but its last word) and suffix (all but its first) are n-grams too, and `NO_NGRAM`
    for a unigram. Probabilities and back-off weights are in log10, as in ARPA files.
    """

    order_starts: Int64s  # n-grams of n words are order_starts[n - 1]:order_starts[n]
    word: Int32s  # the last word
    context: Int32s
    suffix: Int32s
    log_prob: Float32s
    backoff: Float32s

    @property
    def order(self) -> int:
        return len(self.order_starts) - 1


def check_size(ngrams: int) -> None:
    if ngrams > MAX_NGRAMS:
        raise ChiasmError(
            f"The text has {ngrams:,} or more distinct n-grams, and a language model can number "
            f"only {MAX_NGRAMS:,}. Use less text."
        )
