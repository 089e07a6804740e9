"""What a target must be, or open with: a deterministic automaton over words, without cycles.

It is a lattice and no list, since one typed word may be several tokens, in several cases, and the
last may be unfinished. States count from 0, and arcs lead upwards. A derivation is accepted if its
words lead to `stop`, or reach `FREE`, after which anything may follow.
"""

from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s
from chiasm.kernels.hashing import pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

FREE, DEAD = -1, -2
NOTHING_GIVEN = -1


class Phrase(NamedTuple):
    """A phrase pair that joins the source words `start:end` to the states `first` to `last`."""

    start: int
    end: int
    first: int
    last: int
    loss: float  # how far its estimate is below that of the span's best translation
    words: list[int]

    def ends_by(self, state: int) -> bool:
        return self.last != FREE and self.last <= state


class Lattice(Struct):
    keys: Int64s  # each arc's word and state, sorted
    ends: Int32s  # where each arc leads
    state_count: int
    first: int = 0
    stop: int = DEAD
    #: A row of `Batch.copies`, whose words open the target though no rule writes them.
    given: int = NOTHING_GIVEN

    @classmethod
    def of(cls, arcs: Array, state_count: int, stop: int = DEAD) -> "Lattice":
        """`arcs` has a row of state, word and end for each. Of two alike, the first counts."""
        states, words, ends = np.asarray(arcs, np.int64).reshape(-1, 3).T
        keys, rows = np.unique(words << 32 | states, return_index=True)
        return cls(keys=keys, ends=ends[rows].astype(np.int32), state_count=state_count, stop=stop)

    @property
    def is_open(self) -> bool:
        """Say whether it lets a target go on."""
        return self.first == FREE or bool((self.ends == FREE).any())


ANYTHING = Lattice.of(np.empty((0, 3)), 1).replace(first=FREE)


@kernel(inline=True)
def first_arc(lattice: Lattice, word: int, state: int) -> int:
    """Return the first arc that does not sort before this word and state."""
    key, low, high = pair_key(word, state), 0, len(lattice.keys)
    while low < high:
        middle = (low + high) >> 1
        if lattice.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def follow(lattice: Lattice, state: int, side: Int32s, position: int) -> tuple[int, int, int]:
    """Read a target side's words from `position` to its next gap.

    Return the state after them, which may be `DEAD`; the position of the gap; and how many of the
    words were not dictated in full.
    """
    free_words = 0
    while position < len(side) and side[position] >= 0:
        if state != FREE:
            arc = first_arc(lattice, side[position], state)
            if arc == len(lattice.keys) or lattice.keys[arc] != pair_key(side[position], state):
                return DEAD, position, free_words
            state = lattice.ends[arc]
        free_words += state == FREE
        position += 1
    return state, position, free_words
