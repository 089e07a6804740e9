"""A back-off language model as an automaton whose states are n-grams.

The layout follows Pauls and Klein (2011): an n-gram is found by hashing its context's id with its
last word. States are minimal as in Heafield (2011): a state drops the words that no later
probability depends on. Entry `EMPTY` is the empty n-gram, and word `w`'s unigram is entry `w + 1`.
All logarithms here are natural.
"""

import math
from itertools import pairwise
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s, record
from chiasm.kernels.hashing import mix, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.ngrams import Ngrams
from chiasm.lm.rest_costs import rest_costs
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD

EMPTY = 0
LN_10 = math.log(10)

ENTRY = record(
    context=np.int32,
    word=np.int32,
    suffix=np.int32,
    log_prob=np.float32,
    backoff=np.float32,
    rest=np.float32,  # stands in for log_prob while the words before the n-gram are unknown
    followers=np.uint32,  # bit (w mod 32) is set for each word w that extends this n-gram
    length=np.uint8,
    extends_left=np.bool_,  # some longer n-gram ends with this one
)


class Automaton(Struct):
    entries: Annotated[Array, ENTRY]
    slots: Int64s  # open addressing: 31 bits of the hash, then the entry; 0 where empty
    vocabulary_size: int


def _entries(ngrams: Ngrams) -> Array:
    """Return the automaton's entries, complete but for `followers`.

    Each column is computed in its place, without a copy.
    """
    rest = rest_costs(ngrams)  # first, so that its working memory is free again
    entries = np.zeros(len(ngrams.word) + 1, ENTRY)
    listed = entries[1:]
    listed["word"] = ngrams.word
    np.add(ngrams.context, 1, out=listed["context"])
    np.add(ngrams.suffix, 1, out=listed["suffix"])
    np.multiply(ngrams.log_prob, LN_10, out=listed["log_prob"])
    np.multiply(ngrams.backoff, LN_10, out=listed["backoff"])
    np.multiply(rest, LN_10, out=listed["rest"])
    for length, (start, stop) in enumerate(pairwise(ngrams.order_starts.tolist()), 1):
        listed["length"][start:stop] = length
        entries["extends_left"][ngrams.suffix[start:stop] + 1] = True
    return entries


def build_automaton(ngrams: Ngrams) -> Automaton:
    entries = _entries(ngrams)
    automaton = Automaton(
        entries=entries,
        slots=np.zeros(3 * len(entries) // 2 + 1, np.int64),
        vocabulary_size=int(ngrams.order_starts[1]),
    )
    _index(automaton)
    return automaton


def list_ngrams(automaton: Automaton) -> Ngrams:
    """List the automaton's n-grams. This is the inverse of `build_automaton`."""
    listed = automaton.entries[1:]
    return Ngrams(
        order_starts=np.cumsum(np.bincount(listed["length"])),
        word=listed["word"].copy(),
        context=listed["context"] - 1,
        suffix=listed["suffix"] - 1,
        log_prob=listed["log_prob"] / np.float32(LN_10),
        backoff=listed["backoff"] / np.float32(LN_10),
    )


@kernel(inline=True)
def _hash(automaton: Automaton, context: int, word: int) -> tuple[int, int]:
    """Return where the n-gram's probing starts, and the bits that its slot will show."""
    bits = mix(pair_key(context, word))
    return ((bits & 0x7FFFFFFF) * len(automaton.slots)) >> 31, bits >> 32


@kernel
def _index(automaton: Automaton) -> None:
    slots = automaton.slots
    for ngram in range(automaton.vocabulary_size + 1, len(automaton.entries)):
        entry = automaton.entries[ngram]
        automaton.entries[entry.context].followers |= 1 << (entry.word & 31)
        slot, check = _hash(automaton, entry.context, entry.word)
        while slots[slot] != 0:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        slots[slot] = pair_key(check, ngram)


@kernel(inline=True)
def _find(automaton: Automaton, context: int, word: int) -> int:
    """Return the n-gram that extends a non-empty context by `word`, or `EMPTY`."""
    if not (automaton.entries[context].followers >> (word & 31)) & 1:
        return EMPTY
    slots = automaton.slots
    slot, check = _hash(automaton, context, word)
    while slots[slot] != 0:
        if slots[slot] >> 32 == check:
            ngram = slots[slot] & 0xFFFFFFFF
            entry = automaton.entries[ngram]
            if entry.context == context and entry.word == word:
                return ngram
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return EMPTY


@kernel(inline=True)
def unigram(automaton: Automaton, word: int) -> int:
    return (word if word < automaton.vocabulary_size else UNKNOWN_WORD) + 1


@kernel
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
