"""Pairing the marks that open and close spans, as a browser pairs tags."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

Mark = TypeVar("Mark")


def nested_pairs(marks: Iterable[tuple[Mark, Hashable, bool]]) -> dict[Mark, Mark]:
    """Return the closing mark of each opening one, from marks with their name and whether they
    close.

    The pairs nest: a mark that is still open when an outer one closes gets no partner.
    """
    pairs: dict[Mark, Mark] = {}
    opened: list[tuple[Hashable, Mark]] = []
    awaited = Counter[Hashable]()
    for mark, name, closes in marks:
        if not closes:
            opened.append((name, mark))
            awaited[name] += 1
        elif awaited[name]:
            while opened[-1][0] != name:
                awaited[opened.pop()[0]] -= 1
            awaited[name] -= 1
            pairs[opened.pop()[1]] = mark
    return pairs
