"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), as lmplz has it (Heafield et al. 2013).

    p(w | h) = (a(hw) - D(a(hw))) / Σ a(h·) + γ(h) p(w | h without its first word)
    γ(h)     = Σ D(a(h·)) / Σ a(h·)

The adjusted count `a` is the plain count at the top order and for n-grams that start with `<s>`.
Elsewhere it is the number of distinct words seen to the n-gram's left. The recursion ends in the
uniform distribution over every id but `<s>`.

An n-gram is the pair (its context's id, its last word), so each order is counted by one sort of
64-bit keys, and comes out sorted by context and then word.
"""

from dataclasses import dataclass

import numpy as np

from chiasm.lm.ngrams import MAX_ORDER, NO_NGRAM, Ngrams
from chiasm.runtime.arrays import Float64s, Int32s, Int64s, starts_of
from chiasm.runtime.errors import ChiasmError
from chiasm.runtime.progress import progress
from chiasm.runtime.workers import Workers
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, Sentences

#: For adjusted counts of 0, 1, 2 and more, where the text is too small to estimate discounts.
_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


@dataclass(frozen=True)
class _Counts:
    """The n-grams of one order. Contexts and suffixes are numbered within the order below."""

    word: Int32s
    context: Int32s
    suffix: Int32s
    count: Int32s


def estimate(sentences: Sentences, vocabulary_size: int, order: int, workers: Workers) -> Ngrams:
    """Ids that the text does not use are as likely as `<unk>`."""
    if not 1 <= order <= MAX_ORDER:
        raise ChiasmError(f"A language model's order must be from 1 to {MAX_ORDER}, not {order}.")
    orders = _count(_with_markers(sentences), vocabulary_size, order)
    log_probs, backoffs = [], []
    probability = np.array([1 / (vocabulary_size - 1)])  # of the empty n-gram
    for counts, longer in zip(orders, [*orders[1:], None], strict=True):
        probability, gamma = _interpolate(counts, _adjusted_counts(counts, longer), probability)
        log_probs.append(np.log10(probability).astype(np.float32))
        backoffs.append(np.log10(gamma).astype(np.float32))
    log_probs[0][SENTENCE_START] = 0  # it is given, never predicted

    order_starts = starts_of([len(counts.word) for counts in orders])
    offsets = [NO_NGRAM, *order_starts[:-2].tolist()]
    return Ngrams(
        order_starts=order_starts,
        word=np.concatenate([counts.word for counts in orders]),
        context=np.concatenate([c.context + o for c, o in zip(orders, offsets, strict=True)]),
        suffix=np.concatenate([c.suffix + o for c, o in zip(orders, offsets, strict=True)]),
        log_prob=np.concatenate(log_probs),
        backoff=np.concatenate([*backoffs[1:], np.zeros_like(log_probs[-1])]),
    )


def _with_markers(sentences: Sentences) -> Int32s:
    """The whole text as one run of words, each sentence between `<s>` and `</s>`."""
    boundaries = np.repeat(sentences.starts, 2)[1:-1]
    markers = np.tile([SENTENCE_START, SENTENCE_END], len(sentences))
    return np.insert(sentences.words, boundaries, markers)


def _count(text: Int32s, vocabulary_size: int, order: int) -> list[_Counts]:
    count = np.bincount(text, minlength=vocabulary_size).astype(np.int32)
    count[SENTENCE_START] = 0
    empty = np.zeros(vocabulary_size, np.int32)
    orders = [_Counts(np.arange(vocabulary_size, dtype=np.int32), empty, empty, count)]
    ending_at = text.copy()  # the id of the current order's n-gram that ends at each of `ends`
    ends = np.arange(len(text))
    with progress("Counting n-grams", order - 1) as advance:
        for _ in range(order - 1):
            ends = ends[text[ends] != SENTENCE_END] + 1
            orders.append(_extend(text, ends, ending_at, vocabulary_size))
            advance(1)
    return orders


def _extend(text: Int32s, ends: Int64s, ending_at: Int32s, vocabulary_size: int) -> _Counts:
    """Count the n-grams one word longer than those in `ending_at`, and put them in their place."""
    keys = ending_at[ends - 1].astype(np.int64) * vocabulary_size + text[ends]
    by_key = np.argsort(keys)
    is_first = np.diff(keys[by_key], prepend=-1) != 0
    firsts = np.flatnonzero(is_first)
    ends = ends[by_key]
    examples = ends[firsts]
    counts = _Counts(
        word=text[examples],
        context=ending_at[examples - 1],
        suffix=ending_at[examples],
        count=np.diff(firsts, append=len(ends)).astype(np.int32),
    )
    ending_at[ends] = np.cumsum(is_first, dtype=np.int32) - 1
    return counts


def _adjusted_counts(counts: _Counts, longer: _Counts | None) -> Int64s:
    if longer is None:
        return counts.count
    left_words = np.bincount(longer.suffix, minlength=len(counts.word))
    # Of the n-grams that occur, only those that start with <s> have no word to their left.
    return np.where(left_words > 0, left_words, counts.count)


def _discounts(adjusted: Int64s) -> Float64s:
    """D for adjusted counts of 0, 1, 2, and 3 or more."""
    having = np.bincount(np.minimum(adjusted, 5), minlength=5).tolist()
    if all(having[1:4]):
        y = having[1] / (having[1] + 2 * having[2])
        discounts = [k - (k + 1) * y * having[k + 1] / having[k] for k in (1, 2, 3)]
        if min(discounts) > 0:
            return np.array([0.0, *discounts])
    return np.array(_FALLBACK_DISCOUNTS)


def _interpolate(counts: _Counts, adjusted: Int64s, shorter: Float64s) -> tuple[Float64s, Float64s]:
    """The probabilities of this order, and γ for the order below, whose are `shorter`."""
    discount = _discounts(adjusted)[np.minimum(adjusted, 3)]
    total = np.bincount(counts.context, adjusted, len(shorter))
    held_back = np.bincount(counts.context, discount, len(shorter))
    gamma = np.divide(held_back, total, out=np.ones(len(shorter)), where=total > 0)
    own = (adjusted - discount) / np.maximum(total, 1)[counts.context]
    return own + gamma[counts.context] * shorter[counts.suffix], gamma
