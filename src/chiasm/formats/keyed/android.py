"""Android's `strings.xml`: strings, string arrays and plurals, read as aapt reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from chiasm.errors import ChiasmError
from chiasm.formats.keyed.entries import Entry, Key
from chiasm.formats.keyed.properties import with_pairs_joined
from chiasm.formats.xml.parsing import Element, line_of, local_name, parse_xml

_SPECIAL = re.compile(r'\\u(?P<code>[0-9A-Fa-f]{4})|\\(?P<escaped>.)|"|[ \t\r\n]+', re.DOTALL)


class Inline(NamedTuple):
    """Markup in a string. A `whole` element or comment has nothing to translate."""

    kind: Literal["open", "close", "whole"]
    element: Element


@dataclass(frozen=True, kw_only=True)
class AndroidEntry(Entry):
    element: Element
    #: `text` is these without the markup.
    pieces: list[str | Inline]


def parse_resources(content: bytes, name: str) -> Element:
    try:
        return parse_xml(content, name, "resources")
    except ChiasmError as error:
        if "and not <resources>" not in str(error):
            raise
        raise ChiasmError(
            f"{str(error).rpartition('. ')[0]}. Of XML files, only Android's strings are "
            "translated. For XLIFF give --format xliff. Convert any other to XLIFF first, for "
            "example with the Okapi Framework's `tikal -x`."
        ) from None


def android_entries(root: Element) -> Iterator[AndroidEntry]:
    for resource in root:
        kind, key = local_name(resource), (resource.get("name", ""),)
        if product := resource.get("product"):
            key = (f"{key[0]}@{product}",)
        if kind == "string" or (kind == "item" and resource.get("type") == "string"):
            yield _entry(resource, key, None)
        elif kind == "plurals":
            yield from (_entry(i, key, i.get("quantity")) for i in resource.iterchildren("item"))
        elif kind == "string-array":
            for index, item in enumerate(resource.iterchildren("item")):
                yield _entry(item, (*key, str(index)), None)


def _entry(element: Element, key: Key, category: str | None) -> AndroidEntry:
    pieces = list(_Reader().pieces(element))
    is_reference = (element.text or "").lstrip().startswith(("@", "?"))
    is_locked = any(e.get("translatable") == "false" for e in (element, *element.iterancestors()))
    return AndroidEntry(
        key=key,
        text="".join(p if isinstance(p, str) else _protected_text(p) for p in pieces),
        line=line_of(element),
        category=category,
        is_translatable=not is_reference and not is_locked,
        element=element,
        pieces=pieces,
    )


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
