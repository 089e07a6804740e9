"""How a sentence uses capitals, read from the shapes of its tokens.

A sentence's shape is a string with one character for each token:

    l  lower case       s  the same, up to three letters     C  Capitalised     U  UPPER CASE
    m  miXed case       x  a script without case             n  a number or an address
    .  a full stop      !  an exclamation or question mark   ,  a comma, colon or semicolon
    )  another mark that closes                              (  any other mark
"""

import re
import unicodedata
from collections.abc import Container, Sequence
from enum import Enum, auto
from functools import lru_cache

from chiasm.text.tokenizer import JOINER

CASED = "lsCUm"
#: The place of the first word of `1. The dog sleeps`.
NUMBERED_OPENING = 2

_CACHED_SHAPES = 1 << 12
_LONGEST_SHORT_WORD = 3
_MARK_SHAPES = {".": ".", "!": "!", "?": "!", ",": ",", ";": ",", ":": ","}
_FIRST_WORD = re.compile(r"\w")
# In `“Wait!” he said` the sentence goes on; after a number, a stop may mark an ordinal.
_LATER_OPENING = re.compile(r"(?:(?<!n)\.\)*|!)\(*\w")


class CasePattern(Enum):
    #: Nothing to follow: the script has no case, or the first word is a number or the like.
    NONE = auto()
    #: No capital anywhere.
    LOWER = auto()
    LOWER_START = auto()
    CAPITAL_START = auto()
    #: An item of a list: a number, a mark, and a capital.
    NUMBERED = auto()
    TITLE = auto()
    UPPER = auto()


@lru_cache(_CACHED_SHAPES)
def token_shape(token: str) -> str:
    text = token.strip(JOINER)
    if not text[:1].isalnum():
        if token.endswith(JOINER):
            return "("
        closes = token.startswith(JOINER) or unicodedata.category(token[0]) in ("Pe", "Pf")
        return _MARK_SHAPES.get(text, ")" if closes else "(")
    if not token[0].isalpha() or "/" in token or "@" in token or token[:4].lower() == "www.":
        return "n"
    if token.islower():
        return "l" if len(token) > _LONGEST_SHORT_WORD else "s"
    if token[0].istitle() and token[1:] == token[1:].lower():
        return "C"
    if token.replace("ß", "").isupper():
        return "U"
    return "x" if token.lower() == token.upper() else "m"


def sentence_shape(tokens: Sequence[str]) -> str:
    return "".join(map(token_shape, tokens))


def openings(tokens: Sequence[str], shape: str, abbreviations: Container[str]) -> list[int]:
    """Return the places of the words that open a sentence, where a capital says nothing of the
    word.
    """
    first = _FIRST_WORD.search(shape)
    if first is None:
        return []
    places = [first.start()]
    for match in _LATER_OPENING.finditer(shape, first.end()):
        before = tokens[match.start() - 1]
        is_initial = len(before) == 1 and before.isalpha()
        if match[0][0] == "!" or not (is_initial or before.lower() in abbreviations):
            places.append(match.end() - 1)
    return places


def apparent_pattern(tokens: Sequence[str], shape: str) -> CasePattern:
    """Return the case pattern by looks alone, which takes acronyms for upper case and names for a
    title.
    """
    first = _FIRST_WORD.search(shape)
    if first is None or ("x" in shape and shape.count("x") > shape.count("l") + shape.count("s")):
        return CasePattern.NONE
    if "l" not in shape:
        capitalised = [token for token, kind in zip(tokens, shape, strict=True) if kind == "C"]
        if "U" in shape and "s" not in shape and all(map(str.isupper, capitalised)):
            return CasePattern.UPPER
        if len(capitalised) > 1 and first[0] != "s":
            return CasePattern.TITLE
    if shape.startswith(("n.C", "n)C")):
        return CasePattern.NUMBERED
    if first[0] in "ls":
        has_capital = "C" in shape or "U" in shape or "m" in shape
        return CasePattern.LOWER_START if has_capital else CasePattern.LOWER
    return CasePattern.CAPITAL_START if first[0] in "CU" else CasePattern.NONE
