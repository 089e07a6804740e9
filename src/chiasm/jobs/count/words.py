"""The words and characters of a segment, as CAT tools count them."""

import re
from collections.abc import Sequence
from unicodedata import normalize

import regex

from chiasm.text.markup.branching import branching_of
from chiasm.text.markup.placeholders import MarkupKind, find_markup
from chiasm.text.segmentation import UNSPACED_LETTERS

_UNSPACED = regex.compile(rf"[{UNSPACED_LETTERS}]\p{{M}}*")
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]")
#: Markup that a reader sees as words.
_READ = MarkupKind.NAME, MarkupKind.ADDRESS, MarkupKind.CODE
#: What may stand within a word: `<b>O</b>pen` and `caf&eacute;`. Other markup parts words.
_WITHIN_A_WORD = re.compile(r"</?(?:g?\d+|[abisu]|em|strong|span|su[bp]|font)[\s>]|&(?!nbsp;)")


def plain_texts(segment: str, patterns: Sequence[re.Pattern[str]] = ()) -> list[str]:
    """Return a segment, or each branch of a message, without its tags and placeholders."""
    return [without_markup(text, patterns) for text in branches(segment)]


def branches(segment: str) -> list[str]:
    message = branching_of(segment)
    return list(message.texts()) if message else [segment]


def without_markup(text: str, patterns: Sequence[re.Pattern[str]] = ()) -> str:
    parts, done = [], 0
    for item in find_markup(text, patterns):
        if item.kind not in _READ:
            parts += [text[done : item.start], " " * (not _WITHIN_A_WORD.match(text, item.start))]
            done = item.end
    return " ".join(normalize("NFC", "".join(parts) + text[done:]).split())


def words_of(plain: str) -> list[str]:
    """Return what spaces part, without case and marks. Each Han or kana character is a word."""
    pieces = _UNSPACED.sub(r" \g<0> ", plain).casefold().split()
    return [word for piece in pieces if (word := _NO_LETTER.sub("", piece))]
