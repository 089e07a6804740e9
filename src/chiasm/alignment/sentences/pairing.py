"""Pairing sentences in passes, each taught by the sure groups of the last (Moore 2002).

The first pass knows numbers and words that start alike. Two more add the word pairs, the ratio of
lengths and the rate of merges that the last one found. A run of omissions, such as a missing
chapter, costs less than as many single ones. Training uses one lexicon for all of a memory's units.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from chiasm.alignment.sentences.band import Band, anchors
from chiasm.alignment.sentences.evidence import weigh
from chiasm.alignment.sentences.lexicon import StemPairs, cognates, learned_pairs, listed_pairs
from chiasm.alignment.sentences.scores import score_groups
from chiasm.alignment.sentences.search import best_groups
from chiasm.alignment.sentences.text import Text
from chiasm.kernels.arrays import Array, Float64s, starts_of

Paragraphs = Sequence[Sequence[str]]

_LATER_PASSES = 2
_SURE = 0.5  # the probability of a group that is learned from
_DOUBTFUL = 0.9
_REACH, _MARGIN = 4, 4
_SAME_RATIO = 1.15
_NO_GROUPS = np.zeros((0, 4), np.int64)


class Group(NamedTuple):
    """Sentences that translate each other, counted from 0. An omission has one side empty."""

    source: range
    target: range
    probability: float = 0.0

    @property
    def is_doubtful(self) -> bool:
        return self.probability < _DOUBTFUL

    def __str__(self) -> str:
        return f"{list(self.source)}:{list(self.target)}"


def pair_sentences(
    source: Paragraphs, target: Paragraphs, words: Iterable[tuple[str, str]] = ()
) -> list[Group]:
    """Put each sentence in one group, in order. `words` are known to translate each other."""
    ours, theirs = Text.from_paragraphs(source), Text.from_paragraphs(target)
    if not (len(ours) and len(theirs)):
        return list(_omissions(range(len(ours)), range(len(theirs))))
    whole = np.array([(0, 0), (len(ours), len(theirs))])
    pairs = cognates(ours, theirs) | listed_pairs(ours, theirs, words)
    band = Band.through(anchors(ours, theirs, pairs), _REACH, _MARGIN)
    groups, probabilities = _first_pass(ours, theirs, pairs, band, whole)
    for _ in range(_LATER_PASSES):
        sure = groups[probabilities >= _SURE]
        band = Band.through(np.r_[whole[:1], sure[:, ::2], whole[1:]], _REACH, _MARGIN)
        groups, probabilities = _later_pass(ours, theirs, pairs, band, whole, sure, groups)
    return list(_with_omissions(groups, probabilities, len(ours), len(theirs)))


def pair_within_units(source: Paragraphs, target: Paragraphs) -> list[list[Group]]:
    """Return the groups with two sides of each unit, whose sentences are counted from 0.

    Each unit has a sentence or more on both sides. All of them teach one lexicon.
    """
    if not source:
        return []
    ours, theirs = Text.from_paragraphs(source), Text.from_paragraphs(target)
    units = np.c_[starts_of(list(map(len, source))), starts_of(list(map(len, target)))]
    pairs, band = cognates(ours, theirs), Band.through(units)
    groups, probabilities = _first_pass(ours, theirs, pairs, band, units)
    sure = groups[probabilities >= _SURE]
    groups, probabilities = _later_pass(ours, theirs, pairs, band, units, sure, groups)
    owners = np.searchsorted(units[:, 0], groups[:, 0], "right") - 1
    own_rows = groups - units[owners].repeat(2, axis=1)
    found: list[list[Group]] = [[] for _ in source]
    for unit, row, chance in zip(owners, own_rows.tolist(), probabilities.tolist(), strict=True):
        found[unit].append(Group(range(*row[:2]), range(*row[2:]), chance))
    return found


def _first_pass(
    source: Text, target: Text, pairs: StemPairs, band: Band, units: Array
) -> tuple[Array, Float64s]:
    """Try the texts' ratio of lengths, and their sentences' too if a part may be missing."""
    ratios = [target.lengths.sum() / source.lengths.sum()]
    if max(len(source), len(target)) > _SAME_RATIO * min(len(source), len(target)) + _MARGIN:
        ratios.append(target.lengths.mean() / source.lengths.mean())
    evidence = (weigh(source, target, pairs, _NO_GROUPS, ratio, units) for ratio in ratios)
    found = (best_groups(band, score_groups(own, band)) for own in evidence)
    return max(found, key=lambda result: result[2])[:2]


def _later_pass(
    source: Text,
    target: Text,
    pairs: StemPairs,
    band: Band,
    units: Array,
    sure: Array,
    groups: Array,
) -> tuple[Array, Float64s]:
    ours = np.diff(starts_of(source.lengths)[groups[:, :2]]).sum() or source.lengths.sum()
    theirs = np.diff(starts_of(target.lengths)[groups[:, 2:]]).sum() or target.lengths.sum()
    pairs = pairs | learned_pairs(source, target, sure)
    evidence = weigh(source, target, pairs, sure, theirs / ours, units)
    return best_groups(band, score_groups(evidence, band))[:2]


def _with_omissions(
    groups: Array, probabilities: Float64s, sources: int, targets: int
) -> Iterator[Group]:
    i = j = 0
    for row, probability in zip(groups.tolist(), probabilities.tolist(), strict=True):
        yield from _omissions(range(i, row[0]), range(j, row[2]))
        yield Group(range(*row[:2]), range(*row[2:]), probability)
        i, j = row[1], row[3]
    yield from _omissions(range(i, sources), range(j, targets))


def _omissions(source: range, target: range) -> Iterator[Group]:
    return chain(
        (Group(range(i, i + 1), range(0)) for i in source),
        (Group(range(0), range(j, j + 1)) for j in target),
    )
