"""Translating a DOCX or PPTX file. Only the content of paragraphs that change is written anew."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from chiasm.bilingual.xml_file import Element, local_name
from chiasm.documents.document import Document, Rewritten
from chiasm.documents.draft import DraftOne
from chiasm.documents.edits import Edit, apply_edits
from chiasm.documents.office.archive import Archive
from chiasm.documents.office.fields import OpenFields
from chiasm.documents.office.looks import Proofing, proofing_for, source_of
from chiasm.documents.office.outline import office_outline
from chiasm.documents.office.paragraphs import translated_paragraph
from chiasm.documents.office.parts import Part, text_parts
from chiasm.documents.office.reading import ParagraphReader, end_tag
from chiasm.documents.segments import TranslateOne
from chiasm.documents.xml_edits import XmlText
from chiasm.translation.query import Query

#: No field reaches out of one of these.
_STORIES = {"txbxContent", "footnote", "endnote", "comment"}
_TRACKED_RUNS = [f".//{{*}}{name}/{{*}}r" for name in ("ins", "del", "moveFrom", "moveTo")]


def rewrite_office_file(document: Document) -> Rewritten:
    """Translate a Word or PowerPoint file, asking for its paragraphs in reading order."""
    archive = Archive(document.content, document.name)
    parts = text_parts(archive)
    texts = [XmlText(archive.parts[path], document.name, root) for path, root in parts]
    proofing = proofing_for(document.target_language)

    def rewrite(draft_one: DraftOne) -> dict[str, bytes]:
        def translate(segment: str) -> str:
            draft = draft_one(Query(segment))
            return draft.text if document.threshold.admits(draft.confidence) else segment

        return {
            part.path: xml.encoded_with(edits)
            for part, xml in zip(parts, texts, strict=True)
            if (edits := list(_Part(xml, proofing, translate).edits(part.root, OpenFields())))
        }

    changed = document.in_one_batch(rewrite)
    if any(part.path in changed and _has_tracked_changes(part) for part in parts):
        logging.getLogger("chiasm").warning(
            f"{document.name}: it has tracked changes. It is translated as if they were accepted, "
            "and deleted text stays as it is, so rejecting them would mix the languages."
        )
    content = archive.packed_with(changed) if changed else document.content
    return Rewritten(content, outline=office_outline)


@dataclass(frozen=True)
class _Part:
    xml: XmlText
    proofing: Proofing | None
    translate: TranslateOne

    def edits(self, element: Element, fields: OpenFields) -> Iterator[Edit]:
        name = local_name(element)
        if name == "p":
            yield from self._paragraph_edits(element, fields)
        elif not (name == "sp" and _is_prompt(element)):
            fields = OpenFields() if name in _STORIES else fields
            for child in element.iterchildren(etree.Element):
                yield from self.edits(child, fields)

    def _paragraph_edits(self, paragraph: Element, fields: OpenFields) -> list[Edit]:
        """Return one edit of its content, or if its own text stays, those of its text boxes."""
        inner_edits: list[Edit] = []

        def rewritten(element: Element) -> str:
            edits = list(self.edits(element, OpenFields())) if len(element) else []
            inner_edits.extend(edits)
            start = self.xml.places[element].start
            moved = (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits)
            return apply_edits(source_of(element, self.xml), moved)

        reader = ParagraphReader(self.xml, self.proofing, fields, rewritten)
        content = translated_paragraph(list(reader.pieces(paragraph)), self.translate)
        if content is None:
            return inner_edits
        start, start_tag, end = self.xml.places[paragraph]
        return [Edit(start, end, start_tag + content + end_tag(paragraph))]


def _is_prompt(shape: Element) -> bool:
    """Tell whether a shape is a master's "Click to edit", which no slide shows."""
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    is_template = local_name(shape.getroottree().getroot()) in ("sldMaster", "sldLayout")
    return is_template and placeholder is not None and placeholder.get("type") != "ftr"


def _has_tracked_changes(part: Part) -> bool:
    return any(part.root.find(path) is not None for path in _TRACKED_RUNS)
