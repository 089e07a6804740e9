"""Scoring a sentence in pieces, in any order (Heafield, Hoang, Koehn, Kiso and Federico 2011).

A *fragment* is a run of words whose surroundings are not known yet. Its state packs two integers:

- left: the longest opening n-gram whose probability earlier words could still change, times two,
  plus a `CLOSED` bit that says that the fragment goes on past it;
- right: the automaton's state after the fragment.

A fragment's score counts its opening n-gram's words at their rest costs, and all others exactly.
`join` gives the state of two adjacent fragments and the correction to the sum of their scores.
Every bracketing of a sentence adds up to the same score.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.hashing import pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.automaton import (
    REST_UNIT,
    Automaton,
    extends_left,
    longest_match,
    state_after,
    unigram,
)
from chiasm.text.corpus import SENTENCE_START, UNKNOWN_WORD

CLOSED = 1
#: The state of the fragment without words.
NO_WORDS = 0

_CACHE_BITS = 14
_JOIN = record(key=np.int64, correction=np.float32, left=np.int32, right=np.int32)


class FragmentScorer(Struct):
    """One thread's view of a language model, with its recent joins."""

    automaton: Automaton
    classes: Int32s  # the model's word for each target word; empty if they are the same
    joins: Annotated[Array, _JOIN]

    @classmethod
    def create(cls, automaton: Automaton, classes: Int32s) -> "FragmentScorer":
        return cls(automaton=automaton, classes=classes, joins=np.zeros(1 << _CACHE_BITS, _JOIN))


@kernel(inline=True)
def left_of(state: int) -> int:
    return state >> 32


@kernel(inline=True)
def right_of(state: int) -> int:
    return state & 0xFFFFFFFF


@kernel(inline=True)
def word_unigram(scorer: FragmentScorer, word: int) -> int:
    if len(scorer.classes) > 0:
        word = scorer.classes[word] if word < len(scorer.classes) else UNKNOWN_WORD
    return unigram(scorer.automaton, word)


@kernel
def start_state(scorer: FragmentScorer) -> int:
    automaton = scorer.automaton
    return pair_key(CLOSED, state_after(automaton, unigram(automaton, SENTENCE_START)))


@kernel
def append_word(scorer: FragmentScorer, state: int, word: int) -> tuple[float, int]:
    """Return what one more word adds to a fragment's score, and the longer fragment's state."""
    automaton = scorer.automaton
    ngram = word_unigram(scorer, word)
    entry = automaton.entries[ngram]
    score = entry.rest * REST_UNIT if extends_left(entry) else entry.log_prob
    left = 2 * ngram if extends_left(entry) else CLOSED
    correction, state = join(scorer, state, pair_key(left, state_after(automaton, ngram)))
    return score + correction, state


@kernel(inline=True)
def join(scorer: FragmentScorer, first: int, second: int) -> tuple[float, int]:
    """Return the correction to the sum of two adjacent fragments' scores, and their joint state."""
    if first == NO_WORDS or second == NO_WORDS:
        return 0.0, first | second
    first_closed = left_of(first) & CLOSED
    # All that matters of a closed fragment is its right state; an open one is its left n-gram.
    before = 2 * right_of(first) + CLOSED if first_closed else left_of(first)
    key = pair_key(before, left_of(second))
    joined = scorer.joins[((key * 0x2545F4914F6CDD1D) >> 40) & (len(scorer.joins) - 1)]
    if joined.key != key:
        joined.key = key
        _rescore_opening(scorer.automaton, first, left_of(second), joined)
    left = left_of(first) if first_closed else joined.left
    right = right_of(second) if left_of(second) & CLOSED else joined.right
    return float(np.float64(joined.correction)), pair_key(left, right)


@kernel(inline=True)
def _prefix(automaton: Automaton, ngram: int, length: int) -> int:
    while automaton.entries[ngram].length > length:
        ngram = automaton.entries[ngram].context
    return ngram


@kernel
def _rescore_opening(automaton: Automaton, first: int, opening: int, joined: Record) -> None:
    """Score again, after the fragment `first`, the words of the left state `opening`."""
    entries = automaton.entries
    left, state, correction = left_of(first), right_of(first), 0.0
    length = entries[opening >> 1].length
    for done in range(length):
        alone = _prefix(automaton, opening >> 1, done + 1)
        ngram, backoff = alone, 0.0
        if entries[state].length > done:  # the state still reaches back into `first`
            ngram, backoff = longest_match(automaton, state, entries[alone].word)
        entry = entries[ngram]
        if not left & CLOSED and entry.context == left >> 1 and extends_left(entry):
            left = 2 * ngram
            correction += (entry.rest - entries[alone].rest) * REST_UNIT
        else:
            left |= CLOSED
            correction += backoff + entry.log_prob - entries[alone].rest * REST_UNIT
        state = state_after(automaton, ngram)
    joined.right = state
    if opening & CLOSED:  # the next word matches nothing that crosses the boundary
        left |= CLOSED
        while entries[state].length > length:
            correction += entries[state].backoff
            state = entries[state].suffix
    joined.left, joined.correction = left, correction
