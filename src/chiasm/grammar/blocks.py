"""An aligned corpus, and blocks of its sentence pairs that are worked on one at a time."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Int32s, Int64s, starts_of
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Links, Sentences


class PairBlock(Struct):
    """Consecutive sentence pairs with their links.

    Positions count words from the block's own start.
    """

    source: Sentences
    target: Sentences
    link_sources: Int32s  # the two ends of every link, sorted by source and then target
    link_targets: Int32s
    source_links_before: Int64s  # for each position, how many links the words before it have
    target_links_before: Int64s
    source_offset: int  # the words of the corpus before the block
    target_offset: int


def _part(text: Sentences, pairs: range) -> Sentences:
    starts = text.starts[pairs.start : pairs.stop + 1]
    return Sentences(words=text.words[starts[0] : starts[-1]], starts=starts - starts[0])


class AlignedCorpus(NamedTuple):
    source: Sentences
    target: Sentences
    links: Links

    def cut(self, words: float, pairs: range | None = None) -> list[range]:
        """Cut the corpus into at least one run of pairs, each with about this many source words."""
        first, end = (0, len(self.source)) if pairs is None else (pairs.start, pairs.stop)
        starts = self.source.starts
        count = max(1, round((starts[end] - starts[first]) / words))
        marks = np.linspace(starts[first], starts[end], count + 1)[1:-1]
        bounds = [first, *np.searchsorted(starts, marks).tolist(), end]
        return [range(start, stop) for start, stop in pairwise(bounds)]

    def block(self, pairs: range) -> PairBlock:
        source, target = _part(self.source, pairs), _part(self.target, pairs)
        link_starts = self.links.starts[pairs.start : pairs.stop + 1]
        links, counts = self.links.links[link_starts[0] : link_starts[-1]], np.diff(link_starts)
        sources = np.repeat(source.starts[:-1], counts) + links["source"]
        targets = np.repeat(target.starts[:-1], counts) + links["target"]
        return PairBlock(
            source=source,
            target=target,
            link_sources=sources.astype(np.int32),
            link_targets=targets.astype(np.int32),
            source_links_before=starts_of(np.bincount(sources, minlength=len(source.words))),
            target_links_before=starts_of(np.bincount(targets, minlength=len(target.words))),
            source_offset=self.source.starts[pairs.start],
            target_offset=self.target.starts[pairs.start],
        )
