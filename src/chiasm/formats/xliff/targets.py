"""Writing the target of one XLIFF unit, and marking it for review or as translated."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.xliff.segments import XliffSegment
from chiasm.formats.xliff.states import UNREVIEWED_QUALIFIERS, awaits_work
from chiasm.formats.xml.edits import (
    XmlText,
    with_attributes,
    with_content,
    without_attributes,
)
from chiasm.formats.xml.parsing import XML_SPACE, Element, local_name

_REVIEW_1 = {"state": "needs-review-translation"}
_REVIEW_2 = {"state": "initial", "subState": "chiasm:needs-review-translation"}


def target_edits(
    segments: Sequence[XliffSegment],
    contents: Mapping[XliffSegment, str],
    is_draft: bool | None,
    xml: XmlText,
) -> Iterator[Edit]:
    """Yield the edits for a unit. `segments` are all of its own, and some have new XML content.

    The unit's state stays as it is if `is_draft` is None.
    """
    first = segments[0]
    unit, target = first.unit, first.unit.find("{*}target")
    newline = "\r\n" if "\r\n" in xml.spelling_of(unit) else "\n"
    texts = {segment: content.replace("\n", newline) for segment, content in contents.items()}
    is_version_2 = local_name(unit) == "segment"

    def marked(tag: str) -> str:
        if is_draft is None or is_version_2:
            return tag
        if is_draft:
            return with_attributes(without_attributes(tag, ["state-qualifier"]), _REVIEW_1)
        return tag if target is None else _finished(tag, target)

    tag = xml.places[unit].start_tag
    if is_draft and is_version_2:
        yield xml.retagged(unit, with_attributes(tag, _REVIEW_2))
    elif is_draft and unit.get("approved") == "yes":
        yield xml.retagged(unit, without_attributes(tag, ["approved"]))
    elif is_draft is False and is_version_2:
        yield xml.retagged(unit, _finished(tag, unit))
    if texts and local_name(first.source) != "mrk":
        yield _whole_target(unit, texts[first], marked, xml)
    elif texts and all(segment.target is None for segment in segments):
        yield _whole_target(unit, _like_the_source(segments, texts, xml), marked, xml)
    elif target is not None:
        start, tag, _ = xml.places[target]
        yield xml.retagged(target, marked(tag))
        yield from _among_markers(segments, texts, start + len(tag), xml)


def _finished(tag: str, element: Element) -> str:
    """Return an element's start tag without any sign that it awaits translation or review."""
    if element.get("state-qualifier", "").startswith(UNREVIEWED_QUALIFIERS):
        tag = without_attributes(tag, ["state-qualifier"])
    if not awaits_work(element.get("state", "")):
        return tag
    return with_attributes(without_attributes(tag, ["subState"]), {"state": "translated"})


def _last_source(unit: Element) -> Element:
    *_, source = unit.iterchildren("{*}source", "{*}seg-source")
    return source


def _whole_target(unit: Element, content: str, marked: Callable[[str], str], xml: XmlText) -> Edit:
    source, target = _last_source(unit), unit.find("{*}target")
    if target is None:
        start = end = xml.places[source].end
        indent = xml.indent_of(source)
        tag = f"<{source.prefix}:target>" if source.prefix else "<target>"
        if (space := source.get(XML_SPACE)) in ("default", "preserve"):
            tag = with_attributes(tag, {"xml:space": space})
    else:
        indent, (start, tag, end) = "", xml.places[target]
    return Edit(start, end, indent + with_content(marked(tag), content))


def _like_the_source(
    segments: Sequence[XliffSegment], texts: Mapping[XliffSegment, str], xml: XmlText
) -> str:
    """Return the content of `seg-source`, with each marker holding its draft or nothing."""
    whole = xml.places[next(segments[0].source.iterancestors("{*}seg-source"))]
    offset, edits = whole.start + len(whole.start_tag), []
    for segment in segments:
        start, tag, end = xml.places[segment.source]
        edits.append(Edit(start - offset, end - offset, with_content(tag, texts.get(segment, ""))))
    return apply_edits(xml.text[offset : xml.text.rindex("<", 0, whole.end)], edits)


def _among_markers(
    segments: Sequence[XliffSegment], texts: Mapping[XliffSegment, str], opening: int, xml: XmlText
) -> Iterator[Edit]:
    """Fill the target's markers. One that it lacks goes after the one before, or at `opening`."""
    end = opening
    for segment in segments:
        if segment.target is not None:
            start, tag, end = xml.places[segment.target]
            if segment in texts:
                yield Edit(start, end, with_content(tag, texts[segment]))
        elif segment in texts:
            marker = with_content(xml.places[segment.source].start_tag, texts[segment])
            if end == opening:
                yield Edit(end, end, marker + (segment.source.tail or "").isspace() * " ")
            else:
                yield Edit(end, end, xml.indent_of(segment.source) + marker)
