"""What the names of two files say of their languages, as `news.en` and `news.de` do."""

import re
from itertools import takewhile
from pathlib import Path

from chiasm.formats.named_languages import is_language_code

_SIDES = {"src": "source", "source": "source", "tgt": "target", "trg": "target", "target": "target"}


def named_sides(one: Path, other: Path) -> tuple[str | None, str | None]:
    """Return the language code, or `source` or `target`, by which each name differs."""
    ours, theirs = _differences(Path(one.name), Path(other.name))
    if not ours and not theirs:
        ours, theirs = _differences(one, other)
    return _side(ours), _side(theirs)


def named_languages(one: Path, other: Path) -> tuple[str | None, str | None]:
    first, second = (None if side in _SIDES else side for side in named_sides(one, other))
    return first, second


def are_twins(one: Path, other: Path) -> bool:
    """Tell whether two paths differ only in the side that they name."""
    return all(len(words) == 1 and _side(words) for words in _differences(one, other))


def _side(words: list[str]) -> str | None:
    sides = (_SIDES.get(word, word) for word in words if word in _SIDES or is_language_code(word))
    return next(sides, None)


def _shared(ours: list[str], theirs: list[str]) -> int:
    """Count the words with which both lists start."""
    return sum(takewhile(bool, map(str.__eq__, ours, theirs)))


def _differences(one: Path, other: Path) -> tuple[list[str], list[str]]:
    """Return the words of each path, without those with which both start or end."""
    ours, theirs = (re.findall(r"[^\W\d_]+|\d+", str(path).lower()) for path in (one, other))
    start = _shared(ours, theirs)
    end = _shared(ours[start:][::-1], theirs[start:][::-1])
    return ours[start : len(ours) - end], theirs[start : len(theirs) - end]
