"""Quick proofs that no derivation has a target, for where a search would take long to fail.

Each word of the target must come from a rule whose source side matches and whose other words are
in the lattice too. And no target has more words, or fewer, than such rules write for so many
source words.
"""

import numpy as np

from chiasm.kernels.arrays import Bytes, Float64s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.search.constrained.fitting_rules import FittingRules, list_fits, symbols_of
from chiasm.search.constrained.lattice import Lattice, first_arc

_ROUNDING = 1e-6


@kernel
def _count_words(lattice: Lattice, side: Int32s) -> int:
    """Return -1 if a word is not in the lattice."""
    count = 0
    for position in range(len(side)):
        if side[position] >= 0:
            arc = first_arc(lattice, side[position], 0)
            if arc == len(lattice.keys) or lattice.keys[arc] >> 32 != side[position]:
                return -1
            count += 1
    return count


@kernel
def _survey(
    rules: FittingRules, sides: Int32s, sizes: Int32s, is_written: Bytes, rates: Float64s
) -> None:
    """Mark each written word's first arc. `rates` gets the least and most words per source word."""
    for place in range(len(sides)):
        for index in range(list_fits(rules, sides[place]), rules.size):
            if rules.fits[index].side != sides[place]:
                break
            side = symbols_of(rules, rules.fits[index])
            count = _count_words(rules.lattice, side)
            if count >= 0:
                rate = count / sizes[place] if sizes[place] else np.inf
                rates[0], rates[1] = min(rates[0], rate), max(rates[1], rate)
            for position in range(len(side) if count > 0 else 0):
                if side[position] >= 0:
                    is_written[first_arc(rules.lattice, side[position], 0)] = True


def may_derive(rules: FittingRules, sides: Int32s, sizes: Int32s, length: int) -> bool:
    """Say whether these sides, of so many words each, may lead a sentence to the lattice's stop."""
    lattice, rates = rules.lattice, np.array([np.inf, 0.0])
    is_written = np.zeros(len(lattice.keys), np.uint8)
    _survey(rules, sides, sizes, is_written, rates)
    if length == 0 or rules.full or rules.tries_left < 0:
        return True
    words, states = lattice.keys >> 32, lattice.keys & 0xFFFFFFFF
    is_usable = np.isin(words, words[is_written > 0])
    lengths = {lattice.first: (0, 0)}  # of the shortest and the longest path to each state
    arcs = zip(states[is_usable].tolist(), lattice.ends[is_usable].tolist(), strict=True)
    for state, end in sorted(arcs):
        if state in lengths:
            least, most = lengths[state]
            known = lengths.get(end, (least + 1, most + 1))
            lengths[end] = min(known[0], least + 1), max(known[1], most + 1)
    if lattice.stop not in lengths:
        return False
    least, most = lengths[lattice.stop]
    return bool(rates[0] * length - _ROUNDING <= most and least <= rates[1] * length + _ROUNDING)
