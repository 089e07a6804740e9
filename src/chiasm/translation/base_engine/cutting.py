"""Cutting one linked pair into rules, so that the search can keep parts of it and replace others.

A *block* is a shortest stretch that no link leaves and that keeps its place in the translation.
Runs of blocks are rules, and glue joins them. Inside a block words change places, so it gives its
smaller phrase pairs too, and itself with a gap for each of them.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from chiasm.model.corrections import LinkedPair

_MOST_BLOCKS = 5  # of a rule that is not the whole pair
_LONGEST_INNER_PHRASE = 4


class Phrase(NamedTuple):
    source: range
    target: range


class Cut(NamedTuple):
    """A rule: a phrase pair, perhaps with another as its gap."""

    phrase: Phrase
    gap: Phrase | None = None

    def places(self, side: int) -> list[int | None]:
        """Return the places of one side's words, with None for the gap."""
        whole = self.phrase[side]
        if self.gap is None:
            return list(whole)
        return [
            *range(whole.start, self.gap[side].start),
            None,
            *range(self.gap[side].stop, whole.stop),
        ]


def _block_starts(pair: LinkedPair) -> list[tuple[int, int]]:
    """A word without links, such as an article, goes with the word after it."""
    starts = [(0, 0)]
    for i in sorted({i for i, _ in pair.links})[:-1]:
        last = max(j for source, j in pair.links if source <= i)
        if last < min(j for source, j in pair.links if source > i):
            starts.append((i + 1, last + 1))
    return starts


def _inner_phrases(pair: LinkedPair, block: Phrase) -> Iterator[Phrase]:
    links, linked = (
        [link for link in pair.links if link[0] in block.source],
        {j for _, j in pair.links},
    )
    for start in block.source:
        for stop in range(start + 1, min(start + _LONGEST_INNER_PHRASE, block.source.stop) + 1):
            source = range(start, stop)
            if not (targets := [j for i, j in links if i in source]):
                continue
            target = range(min(targets), max(targets) + 1)
            if all(i in source for i, j in links if j in target):
                yield Phrase(source, target)
                if target.start > block.target.start and target.start - 1 not in linked:
                    yield Phrase(source, range(target.start - 1, target.stop))


def cuts_of(pair: LinkedPair) -> Iterator[Cut]:
    """Yield the pair's rules. Some may repeat."""
    bounds = [*_block_starts(pair), (len(pair.source), len(pair.target))]
    yield Cut(Phrase(range(len(pair.source)), range(len(pair.target))))
    for first, (i, j) in enumerate(bounds):
        for stop_i, stop_j in bounds[first + 1 : first + 1 + _MOST_BLOCKS]:
            yield Cut(Phrase(range(i, stop_i), range(j, stop_j)))
    for (i, j), (stop_i, stop_j) in pairwise(bounds):
        block = Phrase(range(i, stop_i), range(j, stop_j))
        for inner in _inner_phrases(pair, block):
            yield Cut(inner)
            if inner.source != block.source and inner.target != block.target:
                yield Cut(block, inner)
