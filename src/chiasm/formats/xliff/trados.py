"""What SDLXLIFF adds to filling XLIFF: segments that only Trados can fill, and its states."""

from collections.abc import Iterator, Sequence
from html import escape

from chiasm.formats.edits import Edit
from chiasm.formats.xliff.segments import XliffSegment
from chiasm.formats.xliff.states import TRADOS, trados_id
from chiasm.formats.xml.edits import XmlText, with_attributes, with_content, without_attributes
from chiasm.formats.xml.inline_codes import is_locked_content
from chiasm.formats.xml.parsing import local_name

_DRAFT = {"conf": "Draft", "origin": "mt", "origin-system": "Chiasm"}
#: They describe the match that a draft replaces. Trados would show them beside the draft.
_MATCH = ("percent", "struct-match", "text-match")
#: The attributes of an `sdl:seg` that drafting changes.
STATE_ATTRIBUTES = (*_DRAFT, *_MATCH)
_REVIEW_MARKS = ("x-sdl-comment", "x-sdl-added", "x-sdl-deleted", "x-sdl-feedback")


def obstacle(segment: XliffSegment) -> str | None:
    """Return why a segment that awaits translation cannot be filled, and what to do about it."""
    if not segment.is_trados:
        return None
    if local_name(segment.source) != "mrk":  # Trados keeps a state only for segments
        return "Trados has not divided them into segments. Open the file in Trados and save it"
    copied = segment.unit if segment.target is None else segment.source
    if any(map(is_locked_content, copied.iter("{*}x"))):  # a target may not share the source's
        return "they hold locked content, which only Trados can copy. Translate them there"
    markers = () if segment.target is None else segment.target.iter("{*}mrk")
    if any(marker.get("mtype", "").startswith(_REVIEW_MARKS) for marker in markers):
        return "their targets hold comments or tracked changes. Resolve those in Trados"
    return None


def state_edits(segments: Sequence[XliffSegment], xml: XmlText) -> Iterator[Edit]:
    """Mark segments of one unit as drafts from a machine. These edits go after the target's."""
    missing = []
    for segment in segments:
        if segment.definition is None:
            missing.append(escape(trados_id(segment.source)))
        else:
            start, tag, _ = xml.places[segment.definition]
            marked = with_attributes(without_attributes(tag, _MATCH), _DRAFT)
            yield Edit(start, start + len(tag), marked)
    if missing:
        yield _define(missing, segments[0], xml)


def _define(ids: list[str], segment: XliffSegment, xml: XmlText) -> Edit:
    """Return the edit that adds an `sdl:seg` for each id, to the unit of `segment`."""
    prefix = next((p for p, uri in segment.unit.nsmap.items() if p and uri == TRADOS), None)
    own = f"{prefix}:" if prefix else ""
    declared = {} if prefix else {"xmlns": TRADOS}
    new = "".join(with_attributes(f"<{own}seg/>", {**declared, "id": id, **_DRAFT}) for id in ids)
    definitions = segment.unit.find(f"{{{TRADOS}}}seg-defs")
    if definitions is None:
        end = xml.text.rindex("<", 0, xml.places[segment.unit].end)
        return Edit(end, end, with_content(with_attributes(f"<{own}seg-defs>", declared), new))
    start, tag, end = xml.places[definitions]
    if tag.endswith("/>"):
        return Edit(start, end, with_content(tag, new))
    end = xml.text.rindex("<", 0, end)
    return Edit(end, end, new)
