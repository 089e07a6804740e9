"""Aligning a corpus whose last rows are the entries of a dictionary."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from chiasm.text.corpus import Links, Sentences

#: To the aligner, an entry is worth this many pairs: one alone would not outweigh word order.
_ENTRY_COUNT = 3


def with_entries_repeated(side: Sentences, entries: range) -> Sentences:
    """Return a side as the aligner learns from it."""
    repeats = [side.between(entries.start, entries.stop)] * (_ENTRY_COUNT - 1)
    return Sentences.concatenate([side, *repeats]) if entries else side


def with_entries_linked(
    links: Links, source: Sentences, target: Sentences, entries: range
) -> Links:
    """Drop the repeats, and link all of an entry's words unless the aligner has found its parts.

    An entry is a translation as a whole, however little the corpus says for it.
    """
    if not entries:
        return links

    def of_entry(row: int) -> Iterable[tuple[int, int]]:
        ours, theirs = range(len(source[row])), range(len(target[row]))
        has_parts = links[row] and len(ours) > 1 and len(theirs) > 1
        return links[row] if has_parts else product(ours, theirs)

    own, end = Links.from_lists(map(of_entry, entries)), links.starts[entries.start]
    return Links(
        links=np.concatenate([links.links[:end], own.links]),
        starts=np.concatenate([links.starts[: entries.start], end + own.starts]),
    )
