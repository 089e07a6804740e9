"""What SDLXLIFF adds to filling XLIFF: segments that only Trados can fill, and its states."""

from collections.abc import Iterator, Mapping
from html import escape

from chiasm.formats.edits import Edit
from chiasm.formats.xliff.segments import XliffSegment
from chiasm.formats.xliff.states import TRADOS, Stage, trados_id
from chiasm.formats.xml.edits import XmlText, with_attributes, with_content, without_attributes
from chiasm.formats.xml.inline_codes import is_locked_content
from chiasm.formats.xml.parsing import local_name

_DRAFT = {"conf": "Draft", "origin": "mt", "origin-system": "Chiasm"}
_CONFIRMED = {"conf": "Translated", "origin": "interactive"}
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


def state_edits(is_draft: Mapping[XliffSegment, bool], xml: XmlText) -> Iterator[Edit]:
    """Mark segments of one unit as drafts or as confirmed. These edits go after the target's."""
    missing = []
    for segment, drafted in is_draft.items():
        state = _DRAFT if drafted else _CONFIRMED
        if segment.definition is None:
            missing.append({"id": escape(trados_id(segment.source)), **state})
        elif drafted or segment.stage in (Stage.NEW, Stage.DRAFT):
            dropped = _MATCH if drafted else (*_MATCH, "origin-system")
            tag = without_attributes(xml.places[segment.definition].start_tag, dropped)
            yield xml.retagged(segment.definition, with_attributes(tag, state))
    if missing:
        yield _define(missing, next(iter(is_draft)), xml)


def _define(states: list[dict[str, str]], segment: XliffSegment, xml: XmlText) -> Edit:
    """Return the edit that adds an `sdl:seg` for each state, to the unit of `segment`."""
    prefix = next((p for p, uri in segment.unit.nsmap.items() if p and uri == TRADOS), None)
    own = f"{prefix}:" if prefix else ""
    declared = {} if prefix else {"xmlns": TRADOS}
    new = "".join(with_attributes(f"<{own}seg/>", declared | state) for state in states)
    definitions = segment.unit.find(f"{{{TRADOS}}}seg-defs")
    if definitions is None:
        end = xml.text.rindex("<", 0, xml.places[segment.unit].end)
        return Edit(end, end, with_content(with_attributes(f"<{own}seg-defs>", declared), new))
    start, tag, end = xml.places[definitions]
    if tag.endswith("/>"):
        return Edit(start, end, with_content(tag, new))
    end = xml.text.rindex("<", 0, end)
    return Edit(end, end, new)
