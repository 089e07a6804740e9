"""The mean edit distance from each text of a list to that list's voters.

The distance is bit-parallel, in blocks of 32 letters (Myers 1999, as Hyyrö 2003 states it). A bit
says whether a cell of the table's column is one more, or one less, than the cell above it.
32 texts meet a voter at once, a *lane* each, so that the innermost loop is vectorised.
What all texts and voters of a list start or end with is passed over, as it changes no distance.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Sentences

_BITS = _LANES = 32
#: Where a block's state has each lane's bits: the rises and falls down the column, and those
#: along the row that the block above hands on.
_RISES, _FALLS, _RISE_IN, _FALL_IN, _STATE = range(0, 5 * _LANES, _LANES)

_Bits = Annotated[Array, np.uint32]
#: Numba widens each result to 64 bits, which would halve the lanes of a vector.
_narrow = np.uint32
_CACHE_LINE = 64  # bytes


class Voters(Struct):
    """List `i` has the voters `starts[i]:starts[i + 1]`. Their shares are a softmax of `scores`."""

    texts: Sentences
    rows: Int64s  # each voter's, in `texts`
    scores: Float64s
    starts: Int64s


class _Lanes(Struct):
    texts: Sentences
    letter_count: int
    places: _Bits  # by letter, block and lane: where the lane's text has the letter
    state: _Bits  # by block
    blocks: int = 0
    prefix: int = 0
    suffix: int = 0
    shortest: int = 0


def _aligned(size: int) -> _Bits:
    """Return room in which no vector straddles two cache lines."""
    room = np.empty(4 * size + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][: 4 * size].view(np.uint32)


def expected_edits(texts: Sentences, starts: Int64s, voters: Voters, letter_count: int) -> Float64s:
    """`starts` parts the texts into lists. Letters are below `letter_count`. No voters give 0."""
    blocks = int(texts.lengths().max(initial=0)) // _BITS + 1
    lanes = _Lanes(
        texts=texts,
        letter_count=letter_count,
        places=_aligned(letter_count * blocks * _LANES),
        state=_aligned((blocks + 1) * _STATE),
    )
    edits = np.zeros(len(texts))
    _add_lists(lanes, starts, voters, edits)
    return edits


@kernel(inline=True)
def _middle(lanes: _Lanes, texts: Sentences, row: int) -> Int32s:
    return texts.words[texts.starts[row] + lanes.prefix : texts.starts[row + 1] - lanes.suffix]


@kernel
def _narrow_affixes(lanes: _Lanes, model: Int32s, texts: Sentences, row: int) -> None:
    """Shorten the prefix and the suffix to what this text shares with the model."""
    text, prefix, suffix = texts.words[texts.starts[row] : texts.starts[row + 1]], 0, 0
    while prefix < lanes.prefix and prefix < len(text) and text[prefix] == model[prefix]:
        prefix += 1
    while (
        suffix < lanes.suffix
        and suffix < len(text)
        and text[len(text) - 1 - suffix] == model[len(model) - 1 - suffix]
    ):
        suffix += 1
    lanes.prefix, lanes.suffix = prefix, suffix
    if len(text) < lanes.shortest:
        lanes.shortest = len(text)


@kernel
def _load(lanes: _Lanes, first: int, stop: int) -> None:
    blocks, places = 0, lanes.places
    for row in range(first, stop):
        while blocks * _BITS < len(_middle(lanes, lanes.texts, row)):
            blocks += 1
    lanes.blocks = blocks
    for index in range(lanes.letter_count * blocks * _LANES):
        places[index] = 0
    for row in range(first, stop):
        text = _middle(lanes, lanes.texts, row)
        for at in range(len(text)):
            places[(text[at] * blocks + at // _BITS) * _LANES + row - first] |= 1 << (at % _BITS)


@kernel(inline=True)
def _advance(state: _Bits, places: _Bits) -> None:
    """Move a block on by one letter of the voter, and hand its last row to the next block."""
    for lane in range(_LANES):
        rises, falls = state[_RISES + lane], state[_FALLS + lane]
        rise_in, fall_in = state[_RISE_IN + lane], state[_FALL_IN + lane]
        equal = _narrow(places[lane] | fall_in)
        level = _narrow(_narrow(_narrow(_narrow(equal & rises) + rises) ^ rises) | equal)
        level = _narrow(level | falls)
        row_rises = _narrow(falls | ~_narrow(level | rises))
        row_falls = _narrow(level & rises)
        state[_STATE + _RISE_IN + lane] = row_rises >> (_BITS - 1)
        state[_STATE + _FALL_IN + lane] = row_falls >> (_BITS - 1)
        row_rises = _narrow(_narrow(row_rises << 1) | rise_in)
        row_falls = _narrow(_narrow(row_falls << 1) | fall_in)
        state[_RISES + lane] = row_falls | ~_narrow(level | row_rises)
        state[_FALLS + lane] = row_rises & level


@kernel
def _compare(lanes: _Lanes, voter: Int32s) -> None:
    """Leave the last column of each lane's table in the state."""
    state, places, blocks = lanes.state, lanes.places, lanes.blocks
    for block in range(blocks):
        own = state[block * _STATE :]
        for lane in range(_LANES):
            own[_RISES + lane], own[_FALLS + lane] = 0xFFFFFFFF, 0
            own[_RISE_IN + lane], own[_FALL_IN + lane] = 1, 0
    for at in range(len(voter)):
        for block in range(blocks):
            _advance(state[block * _STATE :], places[(voter[at] * blocks + block) * _LANES :])


