"""Filling the targets of XLIFF 1.2, XLIFF 2 and SDLXLIFF, and changing nothing else."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from chiasm.bilingual.xliff import languages_of, texts_of
from chiasm.bilingual.xliff_segments import Segment, has_text, is_blank, segments_of, units_of
from chiasm.bilingual.xliff_states import Stage
from chiasm.bilingual.xml_file import Element, line_of, local_name, parse_xml
from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.documents.draft import Draft, combined
from chiasm.documents.edits import Edit
from chiasm.documents.trados import obstacle, state_edits
from chiasm.documents.xliff_drafts import draft_segment
from chiasm.documents.xliff_notes import note_edits
from chiasm.documents.xliff_outline import xliff_outline
from chiasm.documents.xliff_targets import target_edits
from chiasm.documents.xml_edits import XmlText, set_attributes
from chiasm.text.language_codes import standard_code


def fill_xliff(document: Document) -> Rewritten:
    """Give each target that awaits translation a draft, and mark it for review.

    XLIFF 2 allows targets only if it names their language, so a file may be given that too.
    """
    root = parse_xml(document.content, document.name, "xliff")
    xml = XmlText(document.content, document.name, root)
    segments = list(segments_of(root))
    wanted = [segment for segment in segments if _wants_draft(segment, document.redraft)]
    drafts = _drafts(_unhindered(wanted, document.name), document)
    edits = list(_edits(segments, drafts, xml))
    lacks_language = root.get("version", "").startswith("2") and not root.get("trgLang")
    if drafts and lacks_language and (code := standard_code(document.target_language)):
        edits.append(set_attributes(xml.places[root], {"trgLang": escape(code)}))
    filled = len({segment.unit for segment in drafts})
    counts = UnitCounts(filled, len(list(units_of(root))) - filled)
    languages = dict.fromkeys(map(languages_of, root.iter("{*}file")))
    return Rewritten(xml.encoded_with(edits), counts, list(languages), outline=xliff_outline)


def _wants_draft(segment: Segment, redraft: bool) -> bool:
    if segment.stage in (Stage.APPROVED, Stage.LOCKED):
        return False
    if redraft and segment.stage in (Stage.NEW, Stage.DRAFT):
        return True
    if segment.is_trados and segment.stage is not Stage.NEW:
        return False
    return _is_empty(segment) or (segment.stage is Stage.NEW and _is_a_copy(segment))


def _is_empty(segment: Segment) -> bool:
    """A marker with codes but no text is empty too: tools prepare a target's markers so."""
    is_marker = local_name(segment.source) == "mrk"
    return not has_text(segment.target) if is_marker else is_blank(segment.target)


def _is_a_copy(segment: Segment) -> bool:
    source, target = texts_of(segment)
    return source.split() == target.split()


def _drafts(wanted: Sequence[Segment], document: Document) -> dict[Segment, Draft]:
    drafts = document.in_one_batch(lambda one: {s: draft_segment(s, one) for s in wanted})
    return {s: d for s, d in drafts.items() if d and document.threshold.admits(d.confidence)}


def _edits(
    segments: Sequence[Segment], drafts: Mapping[Segment, Draft], xml: XmlText
) -> Iterator[Edit]:
    """Yield the edits of targets, states and notes. Trados has its own states, and no notes."""
    noted: dict[Element, Draft] = {}
    for unit, group in groupby(segments, lambda segment: segment.unit):
        own = list(group)
        if drafted := [segment for segment in own if segment in drafts]:
            yield from target_edits(own, drafts, xml)
            if own[0].is_trados:
                yield from state_edits(drafted, xml)
            else:
                noted[unit] = combined(drafts[segment] for segment in drafted)
    yield from note_edits(noted, xml)


def _unhindered(segments: Sequence[Segment], name: str) -> list[Segment]:
    """Return the segments that can be filled, and warn of the others that have text."""
    by_obstacle: dict[str | None, list[Segment]] = defaultdict(list)
    for segment in segments:
        by_obstacle[obstacle(segment)].append(segment)
    for cause, own in by_obstacle.items():
        if cause and (left := [s for s in own if s.is_to_translate and has_text(s.source)]):
            logging.getLogger("chiasm").warning(
                f"{name}, line {line_of(left[0].source)}: some segments are left alone "
                f"({len(left):,}), because {cause}."
            )
    return by_obstacle[None]
