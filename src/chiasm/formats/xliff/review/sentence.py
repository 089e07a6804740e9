"""A sentence under review, and what its XLIFF says of the file that it came from."""

import hashlib
import re
from dataclasses import dataclass
from unicodedata import normalize

from chiasm.formats.draft import Draft
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.segments import collapsed
from chiasm.formats.tmx.reading import PICTURES
from chiasm.formats.unit import Unit
from chiasm.formats.xml.parsing import Element

#: Starts the id of a person's sentence that the source no longer has.
OBSOLETE = "obsolete-"
#: XLIFF asks for a source language, and this is the code for an unknown one.
NO_LANGUAGE = "und"
SINGLE_SPACES = "One space parts its translated sentences."
OMISSION = "omission"

_STAND_INS = PICTURES | dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD)
_CODE = re.compile(r"(<(?:/?g|x))(\d+)(/?>)")


@dataclass(frozen=True)
class Header:
    original: str
    languages: LanguagePair
    #: The next two are empty if a CAT tool has dropped them.
    format_name: str
    digest: str
    has_single_spaces: bool


@dataclass(frozen=True)
class Sentence:
    #: Its state is `EMPTY`, `OUR_DRAFT`, `UNREVIEWED`, or `REVIEWED` if it was edited or approved.
    unit: Unit
    #: What chiasm made of it. If the target is empty, it is only offered as a suggestion.
    draft: Draft | None = None
    #: As it was read. It is written back whole, with its states and comments.
    element: Element | None = None
    #: Whether a person has edited, approved, rejected, cleared or commented on it.
    is_touched: bool = False
    is_locked: bool = False
    #: A CAT tool has divided it, and only some of the parts have a translation.
    is_incomplete: bool = False


def text_digest(text: str) -> str:
    return hashlib.sha256(normalize("NFC", collapsed(text)).encode()).hexdigest()[:10]


def writable(text: str) -> str:
    """Put a stand-in, such as ␛, for each character that XML cannot hold."""
    return text.translate(_STAND_INS)


def restored(text: str, source: str) -> str:
    """Undo `writable` for the characters that a source has."""
    return text.translate({_STAND_INS[ord(c)]: c for c in source if ord(c) in _STAND_INS})


def without_numbers(text: str) -> str:
    """Return a text as all programs agree on it: each numbers inline codes in its own way."""
    return _CODE.sub(r"\1\3", normalize("NFC", writable(text)))


def code_numbers(text: str) -> list[str]:
    return [code[2] for code in _CODE.finditer(text)]


def renumbered(text: str, numbers: dict[str, str]) -> str:
    """Give the codes new numbers. One that has none stays different from all of them."""
    taken = set(numbers.values())

    def new(old: str) -> str:
        return numbers.get(old) or (old + max(taken, key=len) if old in taken else old)

    return _CODE.sub(lambda code: code[1] + new(code[2]) + code[3], text)
