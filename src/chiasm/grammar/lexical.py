"""Lexical weights (Koehn, Och and Marcu 2003).

Word translation probabilities are relative frequencies of links, where an unaligned word is linked
to NULL. A word's factor is its mean probability given each word that it is linked to. No link
leaves a rule, so that factor is the same in every rule that holds this word of the corpus, and a
rule's lexical weight is the product of its words' factors.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chiasm.grammar.blocks import PairBlock
from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s

#: In a key, each word is its id + 1.
_NULL = 0
_TARGET_BITS = 32


class WordLinkCounts(NamedTuple):
    keys: Int64s  # sorted; the source word is in the high bits
    counts: Array


class _AllLinks(NamedTuple):
    """A block's links, those to NULL included. NULL's position is one past the last word."""

    sources: Array
    targets: Array
    keys: Int64s


def _with_null(words: Int32s) -> Int64s:
    return np.append(words.astype(np.int64) + 1, _NULL)


def _all_links(block: PairBlock) -> _AllLinks:
    source, target = block.source.words, block.target.words
    lone_sources = np.flatnonzero(np.diff(block.source_links_before) == 0)
    lone_targets = np.flatnonzero(np.diff(block.target_links_before) == 0)
    sources = [block.link_sources, lone_sources, np.full(len(lone_targets), len(source))]
    targets = [block.link_targets, np.full(len(lone_sources), len(target)), lone_targets]
    ends = np.concatenate(sources), np.concatenate(targets)
    keys = _with_null(source)[ends[0]] << _TARGET_BITS | _with_null(target)[ends[1]]
    return _AllLinks(*ends, keys)


def count_links(block: PairBlock) -> WordLinkCounts:
    return WordLinkCounts(*np.unique(_all_links(block).keys, return_counts=True))


def _merged(parts: list[WordLinkCounts]) -> WordLinkCounts:
    keys, places = np.unique(np.concatenate([part.keys for part in parts]), return_inverse=True)
    return WordLinkCounts(
        keys, np.bincount(places, np.concatenate([part.counts for part in parts]))
    )


class WordTable(NamedTuple):
    keys: Int64s
    source_given_target: Float64s
    target_given_source: Float64s

    @classmethod
    def of(cls, blocks: Iterable[WordLinkCounts]) -> "WordTable":
        parts: list[WordLinkCounts] = []
        for block in blocks:
            parts.append(block)
            if sum(len(part.keys) for part in parts) > 2 * len(parts[0].keys):
                parts = [_merged(parts)]
        keys, counts = _merged(parts)
        targets, sources = keys & ((1 << _TARGET_BITS) - 1), keys >> _TARGET_BITS
        return cls(keys, *(counts / np.bincount(by, counts)[by] for by in (targets, sources)))

    def log_factors(self, block: PairBlock) -> tuple[Float64s, Float64s]:
        """Return the natural log of the factor of each source word, and of each target word."""
        links = _all_links(block)
        distinct, places = np.unique(links.keys, return_inverse=True)
        entries = np.searchsorted(self.keys, distinct)[places]

        def log_means(positions: Array, probabilities: Array, words: int) -> Float64s:
            sums = np.bincount(positions, probabilities[entries])[:words]
            return np.log(sums / np.bincount(positions)[:words])

        return (
            log_means(links.sources, self.source_given_target, len(block.source.words)),
            log_means(links.targets, self.target_given_source, len(block.target.words)),
        )
