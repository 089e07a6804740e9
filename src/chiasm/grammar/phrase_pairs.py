"""Phrase pairs that are consistent with a word alignment (Och and Ney 2004).

A pair of spans is consistent if it holds a link and no link leaves it: that is, if as many links
start in its source span as end in its target span, which holds all of the former.

Positions count words from the start of a block of sentences, so that spans of different sentences
never meet.
"""

import numpy as np

from chiasm.grammar.blocks import PairBlock
from chiasm.kernels.arrays import Array, Int64s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

PHRASE_PAIR = record(
    source_start=np.int32,
    source_end=np.int32,
    target_start=np.int32,
    target_end=np.int32,
    pair=np.int32,  # the sentence pair
    slack=np.int16,  # unaligned words at the four edges
    before=np.int8,  # orientations, if `orientation.py` has marked them
    after=np.int8,
)


class _Search(Struct):
    block: PairBlock
    max_span: int
    max_slack: int
    size: int = 0  # phrase pairs found, even those that had no room


@kernel(inline=True)
def _unaligned_run(links_before: Int64s, first: int, stop: int, step: int) -> int:
    """Count how many words in a row have no link, walking from `first` towards `stop`."""
    position = first
    while position != stop and links_before[position] == links_before[position + 1]:
        position += step
    return (position - first) * step


@kernel
def _add_targets(
    search: _Search, found: Array, pair: int, source: tuple[int, int], target: tuple[int, int]
) -> None:
    """Pair a source span with its tightest target span, and with each looser one."""
    block = search.block
    start, end = source
    low, high = target
    slack = _unaligned_run(block.source_links_before, start, end, 1)
    slack += _unaligned_run(block.source_links_before, end - 1, start - 1, -1)
    before = _unaligned_run(block.target_links_before, low - 1, block.target.starts[pair] - 1, -1)
    after = _unaligned_run(block.target_links_before, high, block.target.starts[pair + 1], 1)
    for left in range(min(before, search.max_slack - slack) + 1):
        for right in range(min(after, search.max_slack - slack - left) + 1):
            if search.size < len(found):
                phrase = found[search.size]
                phrase.source_start, phrase.source_end = start, end
                phrase.target_start, phrase.target_end = low - left, high + right
                phrase.pair, phrase.slack = pair, slack + left + right
            search.size += 1


@kernel
def _find(search: _Search, found: Array) -> None:
    block = search.block
    source_links, target_links = block.source_links_before, block.target_links_before
    search.size = 0
    for pair in range(len(block.source.starts) - 1):
        sentence_end = block.source.starts[pair + 1]
        for start in range(block.source.starts[pair], sentence_end):
            low, high = len(block.target.words), 0
            for end in range(start + 1, min(start + search.max_span, sentence_end) + 1):
                for link in range(source_links[end - 1], source_links[end]):
                    low = min(low, block.link_targets[link])
                    high = max(high, block.link_targets[link] + 1)
                links = source_links[end] - source_links[start]
                if links > 0 and links == target_links[high] - target_links[low]:
                    _add_targets(search, found, pair, (start, end), (low, high))


def find_phrase_pairs(block: PairBlock, max_span: int, max_slack: int) -> Array:
    """Return the block's phrase pairs, sorted by their source spans."""
    search = _Search(block=block, max_span=max_span, max_slack=max_slack)
    _find(search, np.empty(0, PHRASE_PAIR))
    found = np.zeros(search.size, PHRASE_PAIR)
    _find(search, found)
    return found
