"""Finding the parts that hold text, in reading order, by the relationships between parts."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from chiasm.errors import ChiasmError
from chiasm.formats.office.archive import MEGABYTE, Archive
from chiasm.formats.xml.parsing import Element, parse_xml

#: For all such parts together. Parsed XML takes many times its size in memory.
MAX_TEXT_SIZE = 64 * MEGABYTE


class _Kind(NamedTuple):
    #: The names that the part's root element may have.
    roots: tuple[str, ...]
    #: The kinds of related parts to go on to, in order.
    leads_to: tuple[str, ...] = ()


_FIGURES = ("chart", "diagramData", "diagramDrawing")
_STORIES = ("footnotes", "endnotes", "header", "footer", "comments")
#: By the last step of a relationship's type, which the strict and transitional formats share.
_KINDS = {
    "officeDocument": _Kind(
        ("document", "presentation"), ("slide", *_FIGURES, *_STORIES, "slideMaster")
    ),
    "footnotes": _Kind(("footnotes",), _FIGURES),
    "endnotes": _Kind(("endnotes",), _FIGURES),
    "header": _Kind(("hdr",), _FIGURES),
    "footer": _Kind(("ftr",), _FIGURES),
    "comments": _Kind(("comments", "cmLst")),
    "slide": _Kind(("sld",), (*_FIGURES, "notesSlide", "comments")),
    "notesSlide": _Kind(("notes",)),
    "slideMaster": _Kind(("sldMaster",), ("slideLayout",)),
    "slideLayout": _Kind(("sldLayout",)),
    "chart": _Kind(("chartSpace",), ("chartUserShapes",)),
    "chartUserShapes": _Kind(("userShapes",)),
    "diagramData": _Kind(("dataModel",)),
    "diagramDrawing": _Kind(("drawing",)),
}


class TextPart(NamedTuple):
    path: str
    root: Element


class Link(NamedTuple):
    id: str
    kind: str
    path: str


def text_parts(archive: Archive) -> list[TextPart]:
    """Return the main part, and then each other part that may hold text."""
    parts = list(PartFinder(archive).parts_after("", None, ("officeDocument",)))
    if not parts:
        raise archive.damaged("it has no main part")
    return parts


class PartFinder:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        #: Parts' names are compared without regard to case or percent-encoding.
        self._unread = {unquote(path).lower(): path for path in archive.parts}
        self._size = 0

    def parts_after(
        self, path: str, root: Element | None, kinds: tuple[str, ...]
    ) -> Iterator[TextPart]:
        for kind, target in self._related(path, root, kinds):
            if part := self.take(target, _KINDS[kind].roots):
                yield part
                yield from self.parts_after(*part, _KINDS[kind].leads_to)

    def _related(
        self, path: str, root: Element | None, kinds: tuple[str, ...]
    ) -> list[tuple[str, str]]:
        """Return kinds and paths: by kind, and then in the order that the part mentions them."""
        mentions = _mentions(root)
        found = [
            (kinds.index(link.kind), mentions.get(link.id, len(mentions)), link.path)
            for link in self.links(path)
            if link.kind in kinds
        ]
        return [(kinds[rank], target) for rank, _, target in sorted(found)]

    def links(self, path: str) -> list[Link]:
        """Return a part's relationships to other parts, the first time that they are asked for."""
        folder, name = posixpath.split(path)
        listing = self.take(posixpath.join(folder, "_rels", f"{name}.rels"), ("Relationships",))
        found = []
        for link in listing.root.iterchildren("{*}Relationship") if listing else ():
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))
                kind = link.get("Type", "").rpartition("/")[2]
                found.append(Link(link.get("Id", ""), kind, target.lstrip("/")))
        return found

    def take(self, target: str, roots: tuple[str, ...]) -> TextPart | None:
        """Parse a part, unless it is missing or was taken before."""
        path = self._unread.pop(unquote(target).lower(), None)
        if path is None:
            return None
        content = self._archive.parts[path]
        self._size += len(content)
        if self._size > MAX_TEXT_SIZE:
            raise ChiasmError(
                f"{self._archive.name}: its text unpacks to more than the limit of "
                f"{MAX_TEXT_SIZE // MEGABYTE} MB of XML. Divide it into several files."
            )
        return TextPart(path, parse_xml(content, f"{self._archive.name}, {path:.200}", *roots))


def _mentions(root: Element | None) -> dict[str, int]:
    """Number the relationships that a part refers to, in the order that it does."""
    order: dict[str, int] = {}
    for element in () if root is None else root.iter(etree.Element):
        for name, value in element.items():
            if "/relationships}" in str(name):
                order.setdefault(str(value), len(order))
    return order
