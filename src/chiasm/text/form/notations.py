"""Rows of tokens that are written in a notation, which word-by-word translation would break."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

_MODIFIER_KEYS = re.compile(
    "ctrl|control|shift|alt|altgr|meta|super|win|cmd|command|option|fn|strg|umschalt|maj"
)
_MARKS = frozenset("-+*/=^<>,:|()")
_CACHED_WORDS = 1 << 12


class Notation(Enum):
    #: `Ctrl+Shift+A`
    SHORTCUT = auto()
    #: Single letters and numbers between marks: `R,G,B` and `k(1-x^p)`.
    FORMULA = auto()
    #: Capitalised words between hyphens: `X-Forwarded-Host`, but also `Read-Only`.
    HYPHENATED = auto()
    #: `item(s)` and `max(x)`
    BRACKETED = auto()
    #: An address or a variable between `<` and `>`.
    ANGLED = auto()
    #: `>`, `<=` or `->`, between spaces.
    COMPARISON = auto()


class Row(NamedTuple):
    notation: Notation
    places: range


# Each token is two characters: `_` if it touches the one before, or else a space; then its class.
_ROW = re.compile(
    r"""(?P<SHORTCUT> [ _]M (?: (?:.\+.M)* .\+.[^sw] | (?:_-_M)* _-_[Ad] ) )
      | (?<!_-) (?P<FORMULA> [ _][aAd] (?: (?:_[-+*/=^<>,:|()]){1,3} _[aAd] )+ (?:_\))? ) (?!_-)
      | (?<!_-) (?P<HYPHENATED> [ _][ACM] (?: _-_[ACMd] )+ ) (?!_-)
      | (?P<BRACKETED> [ _][swC] _\( _[as] _\) )
      | (?P<ANGLED> [ _]< _\? _> )
      | (?P<COMPARISON> [ ] (?: [<>=] (?:_[-<>=])? | -_> ) ) (?=[ ][^<>=])""",
    re.VERBOSE,
)


def is_modifier_key(word: str) -> bool:
    return _MODIFIER_KEYS.fullmatch(word.lower()) is not None


@lru_cache(_CACHED_WORDS)
def _class_of(word: str) -> str:
    """Return `M` for a modifier key, `a` or `A` for a letter, `C` for a capitalised word, `s` or
    `w` for a short or long one in lower case, and `d` for a number."""
    first = word[:1]
    if first.isdigit():
        return "d"
    if not word.isalnum() or first.lower() == first.upper():
        return word if word in _MARKS else "?"
    if first.isupper():
        return "A" if len(word) == 1 else "M" if is_modifier_key(word) else "C"
    return "a" if len(word) == 1 else "s" if len(word) <= 3 else "w"


def notations(words: Sequence[str], spaces: Sequence[bool]) -> Iterator[Row]:
    """Yield the rows of these words as they were typed. `spaces` precede words, and may go on."""
    if _MARKS.isdisjoint(words):
        return
    classes = zip(spaces, map(_class_of, words), strict=False)
    for match in _ROW.finditer("".join((" " if space else "_") + own for space, own in classes)):
        row, start, stop = match[0], match.start() // 2, match.end() // 2
        notation = Notation[str(match.lastgroup)]
        if row.endswith(")") and row.count(")") > row.count("("):
            row, stop = row[:-2], stop - 1
        is_whole = row.count("(") == row.count(")") and "a" in row.lower()
        if is_whole or notation is not Notation.FORMULA:
            yield Row(notation, range(start, stop))
