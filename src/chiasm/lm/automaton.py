"""A back-off language model as an automaton whose states are n-grams.

As in Pauls and Klein (2011), an n-gram is found by hashing its context's id with its last word.
States are minimal as in Heafield (2011): a state drops the words that no later probability depends
on. Entry `EMPTY` is the empty n-gram, and word `w`'s unigram is entry `w + 1`.

Each longer order has a sparse hash table with one bit for each slot, and its entries lie in the
order of their slots. An n-gram's id is therefore the number of bits set before its own. The bits
are few enough to stay in the processor's cache, so a look-up reads main memory about once.

All logarithms here are natural.
"""

import math
from itertools import pairwise
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import (
    Array,
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    Record,
    record,
    starts_of,
)
from chiasm.kernels.hashing import mix, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.ngrams import Ngrams
from chiasm.lm.rest_costs import rest_costs
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD

EMPTY = 0
LN_10 = math.log(10)
#: In nats. Rest costs only guide the search, so rounding them changes no score.
REST_UNIT = 1 / 256
#: The rest cost of an n-gram that no longer n-gram ends with.
_NO_REST = 1
_SLOTS_PER_NGRAM = 6
_SLOTS_PER_BUCKET = 32

ENTRY = record(
    context=np.int32,
    word=np.int32,
    suffix=np.int32,
    log_prob=np.float32,
    backoff=np.float32,
    rest=np.int16,  # stands in for log_prob while the words before the n-gram are unknown
    followers=np.uint8,  # bit (w mod 8) is set for each word w that extends this n-gram
    length=np.uint8,
)
_BUCKET = record(taken=np.uint32, first_ngram=np.int32)


class Automaton(Struct):
    entries: Annotated[Array, ENTRY]
    buckets: Annotated[Array, _BUCKET]
    #: The n-grams whose context has n words lie in `buckets[tables[n - 1]:tables[n]]`.
    tables: Int64s
    vocabulary_size: int

    @property
    def order(self) -> int:
        return len(self.tables)


def build_automaton(ngrams: Ngrams) -> Automaton:
    return lay_out(ngrams, rest_costs(ngrams), LN_10)


