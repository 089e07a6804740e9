"""Finding the elements of an XML file in its text, to edit it there.

A serialiser would also respell quotes, character references, empty elements and line ends.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from lxml import etree

from chiasm.errors import ChiasmError
from chiasm.formats.decoding import decode
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.xml.parsing import Element

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_MARKUP = re.compile(
    rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<![^\"'\[>]*(?:{_QUOTED}[^\"'\[>]*)*"
    rf"|(?P<tag><[^\"'>]*(?:{_QUOTED}[^\"'>]*)*>)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_QUOTED})")
#: An XML declaration that says UTF-16 does not say which byte order to write back.
_UNICODE_FORMS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


class ElementPlace(NamedTuple):
    start: int
    start_tag: str
    end: int


class XmlText:
    """The text of the file that `root` was parsed from, and the place of each element in it."""

    def __init__(self, content: bytes, name: str, root: Element) -> None:
        declared = _unicode_form(content) or root.getroottree().docinfo.encoding
        try:
            self.text, self._encoding, _ = decode(content, name, "utf-8", declared)
            self.places = dict(zip(root.iter(etree.Element), _places(self.text), strict=True))
        except (ChiasmError, ValueError):  # Python reads this encoding otherwise, or not at all
            raise ChiasmError(f"{name}: {declared} cannot be written. Save it as UTF-8.") from None
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    def indent_of(self, element: Element) -> str:
        """Return the white space before an element."""
        start = end = self.places[element].start
        while start and self.text[start - 1] in " \t\r\n":
            start -= 1
        return self.text[start:end]

    def replacement(self, element: Element, text: str) -> Edit:
        return Edit(self.places[element].start, self.places[element].end, text)

    def removal(self, element: Element) -> Edit:
        """Return the edit that removes an element, with the white space before it."""
        start, _, end = self.places[element]
        return Edit(start - len(self.indent_of(element)), end, "")

    def retagged(self, element: Element, tag: str) -> Edit:
        """Return the edit that gives an element another start tag."""
        start, old, _ = self.places[element]
        return Edit(start, start + len(old), tag)

    def spelling_of(self, element: Element) -> str:
        return self.text[self.places[element].start : self.places[element].end]

    def encoded_with(self, edits: Iterable[Edit]) -> bytes:
        """Return the edited file, in the encoding that it came in."""
        return apply_edits(self.text, edits).encode(self._encoding, "xmlcharrefreplace")


def _unicode_form(content: bytes) -> str | None:
    starts = ((form, start.encode(form)) for form in _UNICODE_FORMS for start in "\ufeff<")
    return next((form for form, start in starts if content.startswith(start)), None)


def _places(text: str) -> list[ElementPlace]:
    """Return the place of each element of a well-formed document, in document order."""
    places: list[ElementPlace] = []
    open_indices: list[int] = []
    for markup in _MARKUP.finditer(text):
        tag = markup["tag"]
        if tag and tag.startswith("</"):
            index = open_indices.pop()
            places[index] = ElementPlace(*places[index][:2], markup.end())
        elif tag:
            if not tag.endswith("/>"):
                open_indices.append(len(places))
            places.append(ElementPlace(markup.start(), tag, markup.end()))
    return places


def set_attributes(place: ElementPlace, attributes: dict[str, str]) -> Edit:
    end = place.start + len(place.start_tag)
    return Edit(place.start, end, with_attributes(place.start_tag, attributes))


def without_attributes(tag: str, names: Collection[str]) -> str:
    """Return a start tag that lacks these attributes."""
    if not any(name in tag for name in names):
        return tag
    found = (found for found in _ATTRIBUTE.finditer(tag) if found[1] in names)
    return apply_edits(tag, (Edit(len(tag[: f.start()].rstrip()), f.end(), "") for f in found))


def with_content(tag: str, content: str) -> str:
    """Return the element that has this start tag, which may be that of an empty one."""
    tag = tag.removesuffix(">").removesuffix("/").rstrip()
    return f"{tag}>{content}</{tag.split()[0][1:]}>"


def with_attributes(tag: str, attributes: dict[str, str]) -> str:
    """Return a start tag with these values, which must be escaped already.

    An attribute that the tag has keeps its place and its quotes.
    """
    present = {found[1]: found for found in _ATTRIBUTE.finditer(tag)}
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    edits = [
        Edit(present[name].start(2) + 1, present[name].end(2) - 1, value)
        if name in present
        else Edit(end, end, f' {name}="{value}"')
        for name, value in attributes.items()
    ]
    return apply_edits(tag, edits)
