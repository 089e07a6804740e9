"""Filling the empty targets of XLIFF 1.2 and 2, and changing nothing else."""

from collections.abc import Iterator
from copy import deepcopy
from html import escape

from lxml import etree

from chiasm.bilingual.inline_codes import InlineCodes
from chiasm.bilingual.xliff import (
    context_of,
    is_to_translate,
    languages_of,
    plural_form_of,
    sentence_markers,
    units_of,
)
from chiasm.bilingual.xml_file import Element, local_name, parse_xml
from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.documents.draft import Draft, DraftOne, combined
from chiasm.documents.edits import Edit
from chiasm.documents.xliff_notes import note_edits
from chiasm.documents.xml_edits import XmlText, set_attributes, with_attributes
from chiasm.text.language_codes import standard_code
from chiasm.translation.query import Query

_REVIEW_1 = {"state": "needs-review-translation"}
_REVIEW_2 = {"state": "initial", "subState": "chiasm:needs-review-translation"}
_SETTLED = ("final", "signed-off", "reviewed")


def fill_xliff(document: Document) -> Rewritten:
    """Give each empty target a draft and a note on it, and mark it for review.

    XLIFF 2 allows targets only if it names their language, so a file may be given that too.
    """
    root = parse_xml(document.content, document.name, "xliff")
    xml = XmlText(document.content, document.name, root)
    units = list(units_of(root))
    wanted = list(filter(_wants_draft, units))
    drafts = document.in_one_batch(lambda one: {unit: _draft(unit, one) for unit in wanted})
    drafts = {unit: d for unit, d in drafts.items() if document.threshold.admits(d.confidence)}
    edits = [edit for unit, draft in drafts.items() for edit in _fill(unit, draft.text, xml)]
    edits += note_edits(drafts, xml)
    lacks_language = root.get("version", "").startswith("2") and not root.get("trgLang")
    if drafts and lacks_language and (code := standard_code(document.target_language)):
        edits.append(set_attributes(xml.places[root], {"trgLang": escape(code)}))
    counts = UnitCounts(len(drafts), len(units) - len(drafts))
    languages = dict.fromkeys(map(languages_of, root.iter("{*}file")))
    return Rewritten(xml.encoded_with(edits), counts, list(languages))


def _is_blank(element: Element) -> bool:
    """Tell whether an element has no text or codes. Some tools write empty segment markers."""
    inner = element.iterdescendants(etree.Element)
    has_codes = any(local_name(child) not in ("mrk", "g") for child in inner)
    return not has_codes and not "".join(map(str, element.itertext())).strip()


def _wants_draft(unit: Element) -> bool:
    source, target = unit.find("{*}source"), unit.find("{*}target")
    if source is None or _is_blank(source) or not is_to_translate(unit):
        return False
    if unit.get("approved") == "yes" or unit.get("state") in _SETTLED:
        return False
    return target is None or (_is_blank(target) and target.get("state") not in _SETTLED)


def _source(unit: Element) -> Element:
    *_, source = unit.iterchildren("{*}source", "{*}seg-source")
    return source


def _fill(unit: Element, draft: str, xml: XmlText) -> Iterator[Edit]:
    text, places, source = xml.text, xml.places, _source(unit)
    target = unit.find("{*}target")
    if target is None:
        start = end = places[source].end
        indent = xml.indent_of(source)
        tag = f"<{source.prefix}:target>" if source.prefix else "<target>"
        if space := source.get("{http://www.w3.org/XML/1998/namespace}space"):
            tag = with_attributes(tag, {"xml:space": space})
    else:
        indent, (start, tag, end) = "", places[target]
    if local_name(unit) == "segment":
        yield set_attributes(places[unit], _REVIEW_2)
    else:
        tag = with_attributes(tag, _REVIEW_1)
    tag = tag.removesuffix(">").removesuffix("/").rstrip()
    if "\r\n" in text[places[unit].start : places[unit].end]:
        draft = draft.replace("\n", "\r\n")
    yield Edit(start, end, f"{indent}{tag}>{draft}</{tag.split()[0][1:]}>")


def _draft(unit: Element, draft_one: DraftOne) -> Draft:
    """Return a unit's draft, whose text is XML."""
    source, use, pieces = _source(unit), (context_of(unit), plural_form_of(unit)), []
    draft = etree.Element(source.tag, nsmap=source.nsmap)  # type: ignore[arg-type]
    draft.text = source.text
    draft.extend(map(deepcopy, source))
    # Under a name that is not XLIFF's, a marker is one code, and its text is not translated.
    for marker in list(draft.iter("{*}mrk")):
        if marker.get("translate") == "no" or marker.get("mtype") == "protected":
            marker.tag += "-protected"
    for segment in sentence_markers(draft) or [draft]:
        codes = InlineCodes(segment)
        pieces.append(draft_one(Query(codes.segment, *use)))
        codes.write(pieces[-1].text, segment)
    for marker in list(draft.iter("{*}mrk-protected")):
        marker.tag = marker.tag.removesuffix("-protected")
    return combined(pieces, _content(draft))


def _content(element: Element) -> str:
    whole = etree.tostring(element, encoding="unicode")
    return whole[whole.index(">") + 1 : whole.rindex("<")]
