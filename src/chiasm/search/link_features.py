"""Features of a rule that depend on where in the sentence it applies, through its word links.

- `word_choice` sums, over the rule's source words, a value for the target word that each is linked
  to.
- An *inversion* is a source symbol that comes before the one on its left, once translated. Words
  without links are passed over. `inversions` counts them, and `inversion_odds` sums a value for
  each.

A batch brings those values for each of its words. Only the first grammar's rules have these
features, and only their first `SYMBOLS` source symbols count.
"""

from typing import NamedTuple

import numpy as np

from chiasm.grammar.table import RuleTable
from chiasm.kernels.arrays import Float32s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import value_at
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import UNKNOWN_WORD

LINK_FEATURES = ("word_choice", "inversion_odds", "inversions")
#: The target words that have a value of their own, for each source word.
CHOICES = 16
#: The choice of a source word that has no link.
UNLINKED = UNKNOWN_WORD
SYMBOLS = 8
#: A rule's *reading* is each source symbol's choice, and then a bit for each that is an inversion.
READING = SYMBOLS + 1
_NOWHERE = 1 << 20


class LinkValues(Struct):
    """A row of each for every source word."""

    choices: Int32s  # `CHOICES` target words, or -1 for none
    values: Float32s  # of these choices, then of any other, and then of an inversion

    @classmethod
    def blank(cls, words: int) -> "LinkValues":
        choices = np.full(words * CHOICES, -1, np.int32)
        return cls(choices=choices, values=np.zeros(words * VALUES, np.float32))


OTHER_CHOICE, INVERSION, VALUES = range(CHOICES, CHOICES + 3)


class Placement(NamedTuple):
    """Where a rule and its gaps lie, in words of the batch. A missing gap is empty, at `end`."""

    start: int
    first_start: int
    first_end: int
    second_start: int
    second_end: int
    end: int


@kernel(inline=True)
def _after_symbol(place: Placement, word: int) -> int:
    if word == place.first_start:
        return place.first_end
    return place.second_end if word == place.second_start else word + 1


@kernel(inline=True)
def _gap_place(target: Int32s, gap: int) -> tuple[int, int]:
    position = 0
    while target[position] != gap:
        position += 1
    return position, position


@kernel(inline=True)
def _linked_places(table: RuleTable, rule: int, symbol: int) -> tuple[int, int]:
    """Return the first and last target symbols that a source word is linked to, if any."""
    pattern, first, last = value_at(table.rules.links, rule), _NOWHERE, -1
    for index in range(table.links.starts[pattern], table.links.starts[pattern + 1]):
        link = table.links.links[index]
        if link.source == symbol:
            first, last = min(first, link.target), max(last, link.target)
    return first, last


@kernel
def read_rule(
    table: RuleTable, rule: int, target: Int32s, place: Placement, reading: Int32s
) -> None:
    """Write a rule's reading, which is the same wherever it applies."""
    word, previous, reading[SYMBOLS] = place.start, -1, 0
    for symbol in range(SYMBOLS):
        if word == place.end:
            return
        if word == place.first_start or word == place.second_start:
            first, last = _gap_place(target, -1 if word == place.first_start else -2)
        else:
            first, last = _linked_places(table, rule, symbol)
        reading[symbol] = target[last] if last >= 0 else UNLINKED
        if last >= 0:
            reading[SYMBOLS] |= (previous > last) << symbol
            previous = first
        word = _after_symbol(place, word)


@kernel(inline=True)
def _column_of(values: LinkValues, word: int, choice: int) -> int:
    column = OTHER_CHOICE
    for index in range(CHOICES):  # without a branch, so that it is vectorised
        column -= (OTHER_CHOICE - index) * (values.choices[word * CHOICES + index] == choice)
    return column


@kernel(inline=True)
def link_features(
    values: LinkValues, reading: Int32s, place: Placement
) -> tuple[float, float, int]:
    word, choice, odds, inversions = place.start, 0.0, 0.0, 0
    for symbol in range(SYMBOLS):
        if word == place.end:
            break
        if reading[symbol] >= 0:
            choice += values.values[word * VALUES + _column_of(values, word, reading[symbol])]
        is_inversion = (reading[SYMBOLS] >> symbol) & 1
        odds += is_inversion * values.values[word * VALUES + INVERSION]
        inversions += is_inversion
        word = _after_symbol(place, word)
    return choice, odds, inversions
