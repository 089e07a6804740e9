"""Marcu and Wong's (2002) greedy search: make the best single change until none helps.

A translation is a list of *segments*, which are options, in target order. A change rewrites a few
adjacent segments: it retranslates one or two, splits one, merges two or shifts the boundary between
them, moves a run past another, or swaps two. It is scored from its first segment to where the
language model's state is as before. Each place remembers its best change, and only places near the
last change are searched again, so the time is close to linear in the sentence's length.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.automaton import longest_match, state_after, unigram
from chiasm.search.batch import target_side
from chiasm.search.greedy.phrase_options import PhraseOptions, options_of, write_gloss
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START

#: The most segments that a move or a swap may span.
WINDOW = 5
#: Options tried for a span when it changes alone, and when it changes together with another.
SINGLE_LIMIT = 20
PAIR_LIMIT = 5
_LEAST_GAIN = 1e-9
_NO_OPTION = -1

# Segments `first:end` become the options `one` and `two`; or they are rotated to start at `one`;
# or the first and the last of them change places.
_RETRANSLATE, _MOVE, _SWAP = range(3)
CHANGE = record(
    gain=np.float64, kind=np.int32, first=np.int32, end=np.int32, one=np.int32, two=np.int32
)
#: Before each segment, and after the last.
_PLACE = record(score=np.float64, state=np.int32)


class Climb(Struct):
    found: PhraseOptions
    segments: Int32s
    places: Annotated[Array, _PLACE]
    best: Annotated[Array, CHANGE]  # of the changes that start at each segment
    trial: Annotated[Array, CHANGE]  # one
    window: Int32s  # what a change puts in place of its segments
    neighbours: Annotated[Array, CHANGE]  # every change that is tried, while there is room
    size: int = 0
    neighbour_count: int = 0
    score: float = 0.0

    @classmethod
    def create(cls, found: PhraseOptions, keeps_neighbours: bool) -> "Climb":
        room = len(found.glosses)
        pairs = PAIR_LIMIT**2 * (1 + 6 * found.scorer.max_span)
        changes_at_a_place = 2 * SINGLE_LIMIT + pairs + WINDOW**2
        return cls(
            found=found,
            segments=np.zeros(room, np.int32),
            places=np.zeros(room, _PLACE),
            best=np.zeros(room, CHANGE),
            trial=np.zeros(1, CHANGE),
            window=np.zeros(WINDOW, np.int32),
            neighbours=np.empty(room * changes_at_a_place * keeps_neighbours, CHANGE),
        )


@kernel
def _append(climb: Climb, state: int, source_end: int, segment: int) -> tuple[float, int]:
    """What a segment adds to the score, and the language model's state after it."""
    scorer, option = climb.found.scorer, climb.found.options[segment]
    words = target_side(scorer, climb.found.batch, option.grammar, option.rule)
    score = option.score
    score -= scorer.weights[scorer.reordering_columns[0]] * abs(option.start - source_end)
    for position in range(len(words)):
        gain, state = _predict(climb, state, words[position])
        score += gain
    return score, state


@kernel
def _predict(climb: Climb, state: int, word: int) -> tuple[float, int]:
    scorer = climb.found.scorer
    lm = scorer.lms[0].automaton
    ngram, backoff = longest_match(lm, state, unigram(lm, word) - 1)
    return scorer.lm_weights[0] * (backoff + lm.entries[ngram].log_prob), state_after(lm, ngram)


@kernel(inline=True)
def _source_end(climb: Climb, place: int) -> int:
    """Of the segment before a place."""
    return int(climb.found.options[climb.segments[place - 1]].end) if place > 0 else 0


@kernel
def _rescore(climb: Climb) -> None:
    lm = climb.found.scorer.lms[0].automaton
    score, state = 0.0, state_after(lm, unigram(lm, SENTENCE_START))
    for place in range(climb.size + 1):
        climb.places[place].score, climb.places[place].state = score, state
        if place < climb.size:
            gain, state = _append(climb, state, _source_end(climb, place), climb.segments[place])
            score += gain
    climb.score = score + _predict(climb, state, SENTENCE_END)[0]


@kernel
def fill_window(climb: Climb, change: Record) -> int:
    """Returns the number of segments that the change puts in."""
    window, old = climb.window, climb.segments[change.first : change.end]
    if change.kind == _RETRANSLATE:
        window[0], window[1] = change.one, change.two
        return 1 if change.two == _NO_OPTION else 2
    for index in range(len(old)):
        window[index] = old[(index + change.one) % len(old)]
    if change.kind == _SWAP:
        window[0], window[len(old) - 1] = old[len(old) - 1], old[0]
    return len(old)


