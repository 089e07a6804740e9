"""Showing users' text, whatever it holds."""

import html
import os
import shlex
import unicodedata
from collections.abc import Iterable, Sequence

import regex

#: What would move the cursor, break the line, reverse the text after it, or fail to encode.
_DISRUPTIVE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")
_PLAIN_ARGUMENT = regex.compile(r"[\w.:/\\-]+")


def visible(text: str) -> str:
    """With control characters spelled out, as in `\\x1b`."""
    return _DISRUPTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def markup(text: str) -> str:
    """For HTML and SVG."""
    return html.escape(visible(text))


def quoted(*words: object) -> str:
    """As arguments to type into a shell. On Windows, only double quotes work in every shell."""
    if os.name != "nt":
        return shlex.join(map(str, words))
    texts = (str(word).replace('"', '""') for word in words)
    return " ".join(text if _PLAIN_ARGUMENT.fullmatch(text) else f'"{text}"' for text in texts)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)


def is_right_to_left(words: Iterable[str]) -> bool:
    """Decided by the majority of words, so that a copied name does not turn a sentence round."""
    classes = [set(map(unicodedata.bidirectional, word)) for word in words]
    return sum(bool(c & {"R", "AL"}) for c in classes) > sum("L" in c for c in classes)


def _character_ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%—…":
        return 1.0
    if character in "fijlrtI.,:;!'|()":
        return 0.38
    if character.isupper() or ord(character) >= 0x900:  # the scripts of Asia run wide
        return 0.78
    return 0.62


def ems(text: str) -> float:
    """A generous guess at the text's width in a sans-serif font."""
    return sum(map(_character_ems, visible(text)))