@kernel(inline=True)
def _bit_count(bits: int) -> int:
    count = 0
    while bits:  # the compiler makes one instruction of this
        bits &= bits - 1
        count += 1
    return count


@kernel(inline=True)
def _total_rise(state: _Bits, lane: int, length: int) -> int:
    total, place = 0, lane
    while length > 0:
        mask = (1 << (length if length < _BITS else _BITS)) - 1
        total += _bit_count(state[place + _RISES] & mask) - _bit_count(state[place + _FALLS] & mask)
        length, place = length - _BITS, place + _STATE
    return total


@kernel
def _add_votes(
    lanes: _Lanes, first: int, stop: int, voters: Voters, number: int, edits: Float64s
) -> None:
    """Write the results of the texts that are loaded."""
    best, total = -math.inf, 0.0
    for voter in range(voters.starts[number], voters.starts[number + 1]):
        best = voters.scores[voter] if voters.scores[voter] > best else best
    for voter in range(voters.starts[number], voters.starts[number + 1]):
        text = _middle(lanes, voters.texts, voters.rows[voter])
        share = math.exp(voters.scores[voter] - best)
        total += share
        _compare(lanes, text)
        for row in range(first, stop):
            rise = _total_rise(lanes.state, row - first, len(_middle(lanes, lanes.texts, row)))
            edits[row] += share * (len(text) + rise)
    for row in range(first, stop):
        edits[row] /= total


@kernel
def _add_lists(lanes: _Lanes, starts: Int64s, voters: Voters, edits: Float64s) -> None:
    for number in range(len(starts) - 1):
        first, end = starts[number], starts[number + 1]
        if first == end or voters.starts[number] == voters.starts[number + 1]:
            continue
        model = lanes.texts.words[lanes.texts.starts[first] : lanes.texts.starts[first + 1]]
        lanes.prefix = lanes.suffix = lanes.shortest = len(model)
        for voter in range(voters.starts[number], voters.starts[number + 1]):
            _narrow_affixes(lanes, model, voters.texts, voters.rows[voter])
        for row in range(first, end):
            _narrow_affixes(lanes, model, lanes.texts, row)
        if lanes.prefix + lanes.suffix > lanes.shortest:
            lanes.suffix = lanes.shortest - lanes.prefix
        while first < end:
            stop = first + _LANES if first + _LANES < end else end
            _load(lanes, first, stop)
            _add_votes(lanes, first, stop, voters, number, edits)
            first = stop
