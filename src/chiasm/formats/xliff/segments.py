"""The segments of XLIFF 1.2, XLIFF 2 and SDLXLIFF: each source with its target and its stage."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from chiasm.formats.xliff.states import (
    TRADOS,
    Stage,
    stage_of,
    trados_id,
    trados_stage,
)
from chiasm.formats.xml.parsing import XML_SPACE, Element, local_name

_WRAP = re.compile(r"[ \t\r\n]+")
_WIDE = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


@dataclass(frozen=True, eq=False)
class XliffSegment:
    #: The `trans-unit`, or XLIFF 2's `segment`.
    unit: Element
    #: These two are markers if the unit has a `seg-source`.
    source: Element
    target: Element | None
    stage: Stage
    is_trados: bool = False
    #: Its `sdl:seg`.
    definition: Element | None = None
    #: The `sm` elements of earlier segments that say whether to translate, and have not ended.
    open_spans: tuple[Element, ...] = ()

    @property
    def is_empty(self) -> bool:
        """A marker with codes but no text is empty too: tools prepare a target's markers so."""
        is_marker = local_name(self.source) == "mrk"
        return not has_text(self.target) if is_marker else is_blank(self.target)

    @cached_property
    def is_to_translate(self) -> bool:
        """What the nearest mark says of its start. Marks inside it may say otherwise."""
        around = (*reversed(self.open_spans), self.source, *self.source.iterancestors())
        return next((mark for mark in map(translate_mark, around) if mark is not None), True)

    def unwrapped(self, text: str) -> str:
        """Join the lines of a text, unless `xml:space` or Trados makes line breaks significant."""
        if "\n" not in text:
            return text
        around = (self.source, *self.source.iterancestors())
        space = next(filter(None, (element.get(XML_SPACE) for element in around)), "default")
        return text if self.is_trados or space == "preserve" else _WRAP.sub(_joined, text)


def _joined(blanks: re.Match[str]) -> str:
    """A blank line is no wrap, and neither is white space at either end."""
    text, (start, end) = blanks.string, blanks.span()
    if blanks[0].count("\n") != 1 or start == 0 or end == len(text):
        return blanks[0]
    return "" if _WIDE.match(text[start - 1] + text[end]) else " "


def translate_mark(element: Element) -> bool | None:
    """Return whether an element asks for its content to be translated, if it says."""
    if element.get("mtype") in ("protected", "x-sdl-deleted"):
        return False
    return {"yes": True, "no": False}.get(element.get("translate", ""))


def segments_of(unit: Element, is_trados: bool) -> Iterator[XliffSegment]:
    """Yield the segments of a `trans-unit` or a `unit`. A PO header that was made one has none."""
    if local_name(unit) == "unit":
        yield from _version_2(unit)
    elif unit.get("restype") != "x-gettext-domain-header":
        yield from _version_1(unit, is_trados)


def _version_1(unit: Element, is_trados: bool) -> Iterator[XliffSegment]:
    source, target, stage = unit.find("{*}source"), unit.find("{*}target"), stage_of(unit)
    sources = sentence_markers(unit.find("{*}seg-source"))
    targets = {marker.get("mid"): marker for marker in sentence_markers(target)}
    if not sources or not (targets or is_blank(target)):
        if source is not None:
            own = Stage.NEW if is_trados and is_blank(target) else stage
            yield XliffSegment(unit, source, target, own, is_trados)
        return
    definitions = {seg.get("id"): seg for seg in unit.iter(f"{{{TRADOS}}}seg")}
    for marker in sources:
        definition = definitions.get(trados_id(marker))
        own = trados_stage(definition) if is_trados else stage
        yield XliffSegment(
            unit, marker, targets.pop(marker.get("mid"), None), own, is_trados, definition
        )


def _version_2(unit: Element) -> Iterator[XliffSegment]:
    spans: dict[str | None, Element] = {}
    for part in unit.iterchildren("{*}segment", "{*}ignorable"):
        if (source := part.find("{*}source")) is None:
            continue
        if local_name(part) == "segment":
            target = part.find("{*}target")
            yield XliffSegment(
                part, source, target, stage_of(part), open_spans=tuple(spans.values())
            )
        for marker in source.iter("{*}sm", "{*}em"):
            if translate_mark(marker) is None:
                spans.pop(marker.get("startRef", ""), None)
            else:
                spans[marker.get("id")] = marker


def sentence_markers(side: Element | None) -> list[Element]:
    """Return the outermost `mrk` elements with which XLIFF 1.2 divides a source or a target."""
    markers = []
    for child in () if side is None else side:
        is_marker = local_name(child) == "mrk" and child.get("mtype") == "seg"
        markers += [child] if is_marker else sentence_markers(child)
    return markers


def has_text(side: Element | None) -> bool:
    return side is not None and any(str(text).strip() for text in side.itertext())


def is_blank(side: Element | None) -> bool:
    """Tell whether there is no text and no code. Some tools write empty segment markers."""
    inner = () if side is None else side.iterdescendants("*")
    return not has_text(side) and all(local_name(child) in ("mrk", "g") for child in inner)
