"""Corpora with a verse on each line, such as those of eBible.

Where a translation joins verses, the first line has them all, and each other has only a mark.
"""

from collections.abc import Iterable

_RANGE_MARK = "<range>"
RANGE_CAUSE = f"only {_RANGE_MARK} on a side"


def has_range_mark(sides: Iterable[str]) -> bool:
    return _RANGE_MARK in map(str.strip, sides)
