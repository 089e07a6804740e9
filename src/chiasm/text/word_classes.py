"""Word classes by the exchange algorithm (Kneser and Ney 1993; Och 1999).

The classes maximise the likelihood of the text under P(word | its class) P(class | class before).
With h(n) = n ln n, the part of it that depends on them is

    Σ h(count of a pair of classes) − 2 Σ h(count of a class).

Each word in turn, commonest first, leaves its class and joins the one that raises this most. The
pair counts are held twice, by rows and by columns, so that either neighbour's are contiguous.
Memory grows with the distinct bigrams, and not with the text.
"""

import math

import numpy as np

from chiasm.execution.progress import progress
from chiasm.kernels.arrays import Float64s, Int32s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import FIRST_WORD, SENTENCE_END, Sentences
from chiasm.text.markers import marked_chunks

_PASSES = 5
_TABULATED = 1 << 16
_WORDS_PER_CALL = 4096
_TOKENS_AT_ONCE = 1 << 20
_LEAST_GAIN = 1e-6  # nats; below it, rounding would decide


class AdjacentWords(Struct):
    """The words on one side of each word, other than itself."""

    starts: Int64s  # by word, into `words` and `counts`
    words: Int32s
    counts: Int64s
    pairs: Int64s  # by the neighbour's class, then the word's
    tally: Int64s  # by class: the neighbours of the word that is moving


class Exchange(Struct):
    classes: Int32s
    frequencies: Int64s
    repeats: Int64s  # by word: how often it follows itself
    before: AdjacentWords
    after: AdjacentWords
    sizes: Int64s  # by class
    gains: Float64s  # by class
    table: Float64s  # h(n)


def induce_classes(sentences: Sentences, vocabulary_size: int, count: int) -> Int32s:
    """Return a class for each word id.

    The reserved ids keep theirs; the others get one of the next `count`, and those that do not
    occur get the last.
    """
    exchange = _first_guess(sentences, vocabulary_size, FIRST_WORD + count)
    order = _by_frequency(exchange.frequencies)
    batches = [order[i : i + _WORDS_PER_CALL] for i in range(0, len(order), _WORDS_PER_CALL)]
    with progress("Grouping words into classes", _PASSES) as advance:
        for _ in range(_PASSES):
            if not sum(_exchange(exchange, batch) for batch in batches):
                break
            advance(1)
    return exchange.classes


def _by_frequency(frequencies: Int64s) -> Int64s:
    order = FIRST_WORD + np.argsort(-frequencies[FIRST_WORD:], kind="stable")
    return order[frequencies[order] > 0]


def _added_up(tallies: list[tuple[Int64s, Int64s]]) -> tuple[Int64s, Int64s]:
    """Merge several tallies, each of sorted keys and their counts, into one."""
    keys = np.concatenate([own for own, _ in tallies])
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) != 0]
    totals = np.zeros(len(keys), np.int64)
    for own, counts in tallies:
        totals[np.searchsorted(keys, own)] += counts
    return keys, totals


def _bigrams(sentences: Sentences) -> tuple[Int32s, Int32s, Int64s]:
    """Return the left word, the right word and the count of each distinct bigram, sorted."""
    tallies = []
    for text in marked_chunks(sentences, _TOKENS_AT_ONCE):
        keys = text[:-1].astype(np.int64) << 32 | text[1:]
        tallies.append(np.unique(keys[text[:-1] != SENTENCE_END], return_counts=True))
        # Waiting until the new keys outnumber the old keeps the total work near linear.
        if sum(len(own) for own, _ in tallies[1:]) > len(tallies[0][0]):
            tallies = [_added_up(tallies)]
    keys, counts = _added_up(tallies)
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32), counts


