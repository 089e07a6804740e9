"""Word-based lexicalised reordering (Tillmann 2004; Koehn et al. 2005).

A phrase pair is *monotone* towards what comes before it if the target word before it is linked to
the source word before it, and a *swap* if that target word is linked to the source word after it.
With neither link or both, it is *discontinuous*. What comes after it is the mirror image. The
starts of a sentence pair count as linked, and so do its ends.

A rule with gaps has the orientations of the initial phrase pairs that it was cut from. A rule's six
columns are monotone, swap and discontinuous: first for what comes before, then for what follows.
"""

import numpy as np

from chiasm.grammar.blocks import PairBlock
from chiasm.grammar.grouping import Groups
from chiasm.kernels.arrays import Array, Float32s, Float64s, Record
from chiasm.kernels.kernel import kernel

_KINDS = 3
_MONOTONE, _SWAP, _DISCONTINUOUS = range(_KINDS)
COLUMNS = 2 * _KINDS
#: How many occurrences the corpus-wide distribution counts for, in each rule's own.
PRIOR_COUNT = 1.5


@kernel
def _is_linked(block: PairBlock, pair: int, source: int, target: int) -> bool:
    """Return whether two positions are linked. They may lie one word outside the sentence pair."""
    if source < block.source.starts[pair]:
        return target < block.target.starts[pair]
    if source == block.source.starts[pair + 1]:
        return target == block.target.starts[pair + 1]
    found = False
    for link in range(block.source_links_before[source], block.source_links_before[source + 1]):
        found |= block.link_targets[link] == target
    return found


@kernel
def _orientation(block: PairBlock, pair: int, target: int, same: int, opposite: int) -> int:
    """Return the orientation towards a neighbouring target word, from its links to the source words
    on its side and on the other.
    """
    monotone = _is_linked(block, pair, same, target)
    if monotone == _is_linked(block, pair, opposite, target):
        return _DISCONTINUOUS
    return _MONOTONE if monotone else _SWAP


@kernel
def mark_orientations(block: PairBlock, phrases: Array) -> None:
    for row in range(len(phrases)):
        phrase = phrases[row]
        left, right = phrase.source_start - 1, phrase.source_end
        phrase.before = _orientation(block, phrase.pair, phrase.target_start - 1, left, right)
        phrase.after = _orientation(block, phrase.pair, phrase.target_end, right, left)


@kernel(inline=True)
def both_orientations(phrase: Record) -> int:
    return phrase.before * _KINDS + phrase.after


def count_orientations(rules: Groups, both: Array, weights: Float32s) -> Float64s:
    """Return a row of orientation counts for each rule, given `both_orientations` and the weight of
    each occurrence.
    """
    firsts, size = rules.of_row * COLUMNS, len(rules.first_rows) * COLUMNS
    before = np.bincount(firsts + both // _KINDS, weights, size)
    after = np.bincount(firsts + _KINDS + both % _KINDS, weights, size)
    return np.reshape(before + after, (-1, COLUMNS))


def _shares(counts: Array) -> Float64s:
    directions = counts.reshape(-1, _KINDS)
    return np.reshape(directions / directions.sum(axis=1, keepdims=True), counts.shape)


def orientation_log_probs(counts: Array, corpus_counts: Float64s) -> Float32s:
    """Turn rows of counts into natural log probabilities, end to end.

    No orientation is impossible.
    """
    prior = PRIOR_COUNT * _shares(corpus_counts + 1)
    return np.log(_shares(counts + prior)).astype(np.float32).ravel()