@kernel
def _gain(climb: Climb, change: Record) -> float:
    score, state = climb.places[change.first].score, climb.places[change.first].state
    source_end, count = _source_end(climb, change.first), fill_window(climb, change)
    for index in range(count + climb.size - change.end):
        place = change.end + index - count
        if index > count and state == climb.places[place].state:
            return float(score - climb.places[place].score)
        segment = climb.window[index] if index < count else climb.segments[place]
        gain, state = _append(climb, state, source_end, segment)
        score, source_end = score + gain, climb.found.options[segment].end
    return float(score + _predict(climb, state, SENTENCE_END)[0] - climb.score)


@kernel
def _try(climb: Climb, kind: int, first: int, end: int, one: int, two: int) -> None:
    change = climb.trial[0]
    change.kind, change.first, change.end, change.one, change.two = kind, first, end, one, two
    change.gain = _gain(climb, change)
    if change.gain > climb.best[first].gain:
        climb.best[first] = change
    if climb.neighbour_count < len(climb.neighbours):
        climb.neighbours[climb.neighbour_count] = change
        climb.neighbour_count += 1


@kernel
def _try_pairs(
    climb: Climb, first: int, end: int, ones: tuple[int, int], twos: tuple[int, int]
) -> None:
    for one in range(ones[0], ones[1]):
        for two in range(twos[0], twos[1]):
            _try(climb, _RETRANSLATE, first, end, one, two)


@kernel
def _try_span(climb: Climb, first: int, end: int, source_start: int, source_end: int) -> None:
    """Translate the source words of these segments as one phrase, or as two in either order."""
    low, high = options_of(climb.found, source_start, source_end, SINGLE_LIMIT)
    for option in range(low, high):
        _try(climb, _RETRANSLATE, first, end, option, _NO_OPTION)
    for middle in range(source_start + 1, source_end):
        left = options_of(climb.found, source_start, middle, PAIR_LIMIT)
        right = options_of(climb.found, middle, source_end, PAIR_LIMIT)
        _try_pairs(climb, first, end, left, right)
        _try_pairs(climb, first, end, right, left)


@kernel
def search_place(climb: Climb, first: int) -> None:
    """Try every change that starts at this segment."""
    found = climb.found
    climb.best[first].gain = -math.inf
    one = found.options[climb.segments[first]]
    _try_span(climb, first, first + 1, one.start, one.end)
    if first + 1 < climb.size:
        two = found.options[climb.segments[first + 1]]
        if one.end == two.start or two.end == one.start:
            _try_span(climb, first, first + 2, min(one.start, two.start), max(one.end, two.end))
        else:
            ones = options_of(found, one.start, one.end, PAIR_LIMIT)
            twos = options_of(found, two.start, two.end, PAIR_LIMIT)
            _try_pairs(climb, first, first + 2, ones, twos)
    for end in range(first + 2, min(first + WINDOW, climb.size) + 1):
        for moved in range(1, end - first):
            _try(climb, _MOVE, first, end, moved, _NO_OPTION)
        if end - first > 2:
            _try(climb, _SWAP, first, end, 0, _NO_OPTION)


@kernel
def _apply(climb: Climb, first: int) -> int:
    """Make a place's best change. Returns where its segments end."""
    count, end = fill_window(climb, climb.best[first]), climb.best[first].end
    shift = first + count - end
    for step in range(climb.size - end):
        place = end + step if shift < 0 else climb.size - 1 - step
        climb.segments[place + shift] = climb.segments[place]
        climb.best[place + shift] = climb.best[place]
        climb.best[place + shift].first += shift
        climb.best[place + shift].end += shift
    for index in range(count):
        climb.segments[first + index] = climb.window[index]
    climb.size += shift
    return first + count


@kernel
def climb_from_gloss(climb: Climb) -> None:
    entries = climb.found.scorer.lms[0].automaton.entries
    reach = max(1, entries[len(entries) - 1].length - 1)  # segments that a change's score can see
    climb.size = write_gloss(climb.found, climb.segments)
    low, high = 0, climb.size
    while True:
        _rescore(climb)
        for place in range(low, high):
            search_place(climb, place)
        first = 0
        for place in range(climb.size):
            if climb.best[place].gain > climb.best[first].gain:
                first = place
        if climb.size == 0 or not climb.best[first].gain > _LEAST_GAIN:
            return
        end = _apply(climb, first)
        low, high = max(0, first - WINDOW - reach + 1), min(climb.size, end + reach)