def _first_guess(sentences: Sentences, vocabulary_size: int, width: int) -> Exchange:
    """Return the initial classes: the commonest words have one each, and all the others share the
    last.
    """
    lefts, rights, counts = _bigrams(sentences)
    frequencies = np.bincount(rights, counts, vocabulary_size).astype(np.int64)
    frequencies[SENTENCE_END] = 0
    classes = np.minimum(np.arange(vocabulary_size, dtype=np.int32), FIRST_WORD)
    classes[FIRST_WORD:] = width - 1
    commonest = _by_frequency(frequencies)[: width - FIRST_WORD]
    classes[commonest] = FIRST_WORD + np.arange(len(commonest))

    same = lefts == rights

    def side(words: Int32s, neighbours: Int32s) -> AdjacentWords:
        order = np.flatnonzero(~same)[np.argsort(words[~same], kind="stable")]
        cells = classes[neighbours] * width + classes[words]
        return AdjacentWords(
            starts=starts_of(np.bincount(words[order], minlength=vocabulary_size)),
            words=neighbours[order],
            counts=counts[order],
            pairs=np.bincount(cells, counts, width * width).astype(np.int64),
            tally=np.zeros(width, np.int64),
        )

    numbers = np.arange(_TABULATED)
    return Exchange(
        classes=classes,
        frequencies=frequencies,
        repeats=np.bincount(lefts[same], counts[same], vocabulary_size).astype(np.int64),
        before=side(rights, lefts),
        after=side(lefts, rights),
        sizes=np.bincount(classes, frequencies, width).astype(np.int64),
        gains=np.empty(width),
        table=numbers * np.log(np.maximum(numbers, 1)),
    )


@kernel(inline=True)
def _h(table: Float64s, n: int) -> float:
    return table[n] if n < _TABULATED else n * math.log(n)


@kernel
def _tally(side: AdjacentWords, classes: Int32s, word: int) -> None:
    for other in range(len(side.tally)):
        side.tally[other] = 0
    for i in range(side.starts[word], side.starts[word + 1]):
        side.tally[classes[side.words[i]]] += side.counts[i]


@kernel
def _count(exchange: Exchange, word: int, sign: int) -> None:
    """Add the word's counts to those of its class, or take them away."""
    before, after = exchange.before, exchange.after
    own, width = exchange.classes[word], len(exchange.sizes)
    exchange.sizes[own] += sign * exchange.frequencies[word]
    for other in range(width):
        entering = before.tally[other] + (exchange.repeats[word] if other == own else 0)
        if entering:
            before.pairs[other * width + own] += sign * entering
            after.pairs[own * width + other] += sign * entering
        if after.tally[other]:
            after.pairs[other * width + own] += sign * after.tally[other]
            before.pairs[own * width + other] += sign * after.tally[other]


@kernel
def _add_gains(side: AdjacentWords, table: Float64s, gains: Float64s) -> None:
    width = len(gains)
    for other in range(width):
        added = side.tally[other]
        if added:
            row = side.pairs[other * width : (other + 1) * width]
            for own in range(FIRST_WORD, width):
                gains[own] += _h(table, row[own] + added) - _h(table, row[own])


@kernel
def _best_class(exchange: Exchange, word: int) -> int:
    table, gains, width = exchange.table, exchange.gains, len(exchange.gains)
    for own in range(FIRST_WORD, width):
        size = exchange.sizes[own]
        gains[own] = 2 * (_h(table, size) - _h(table, size + exchange.frequencies[word]))
        left, right = exchange.before.tally[own], exchange.after.tally[own]
        if exchange.repeats[word] or (left and right):
            # Both sides add to the pair of the class with itself; `_add_gains` takes each alone.
            pair = exchange.after.pairs[own * width + own]
            gains[own] += _h(table, pair + left + right + exchange.repeats[word]) + _h(table, pair)
            gains[own] -= _h(table, pair + left) + _h(table, pair + right)
    _add_gains(exchange.before, table, gains)
    _add_gains(exchange.after, table, gains)
    best = int(exchange.classes[word])
    for own in range(FIRST_WORD, width):
        if gains[own] > gains[best] + _LEAST_GAIN:
            best = own
    return best


@kernel
def _exchange(exchange: Exchange, words: Int64s) -> int:
    """Move each word to its best class, and return how many changed their class."""
    moved = 0
    for i in range(len(words)):
        word = words[i]
        _tally(exchange.before, exchange.classes, word)
        _tally(exchange.after, exchange.classes, word)
        _count(exchange, word, -1)
        best = _best_class(exchange, word)
        moved += best != exchange.classes[word]
        exchange.classes[word] = best
        _count(exchange, word, 1)
    return moved
