"""Translating a DOCX or PPTX file. Only the content of paragraphs that change is written anew."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.draft import DraftOne
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.office.archive import Archive
from chiasm.formats.office.fields import OpenFields
from chiasm.formats.office.looks import Proofing, proofing_for, source_of
from chiasm.formats.office.outline import office_outline
from chiasm.formats.office.paragraphs import translated_paragraph
from chiasm.formats.office.parts import TextPart, text_parts
from chiasm.formats.office.reading import ParagraphReader, end_tag
from chiasm.formats.segments import TranslateOne
from chiasm.formats.unit import Unit
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import Element, local_name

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
            draft = draft_one(Unit(segment))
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


def _has_tracked_changes(part: TextPart) -> bool:
    return any(part.root.find(path) is not None for path in _TRACKED_RUNS)
