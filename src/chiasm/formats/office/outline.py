"""The structure of an Office file: all that translating it leaves as it is."""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterator

from lxml import etree

from chiasm.formats.office.archive import Archive
from chiasm.formats.office.parts import TextPart
from chiasm.formats.office.reading import STALE
from chiasm.formats.xml.parsing import Element, local_name

_REWRITTEN = {"t", "rPr", "noBreakHyphen", *STALE}


def office_outline(archive: Archive, parts: list[TextPart]) -> object:
    """Return each part's name, with its elements if it may hold text, or else its checksum."""
    roots = dict(parts)
    return [
        (path, list(_elements(roots[path])) if path in roots else zlib.crc32(content))
        for path, content in archive.parts.items()
    ]


def _elements(element: Element) -> Iterator[object]:
    """Yield the elements in order, except that a paragraph's may come in any."""
    yield _described(element)
    if local_name(element) == "p":
        has_text = any((text.text or "").strip() for text in element.iter("{*}t"))
        yield has_text, Counter(_inline(element))
    else:
        for child in element.iterchildren(etree.Element):
            yield from _elements(child)
    yield None


def _inline(parent: Element) -> Iterator[Hashable]:
    for child in parent.iterchildren(etree.Element):
        if local_name(child) not in _REWRITTEN:
            if local_name(child) != "r":
                yield _described(child)
            yield from _inline(child)


def _described(element: Element) -> Hashable:
    text = "" if len(element) else element.text or ""
    return element.tag, tuple(element.items()), text.strip()
