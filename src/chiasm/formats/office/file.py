"""DOCX and PPTX. Only the content of paragraphs that change is written anew."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from lxml import etree

from chiasm.formats.document import Document
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import ReadOptions
from chiasm.formats.office.archive import Archive
from chiasm.formats.office.code_styles import code_styles
from chiasm.formats.office.fields import OpenFields
from chiasm.formats.office.looks import Proofing, proofing_for, source_of
from chiasm.formats.office.outline import office_outline
from chiasm.formats.office.paragraphs import paragraph_template
from chiasm.formats.office.parts import TextPart, text_parts
from chiasm.formats.office.reading import ParagraphReader, end_tag
from chiasm.formats.passages import Passages
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import Element, local_name

#: No field reaches out of one of these.
_STORIES = {"txbxContent", "footnote", "endnote", "comment"}
_TRACKED_RUNS = [f".//{{*}}{name}/{{*}}r" for name in ("ins", "del", "moveFrom", "moveTo")]


#: By the path of each part that has passages: its text, and the marks to put in it.
_Template = dict[str, tuple[XmlText, list[Edit]]]


class OfficeFile(Document[_Template]):
    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._archive = Archive(content, name)
        self._parts = text_parts(self._archive)

    def doubts(self) -> list[str]:
        if not any(p.path in self._reading[1] and _has_tracked_changes(p) for p in self._parts):
            return []
        return [
            f"{self.name}: it has tracked changes. It is translated as if they were accepted, "
            "and deleted text stays as it is, so rejecting them would mix the languages."
        ]

    def _read_template(self, passages: Passages) -> _Template:
        proofing, template = proofing_for(self.options.target_language), {}
        styles = code_styles(self._archive)
        for path, root in self._parts:
            xml = XmlText(self._archive.parts[path], self.name, root)
            if marks := list(_Part(xml, proofing, passages, styles).marks(root, OpenFields())):
                template[path] = xml, marks
        return template

    def _encoded(self, template: _Template, fill: Callable[[str], str]) -> bytes:
        return self._archive.packed_with(
            {
                path: xml.encoded_with(Edit(start, end, fill(mark)) for start, end, mark in marks)
                for path, (xml, marks) in template.items()
            }
        )

    def _outline(self, written: Collection[str]) -> object:
        return office_outline(self._archive, self._parts)


@dataclass(frozen=True)
class _Part:
    xml: XmlText
    proofing: Proofing | None
    passages: Passages
    code_styles: frozenset[str]

    def marks(self, element: Element, fields: OpenFields) -> Iterator[Edit]:
        """Add the passages in an element, and yield the edits that make its template."""
        name = local_name(element)
        if name == "p":
            yield from self._paragraph_marks(element, fields)
        elif not (name == "sp" and _is_prompt(element)):
            fields = OpenFields() if name in _STORIES else fields
            for child in element.iterchildren(etree.Element):
                yield from self.marks(child, fields)

    def _paragraph_marks(self, paragraph: Element, fields: OpenFields) -> list[Edit]:
        """Return one edit for all of it, or if it has no words of its own, those for its boxes."""
        inner: list[Edit] = []

        def template(element: Element, is_alternatives: bool) -> str:
            if is_alternatives:  # each is read as a paragraph of its own
                children = element.iterchildren(etree.Element)
                marks = [m for own in children for m in self._paragraph_marks(own, OpenFields())]
            else:
                marks = list(self.marks(element, OpenFields())) if len(element) else []
            inner.extend(marks)
            return self._marked(element, marks)

        reader = ParagraphReader(self.xml, self.proofing, fields, template, self.code_styles)
        pieces = list(reader.content(paragraph))
        first = len(self.passages)
        content = paragraph_template(pieces, self.passages)
        if first == len(self.passages):
            return inner
        start, start_tag, end = self.xml.places[paragraph]
        typed, content = self._marked(paragraph, inner), start_tag + content + end_tag(paragraph)
        return [Edit(start, end, self.passages.framed(first, typed, content))]

    def _marked(self, element: Element, marks: list[Edit]) -> str:
        start = self.xml.places[element].start
        moved = (Edit(mark.start - start, mark.end - start, mark.text) for mark in marks)
        return apply_edits(source_of(element, self.xml), moved)


def _is_prompt(shape: Element) -> bool:
    """Tell whether a shape is a master's "Click to edit", which no slide shows."""
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    is_template = local_name(shape.getroottree().getroot()) in ("sldMaster", "sldLayout")
    return is_template and placeholder is not None and placeholder.get("type") != "ftr"


def _has_tracked_changes(part: TextPart) -> bool:
    return any(part.root.find(path) is not None for path in _TRACKED_RUNS)
