"""Filling the targets of XLIFF 1.2, XLIFF 2 and SDLXLIFF, and changing nothing else."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.documents.draft import Draft, combined
from chiasm.formats.edits import Edit
from chiasm.formats.xliff.drafts import draft_segment
from chiasm.formats.xliff.notes import note_edits
from chiasm.formats.xliff.outline import xliff_outline
from chiasm.formats.xliff.reading import languages_of, texts_of
from chiasm.formats.xliff.segments import XliffSegment, has_text, is_blank, segments_of, units_of
from chiasm.formats.xliff.states import Stage
from chiasm.formats.xliff.targets import target_edits
from chiasm.formats.xliff.trados import obstacle, state_edits
from chiasm.formats.xml.edits import XmlText, set_attributes
from chiasm.formats.xml.parsing import Element, line_of, local_name, parse_xml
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


def _wants_draft(segment: XliffSegment, redraft: bool) -> bool:
    if segment.stage in (Stage.APPROVED, Stage.LOCKED):
        return False
    if redraft and segment.stage in (Stage.NEW, Stage.DRAFT):
        return True
    if segment.is_trados and segment.stage is not Stage.NEW:
        return False
    return _is_empty(segment) or (segment.stage is Stage.NEW and _is_a_copy(segment))


def _is_empty(segment: XliffSegment) -> bool:
    """A marker with codes but no text is empty too: tools prepare a target's markers so."""
    is_marker = local_name(segment.source) == "mrk"
    return not has_text(segment.target) if is_marker else is_blank(segment.target)


def _is_a_copy(segment: XliffSegment) -> bool:
    source, target = texts_of(segment)
    return source.split() == target.split()


def _drafts(wanted: Sequence[XliffSegment], document: Document) -> dict[XliffSegment, Draft]:
    drafts = document.in_one_batch(lambda one: {s: draft_segment(s, one) for s in wanted})
    return {s: d for s, d in drafts.items() if d and document.threshold.admits(d.confidence)}


def _edits(
    segments: Sequence[XliffSegment], drafts: Mapping[XliffSegment, Draft], xml: XmlText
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


def _unhindered(segments: Sequence[XliffSegment], name: str) -> list[XliffSegment]:
    """Return the segments that can be filled, and warn of the others that have text."""
    by_obstacle: dict[str | None, list[XliffSegment]] = defaultdict(list)
    for segment in segments:
        by_obstacle[obstacle(segment)].append(segment)
    for cause, own in by_obstacle.items():
        if cause and (left := [s for s in own if s.is_to_translate and has_text(s.source)]):
            logging.getLogger("chiasm").warning(
                f"{name}, line {line_of(left[0].source)}: some segments are left alone "
                f"({len(left):,}), because {cause}."
            )
    return by_obstacle[None]
