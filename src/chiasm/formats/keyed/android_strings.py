"""The content of one of Android's strings: read as aapt reads it, and spelled for it."""

import re
from collections.abc import Iterator
from html import escape
from typing import Literal, NamedTuple

from chiasm.formats.keyed.properties import with_pairs_joined
from chiasm.formats.messages.fitting import NOT_XML
from chiasm.formats.xml.parsing import Element, local_name

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"})
_CDATA = re.compile(r'"?<!\[CDATA\[(?:(?!\]\]>).)*\]\]>"?', re.DOTALL)
_SPECIAL = re.compile(r'\\u(?P<code>[0-9A-Fa-f]{4})|\\(?P<escaped>.)|"|[ \t\r\n]+', re.DOTALL)


class Inline(NamedTuple):
    """Markup in a string. A `whole` element or comment has nothing to translate."""

    kind: Literal["open", "close", "whole"]
    element: Element


Pieces = list[str | Inline]


def pieces_of(element: Element) -> Pieces:
    return list(_Reader().pieces(element))


def text_of(pieces: Pieces) -> str:
    """Return a string without its markup."""
    return "".join(piece if isinstance(piece, str) else _protected_text(piece) for piece in pieces)


def _protected_text(inline: Inline) -> str:
    is_element = inline.kind == "whole" and local_name(inline.element)
    return "".join(map(str, inline.element.itertext())) if is_element else ""


class _Reader:
    """Undoes escapes. Outside double quotes, which may span markup, white space is one space."""

    def __init__(self) -> None:
        self._is_quoted = False

    def pieces(self, element: Element) -> Iterator[str | Inline]:
        raw = list(_content(element))
        raw[0] = str(raw[0]).lstrip(" \t\r\n")
        raw[-1] = str(raw[-1]).rstrip(" \t\r\n")
        for piece in raw:
            is_text = isinstance(piece, str)
            yield with_pairs_joined(_SPECIAL.sub(self._read, str(piece))) if is_text else piece

    def _read(self, found: re.Match[str]) -> str:
        if found["code"]:
            return chr(int(found["code"], 16))
        if escaped := found["escaped"]:
            return {"n": "\n", "t": "\t"}.get(escaped, escaped)
        if found[0] == '"':
            self._is_quoted = not self._is_quoted
            return ""
        return found[0] if self._is_quoted else " "


def _content(element: Element) -> Iterator[str | Inline]:
    yield element.text or ""
    for child in element:
        if local_name(child) in ("", "g") or not (child.text or len(child)):
            yield Inline("whole", child)
        else:
            yield Inline("open", child)
            yield from _content(child)
            yield Inline("close", child)
        yield child.tail or ""


def spelled_like(text: str, old: str) -> str:
    """Spell a text as the old one was: in CDATA, in double quotes, or bare."""
    if _CDATA.fullmatch(old):
        return "<![CDATA[" + with_held_ends(_escaped(text)).replace("]]>", "]]\\u003e") + "]]>"
    if old.startswith('"') and old.endswith('"'):
        return f'"{xml_text(text)}"'
    return with_held_ends(xml_text(text))


def _escaped(text: str) -> str:
    text = NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", text.translate(_ESCAPES))
    return re.sub("(?<= ) ", r"\\u0020", text)


def xml_text(text: str) -> str:
    return escape(_escaped(text), quote=False)


def with_held_ends(spelled: str) -> str:
    """Escape the spaces that would be trimmed, and a first character that makes a reference."""
    return re.sub(r"\A[@?]", r"\\\g<0>", re.sub(r"\A | \Z", r"\\u0020", spelled))
