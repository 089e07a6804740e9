"""Sentence pairs in one file, as fast_align reads them: `source ||| target`."""

import re
from collections.abc import Iterable

from chiasm.errors import ChiasmError

_DIVIDER = re.compile(r"(?<![^ \t])\|\|\|(?![^ \t])")


def split_pairs(lines: Iterable[str], name: str) -> list[list[str]]:
    """Split lines into sources and targets at the first free-standing `|||`.

    A blank line is an empty pair.
    """
    pairs = []
    for number, line in enumerate(lines, 1):
        sides = _DIVIDER.split(line, maxsplit=1) if line.strip() else ["", ""]
        if len(sides) != 2:
            raise ChiasmError(
                f"{name}, line {number}: there is no ` ||| ` between source and target. "
                "Add it, or give the two sides as two files."
            )
        pairs.append(sides)
    return pairs
