"""Lexical weights (Koehn, Och and Marcu 2003).

Word translation probabilities are relative frequencies of links, where an unaligned word is linked
to NULL. A word's factor is its mean probability given each word that it is linked to. No link
leaves a rule, so that factor is the same in every rule that holds this word of the corpus, and a
rule's lexical weight is the product of its words' factors.
"""

import numpy as np

from chiasm.runtime.arrays import Float64s, Int32s

_NULL = 0


def log_factors(words: Int32s, ends: Int32s, given: Int32s, given_ends: Int32s) -> Float64s:
    """The natural log of the factor of each of `words`. Links join `ends` to `given_ends`."""
    unaligned = np.flatnonzero(np.bincount(ends, minlength=len(words)) == 0)
    positions = np.concatenate([ends, unaligned])
    conditions = np.concatenate([given[given_ends] + 1, np.full(len(unaligned), _NULL)])
    _, entries, counts = np.unique(
        conditions.astype(np.int64) << 32 | words[positions],
        return_inverse=True,
        return_counts=True,
    )
    gave_null = given[np.bincount(given_ends, minlength=len(given)) == 0] + 1
    totals = np.bincount(np.concatenate([conditions, gave_null]))
    probabilities = counts[entries] / totals[conditions]
    return np.log(np.bincount(positions, probabilities) / np.bincount(positions))
