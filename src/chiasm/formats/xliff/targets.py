"""Writing drafts into the target of one XLIFF unit, and marking it for review."""

from collections.abc import Iterator, Mapping, Sequence

from chiasm.documents.draft import Draft
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.xliff.segments import XliffSegment
from chiasm.formats.xml.edits import (
    XmlText,
    set_attributes,
    with_attributes,
    with_content,
    without_attributes,
)
from chiasm.formats.xml.parsing import XML_SPACE, Element, local_name

_REVIEW_1 = {"state": "needs-review-translation"}
_REVIEW_2 = {"state": "initial", "subState": "chiasm:needs-review-translation"}


def target_edits(
    segments: Sequence[XliffSegment], drafts: Mapping[XliffSegment, Draft], xml: XmlText
) -> Iterator[Edit]:
    """Yield the edits for a unit. `segments` are all of its own, and some have a draft."""
    first = segments[0]
    place = xml.places[first.unit]
    newline = "\r\n" if "\r\n" in xml.text[place.start : place.end] else "\n"
    texts = {s: drafts[s].text.replace("\n", newline) for s in segments if s in drafts}
    if local_name(first.unit) == "segment":
        yield set_attributes(place, _REVIEW_2)
    if local_name(first.source) != "mrk":
        yield _whole_target(first, texts[first], xml)
    elif all(segment.target is None for segment in segments):
        yield _whole_target(first, _like_the_source(segments, texts, xml), xml)
    else:
        start, tag, _ = xml.places[next(first.unit.iterchildren("{*}target"))]
        yield Edit(start, start + len(tag), _marked(tag, first))
        yield from _among_markers(segments, texts, start + len(tag), xml)


def _marked(tag: str, segment: XliffSegment) -> str:
    """Return a target's start tag with the state of a draft, where that is the place for it."""
    if segment.is_trados or local_name(segment.unit) == "segment":
        return tag
    return with_attributes(without_attributes(tag, ["state-qualifier"]), _REVIEW_1)


def _last_source(unit: Element) -> Element:
    *_, source = unit.iterchildren("{*}source", "{*}seg-source")
    return source


def _whole_target(segment: XliffSegment, content: str, xml: XmlText) -> Edit:
    source, target = _last_source(segment.unit), segment.unit.find("{*}target")
    if target is None:
        start = end = xml.places[source].end
        indent = xml.indent_of(source)
        tag = f"<{source.prefix}:target>" if source.prefix else "<target>"
        if (space := source.get(XML_SPACE)) in ("default", "preserve"):
            tag = with_attributes(tag, {"xml:space": space})
    else:
        indent, (start, tag, end) = "", xml.places[target]
    return Edit(start, end, indent + with_content(_marked(tag, segment), content))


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
