"""An XLIFF file as the start of a translation into another language."""

from collections.abc import Iterable, Iterator
from html import escape

from chiasm.formats.edits import Edit
from chiasm.formats.xliff.segments import XliffSegment
from chiasm.formats.xml.edits import XmlText, set_attributes, without_attributes
from chiasm.formats.xml.parsing import Element


def template_edits(
    root: Element, segments: Iterable[XliffSegment], language: str | None, xml: XmlText
) -> Iterator[Edit]:
    """Yield the edits that name the language, and remove these segments' targets and states."""
    is_version_2 = root.get("version", "").startswith("2")
    name = "trgLang" if is_version_2 else "target-language"
    for holder in [root] if is_version_2 else root.iter("{*}file"):
        if language:
            yield set_attributes(xml.places[holder], {name: escape(language)})
        elif not is_version_2:
            yield xml.retagged(holder, without_attributes(xml.places[holder].start_tag, [name]))
    for unit in dict.fromkeys(segment.unit for segment in segments):
        tag = xml.places[unit].start_tag
        yield xml.retagged(unit, without_attributes(tag, ["approved", "state", "subState"]))
        yield from map(xml.removal, unit.iterchildren("{*}target"))
