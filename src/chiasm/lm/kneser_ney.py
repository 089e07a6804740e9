"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), as lmplz has it (Heafield et al. 2013).

    p(w | h) = (a(hw) - D(a(hw))) / Σ a(h·) + γ(h) p(w | h without its first word)
    γ(h)     = Σ D(a(h·)) / Σ a(h·)

The adjusted count `a` is the plain count at the top order and for n-grams that start with `<s>`.
Elsewhere it is the number of distinct words seen to the n-gram's left. The recursion ends in the
uniform distribution over every id but `<s>`.

Adjusted counts and discounts come from all n-grams. One that is pruned has D = a, so its whole
count goes to γ and the model still sums to 1.

Counts are read a block at a time. Beside the result, only a few columns of two orders are held.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chiasm.execution.progress import progress
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float64s, Int32s, Int64s, starts_of
from chiasm.lm.counting import NgramCounts, count_ngrams
from chiasm.lm.ngrams import NO_NGRAM, Ngrams, check_size
from chiasm.text.corpus import SENTENCE_START, Sentences

#: For adjusted counts of 0, 1, 2 and more, where the text is too small to estimate discounts.
FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


@dataclass(frozen=True)
class _Adjusted:
    """One order, ready to be smoothed."""

    counts: NgramCounts
    least: int  # n-grams with a lower plain count are pruned
    adjusted: Int32s
    discounts: Float64s


@dataclass(frozen=True)
class _Smoothed:
    """What the next order needs of a finished one."""

    start: int  # of its n-grams in the result
    places: Int32s  # by counted n-gram: its place among those that stay, or `NO_NGRAM`
    probability: Float64s  # by place


def estimate(
    sentences: Sentences,
    vocabulary_size: int,
    order: int,
    workers: Workers,
    on_fallback: Callable[[int], None] | None = None,
) -> Ngrams:
    """Estimate the unpruned model. Ids that the text does not use are as likely as `<unk>`."""
    return smooth(
        count_ngrams(sentences, vocabulary_size, order, workers), [0] * order, on_fallback
    )


def smooth(
    orders: Sequence[NgramCounts],
    least_counts: Sequence[int],
    on_fallback: Callable[[int], None] | None = None,
) -> Ngrams:
    """Build the model of the n-grams that have their order's least count. Discard the counts.

    `on_fallback` is told each order that has n-grams, but too few to estimate its discounts.
    """
    sizes = [c.histogram[least:].sum() for c, least in zip(orders, least_counts, strict=True)]
    check_size(sum(sizes))
    ngrams = _blank(starts_of(sizes))
    uniform = np.array([1 / (len(orders[0]) - 1)])
    shorter = _Smoothed(NO_NGRAM, np.zeros(1, np.int32), uniform)  # the empty n-gram
    with progress("Smoothing n-grams", len(orders)) as advance:
        for n, (counts, longer) in enumerate(zip(orders, [*orders[1:], None], strict=True)):
            adjusted = _adjust(counts, longer, least_counts[n])
            if on_fallback and len(counts) and tuple(adjusted.discounts) == FALLBACK_DISCOUNTS:
                on_fallback(n + 1)
            shorter = _interpolate(adjusted, shorter, ngrams, n)
            del adjusted  # before the next order's is made
            counts.discard()
            advance(1)
    ngrams.log_prob[SENTENCE_START] = 0  # it is given, never predicted
    return ngrams


def _blank(order_starts: Int64s) -> Ngrams:
    size = order_starts[-1]
    return Ngrams(
        order_starts=order_starts,
        word=np.empty(size, np.int32),
        context=np.empty(size, np.int32),
        suffix=np.empty(size, np.int32),
        log_prob=np.empty(size, np.float32),
        backoff=np.zeros(size, np.float32),
    )


def _adjust(counts: NgramCounts, longer: NgramCounts | None, least: int) -> _Adjusted:
    adjusted, having = np.zeros(len(counts), np.int32), np.zeros(6, np.int64)
    for _, rows in () if longer is None else longer.blocks():
        np.add.at(adjusted, rows["suffix"], np.int32(1))
    for ids, rows in counts.blocks():
        # Below the top order, only n-grams that start with <s> have no word to their left.
        adjusted[ids] = np.where(adjusted[ids] > 0, adjusted[ids], rows["count"])
        having += np.bincount(np.minimum(adjusted[ids], 5), minlength=6)
    return _Adjusted(counts, least, adjusted, _discounts(having.tolist()))


def _discounts(having: Sequence[int]) -> Float64s:
    """Return D for adjusted counts of 0, 1, 2, and 3 or more, from how many n-grams have each."""
    if all(having[1:4]):
        y = having[1] / (having[1] + 2 * having[2])
        discounts = [k - (k + 1) * y * having[k + 1] / having[k] for k in (1, 2, 3)]
        if min(discounts) > 0:
            return np.array([0.0, *discounts])
    return np.array(FALLBACK_DISCOUNTS)


def _context_sums(order: _Adjusted, shorter: _Smoothed) -> tuple[Float64s, Float64s]:
    """Return Σ a(h·), or 1 where it is 0, and γ(h), for each context that stays."""
    size = len(shorter.probability)
    total, held_back = np.zeros(size + 1), np.zeros(size + 1)  # the last is for pruned contexts
    for ids, rows in order.counts.blocks():
        adjusted, contexts = order.adjusted[ids], shorter.places[rows["context"]]
        discount = order.discounts[np.minimum(adjusted, 3)]
        np.add.at(total, contexts, adjusted.astype(np.float64))
        np.add.at(held_back, contexts, np.where(rows["count"] < order.least, adjusted, discount))
    unused = total == 0
    total[unused] = held_back[unused] = 1
    held_back /= total
    return total[:size], held_back[:size]


def _interpolate(order: _Adjusted, shorter: _Smoothed, ngrams: Ngrams, n: int) -> _Smoothed:
    """Fill in the n-grams of `n + 1` words, and the back-off weights of their contexts."""
    total, gamma = _context_sums(order, shorter)
    if n > 0:
        np.log10(gamma, out=ngrams.backoff[shorter.start : shorter.start + len(gamma)])
    start, stop = ngrams.order_starts[n : n + 2].tolist()
    smoothed = _Smoothed(
        start, np.full(len(order.adjusted), NO_NGRAM, np.int32), np.empty(stop - start)
    )
    done = 0
    for ids, rows in order.counts.blocks():
        staying = np.flatnonzero(rows["count"] >= order.least)
        rows, adjusted = rows.take(staying), order.adjusted[ids][staying]
        contexts, suffixes = shorter.places[rows["context"]], shorter.places[rows["suffix"]]
        own = (adjusted - order.discounts[np.minimum(adjusted, 3)]) / total[contexts]
        probability = own + gamma[contexts] * shorter.probability[suffixes]

        smoothed.places[ids][staying] = np.arange(done, done + len(rows))
        smoothed.probability[done : done + len(rows)] = probability
        listed = slice(start + done, start + done + len(rows))
        ngrams.word[listed] = rows["word"]
        ngrams.context[listed] = shorter.start + contexts
        ngrams.suffix[listed] = shorter.start + suffixes
        ngrams.log_prob[listed] = np.log10(probability)
        done += len(rows)
    return smoothed
