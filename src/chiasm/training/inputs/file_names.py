"""What the names of two files say of their languages, as `news.en` and `news.de` do."""

import re
from itertools import pairwise, takewhile
from pathlib import Path

from chiasm.formats.named_languages import is_language_code, language_in_path
from chiasm.text.language_codes import base_language

_SIDES = {"src": "source", "source": "source", "tgt": "target", "trg": "target", "target": "target"}
#: Language codes that are English words too, or stand for other things in the names of files.
_MISLEADING = re.compile("a[mns]|be|h[aei]|i[dost]|my|no|o[rs]|ps|s[ho]|t[os]")
_SUBTAG = re.compile(r"b|r?[a-z]{2}|\d{3}|han[st]|latn|cyrl|arab|latin")


def named_sides(one: Path, other: Path) -> tuple[str | None, str | None]:
    """Return the language code, or `source` or `target`, by which each name differs."""
    ours, theirs = _differences(Path(one.name), Path(other.name))
    if not ours and not theirs:
        ours, theirs = _differences(one, other)
    return _side(ours), _side(theirs)


def named_languages(one: Path, other: Path) -> tuple[str | None, str | None]:
    first, second = (None if side in _SIDES else side for side in named_sides(one, other))
    return first, second


def languages_of_strings(one: Path, other: Path) -> tuple[str | None, str | None]:
    """Return the languages of two files of strings, as in `values/a.xml` and `values-pl/a.xml`.

    A code that both have names neither. One that is also a word, as in `from.json` and `to.json`,
    counts only if the paths differ in it, and in nothing but codes.
    """
    named, differences = [language_in_path(one), language_in_path(other)], _differences(one, other)
    if named[0] == named[1]:
        return None, None
    are_codes = all(
        not words or (code and all(map(_SUBTAG.fullmatch, words)))
        for code, words in zip(named, differences, strict=True)
    )
    ours, theirs = (
        None if _MISLEADING.fullmatch(code or "") and not (are_codes and words) else code
        for code, words in zip(named, differences, strict=True)
    )
    return ours, theirs


def names_direction(name: str, source: str | None, target: str | None) -> bool:
    """Tell whether a file's name has two languages in this order, as `terms.de-en.tsv` has."""
    words = map(base_language, re.findall(r"[a-z]+", Path(name).stem.lower().replace("-to-", "-")))
    codes = base_language(source), base_language(target)
    return all(codes) and codes[0] != codes[1] and codes in pairwise(words)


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
