"""The parameters of IBM Models 3 and 4 (Brown et al. 1993) besides the lexicon, as natural logs.

A given word's *cept* is the emitted words that it produces, and its *fertility* is their number.
The first of them is the cept's *head*. Its *centre* is their mean position, rounded up.

A row of a table is a distribution over a bounded range. The entry at an open end stands for all
the values from there on, of which the k-th gets the share 1 / (k (k + 1)).
"""

import math

from chiasm.kernels.arrays import Float32s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import SENTENCE_START, UNKNOWN_WORD

FERTILITIES = 8
MAX_JUMP = 20
JUMPS = 2 * MAX_JUMP + 1
#: What the first cept jumps from. Positions count from 0.
START_CENTRE, START_CLASS = -1, SENTENCE_START
#: The decoder's names for what these tables score.
FERTILITY_FEATURES = ("fertility", "distortion", "null")


class FertilityTables(Struct):
    """The tables of Models 3 and 4.

    Model 3 has one class, and its `heads` hold every word's distance from the diagonal.
    """

    fertilities: Float32s  # by given word
    heads: Float32s  # by the last cept's class and the head's: the jump from that cept's centre
    tails: Float32s  # by a later word's class: the jump from the word before it in the cept
    given_classes: Int32s
    emitted_classes: Int32s
    class_count: int
    insertion: float  # p1, the probability that NULL adds a word after one that it did not add


@kernel(inline=True)
def _log_share(excess: int) -> float:
    return 0.0 if excess < 0 else -math.log((excess + 1) * (excess + 2))


@kernel(inline=True)
def known(classes: Int32s, word: int) -> int:
    return word if word < len(classes) else UNKNOWN_WORD


@kernel(inline=True)
def fertility_entry(word: int, fertility: int) -> int:
    return word * FERTILITIES + min(fertility, FERTILITIES - 1)


@kernel(inline=True)
def fertility_log_prob(tables: FertilityTables, word: int, fertility: int) -> float:
    entry = fertility_entry(word, fertility)
    return float(tables.fertilities[entry] + _log_share(fertility - FERTILITIES + 1))


@kernel(inline=True)
def jump_entry(row: int, jump: int) -> int:
    return row * JUMPS + MAX_JUMP + min(max(jump, -MAX_JUMP), MAX_JUMP)


@kernel(inline=True)
def jump_log_prob(table: Float32s, row: int, jump: int) -> float:
    return float(table[jump_entry(row, jump)] + _log_share(abs(jump) - MAX_JUMP))


@kernel(inline=True)
def centre(position_sum: int, fertility: int) -> int:
    return (position_sum + fertility - 1) // fertility


@kernel
def null_log_prob(tables: FertilityTables, length: int, inserted: int) -> float:
    """Return the log probability that NULL emits `inserted` of a sentence's `length` words."""
    trials = length - inserted
    if not 0 <= inserted <= trials:
        return -math.inf
    ways = math.lgamma(trials + 1) - math.lgamma(inserted + 1) - math.lgamma(trials - inserted + 1)
    p1 = tables.insertion
    return ways + inserted * math.log(p1) + (trials - inserted) * math.log(1 - p1)