def lay_out(ngrams: Ngrams, rests: Float32s, nats: float) -> Automaton:
    """Number and index the n-grams. `nats` is the unit of their logarithms, and of `rests`."""
    sizes = np.diff(ngrams.order_starts)
    tables = starts_of(sizes[1:] * _SLOTS_PER_NGRAM // _SLOTS_PER_BUCKET + 1)
    automaton = Automaton(
        entries=np.zeros(len(ngrams.word) + 1, ENTRY),
        buckets=np.zeros(tables[-1], _BUCKET),
        tables=tables,
        vocabulary_size=int(sizes[0]),
    )
    is_suffix = np.zeros(len(ngrams.word) + 1, np.bool_)
    is_suffix[ngrams.suffix] = True
    ids = np.zeros(len(ngrams.word) + 1, np.int32)  # the last is that of NO_NGRAM
    for length, (start, stop) in enumerate(pairwise(ngrams.order_starts.tolist()), 1):
        own, entries = slice(start, stop), automaton.entries
        contexts, words = ids[ngrams.context[own]], np.ascontiguousarray(ngrams.word[own])
        ids[own] = words + 1
        if length > 1:
            slots = np.empty(stop - start, np.int64)
            _number(automaton, length, start + 1, contexts, words, slots, ids[own])
        rest = np.rint(rests[own].clip(-100 / nats, 0) * (nats / REST_UNIT))
        for field, values in (
            ("context", contexts),
            ("word", words),
            ("suffix", ids[ngrams.suffix[own]]),
            ("log_prob", ngrams.log_prob[own] * np.float32(nats)),
            ("backoff", ngrams.backoff[own] * np.float32(nats)),
            ("rest", np.where(is_suffix[own], rest, _NO_REST)),
            ("length", length),
        ):
            entries[field][ids[own]] = values
    return automaton


def list_ngrams(automaton: Automaton) -> Ngrams:
    """List the automaton's n-grams: those of `build_automaton`, in another order."""
    return ngrams_of(automaton.entries, LN_10)


def ngrams_of(entries: Array, nats: float) -> Ngrams:
    """List entries, with their logarithms in this unit."""
    listed = entries[1:]
    return Ngrams(
        order_starts=np.cumsum(np.bincount(listed["length"])),
        word=listed["word"].copy(),
        context=listed["context"] - 1,
        suffix=listed["suffix"] - 1,
        log_prob=listed["log_prob"] / np.float32(nats),
        backoff=listed["backoff"] / np.float32(nats),
    )


@kernel(inline=True)
def _count_bits(bits: int) -> int:
    """Of a 32-bit number."""
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    return ((((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24) & 0xFF


@kernel(inline=True)
def _table(automaton: Automaton, context_length: int) -> Array:
    return automaton.buckets[
        automaton.tables[context_length - 1] : automaton.tables[context_length]
    ]


@kernel(inline=True)
def _first_slot(table: Array, context: int, word: int) -> int:
    bits = mix(pair_key(context, word))
    return (((bits >> 32) * len(table)) >> 31) * _SLOTS_PER_BUCKET + (bits & 31)


@kernel(inline=True)
def _next_slot(table: Array, slot: int) -> int:
    return slot + 1 if slot + 1 < len(table) * _SLOTS_PER_BUCKET else 0


@kernel(inline=True)
def _is_taken(table: Array, slot: int) -> bool:
    return (np.int64(table[slot >> 5].taken) >> (slot & 31)) & 1 == 1


@kernel(inline=True)
def _ngram_at(table: Array, slot: int) -> int:
    bucket = table[slot >> 5]
    return bucket.first_ngram + _count_bits(int(np.int64(bucket.taken)) & ((1 << (slot & 31)) - 1))


@kernel
def _number(
    automaton: Automaton,
    length: int,
    first_id: int,
    contexts: Int32s,
    words: Int32s,
    slots: Int64s,
    ids: Int32s,
) -> None:
    """Give each n-gram of one order a slot, and then the id that follows from it."""
    table = _table(automaton, length - 1)
    for ngram in range(len(words)):
        automaton.entries[contexts[ngram]].followers |= 1 << (words[ngram] & 7)
        slot = _first_slot(table, contexts[ngram], words[ngram])
        while _is_taken(table, slot):
            slot = _next_slot(table, slot)
        table[slot >> 5].taken |= 1 << (slot & 31)
        slots[ngram] = slot
    for bucket in range(len(table)):
        table[bucket].first_ngram = first_id
        first_id += _count_bits(int(np.int64(table[bucket].taken)))
    for ngram in range(len(words)):
        ids[ngram] = _ngram_at(table, slots[ngram])


@kernel(inline=True)
def _find(automaton: Automaton, context: int, word: int) -> int:
    """Return the n-gram that extends a non-empty context by `word`, or `EMPTY`."""
    entries = automaton.entries
    if not (entries[context].followers >> (word & 7)) & 1:
        return EMPTY
    table = _table(automaton, entries[context].length)
    slot = _first_slot(table, context, word)
    while _is_taken(table, slot):
        ngram = _ngram_at(table, slot)
        if entries[ngram].context == context and entries[ngram].word == word:
            return ngram
        slot = _next_slot(table, slot)
    return EMPTY


@kernel(inline=True)
def extends_left(entry: Record) -> bool:
    """Return whether some longer n-gram ends with this one."""
    return entry.rest != _NO_REST


@kernel(inline=True)
def unigram(automaton: Automaton, word: int) -> int:
    return (word if word < automaton.vocabulary_size else UNKNOWN_WORD) + 1


@kernel(inline=True)
def longest_match(automaton: Automaton, state: int, word: int) -> tuple[int, float]:
    """Return the n-gram that predicts a known `word` after `state`, and the back-off paid to reach
    it.
    """
    backoff = 0.0
    while state != EMPTY:
        ngram = _find(automaton, state, word)
        if ngram != EMPTY:
            return ngram, backoff
        backoff += automaton.entries[state].backoff
        state = automaton.entries[state].suffix
    return word + 1, backoff


@kernel(inline=True)
def state_after(automaton: Automaton, ngram: int) -> int:
    """Return the longest suffix of the n-gram that can affect a later word."""
    entries = automaton.entries
    while ngram != EMPTY and entries[ngram].followers == 0 and entries[ngram].backoff == 0:
        ngram = entries[ngram].suffix
    return ngram


@kernel
def sentence_log_prob(automaton: Automaton, words: Int32s) -> float:
    """Return ln P(words, end | start)."""
    state = state_after(automaton, unigram(automaton, SENTENCE_START))
    total = 0.0
    for position in range(len(words) + 1):
        word = words[position] if position < len(words) else SENTENCE_END
        ngram, backoff = longest_match(automaton, state, unigram(automaton, word) - 1)
        total += backoff + automaton.entries[ngram].log_prob
        state = state_after(automaton, ngram)
    return total


@kernel
def word_log_probs(
    automaton: Automaton, words: Int32s, log_probs: Float64s, lengths: Int32s
) -> None:
    """Write each term of `sentence_log_prob`, and the length of the n-gram that gave it."""
    state = state_after(automaton, unigram(automaton, SENTENCE_START))
    for position in range(len(words) + 1):
        word = words[position] if position < len(words) else SENTENCE_END
        ngram, backoff = longest_match(automaton, state, unigram(automaton, word) - 1)
        log_probs[position] = backoff + automaton.entries[ngram].log_prob
        lengths[position] = automaton.entries[ngram].length
        state = state_after(automaton, ngram)
