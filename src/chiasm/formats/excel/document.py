"""A workbook as a document. A shared string is one passage, however many cells show it."""

import zlib
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import cached_property

from lxml import etree

from chiasm.formats.document import Document
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.excel.dependencies import NeededTexts
from chiasm.formats.excel.strings import (
    fits_a_cell,
    plain_text,
    prefix_of,
    spelled,
    text_elements,
    unescaped,
)
from chiasm.formats.excel.workbook import Cell, Workbook
from chiasm.formats.file import ReadOptions
from chiasm.formats.messages.values import is_language
from chiasm.formats.office.looks import source_of
from chiasm.formats.office.paragraphs import paragraph_template
from chiasm.formats.office.pieces import Look, Piece
from chiasm.formats.office.reading import text_pieces
from chiasm.formats.passages import Passages
from chiasm.formats.xml.edits import XmlText, with_content
from chiasm.formats.xml.parsing import Element, local_name
from chiasm.text.display import first_few, visible

#: The properties of a font that only help to find a substitute.
_INVISIBLE = {"family", "charset", "scheme"}

#: By the path of each part, the marks to put in it.
_Template = dict[str, list[Edit]]


class WorkbookDocument(Document[_Template]):
    def __init__(
        self, content: bytes, name: str, options: ReadOptions, book: Workbook | None = None
    ) -> None:
        super().__init__(content, name, options)
        self._book = book or Workbook(content, name)

    def doubts(self) -> list[str]:
        texts = dict.fromkeys(cell.text for cell in self._cells if cell.text in self._needed)
        if not texts:
            return []
        return [
            f"{self.name}: formulas, tables, filters or validations depend on these texts, so they "
            f"are not translated: {first_few([visible(f'{text:.40}') for text in texts])}."
        ]

    @cached_property
    def _needed(self) -> NeededTexts:
        return NeededTexts(self._book)

    @cached_property
    def _cells(self) -> list[Cell]:
        """The first cell of each string that has words.

        Hidden sheets count too, as a lookup in one must still find the visible cell's text.
        """
        first: dict[Element, Cell] = {}
        for row in (row for sheet in self._book.sheets for row in sheet.rows.values()):
            for cell in row.cells.values():
                if cell.string is not None and not cell.is_computed:
                    first.setdefault(cell.string, cell)
        return [cell for cell in first.values() if is_language(cell.text)]

    @cached_property
    def _fonts(self) -> dict[str, Element | None]:
        """By the number of a cell's style."""
        styles = next((root for _, root in self._book.parts["styles"]), etree.Element("none"))
        fonts = {str(i): font for i, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
        formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        return {str(number): fonts.get(own.get("fontId", "0")) for number, own in formats}

    def _read_template(self, passages: Passages) -> _Template:
        paths, template = {root: path for path, root in self._book.roots.items()}, _Template()
        for cell in (cell for cell in self._cells if cell.text not in self._needed):
            assert cell.string is not None
            path = paths[cell.string.getroottree().getroot()]
            font = self._fonts.get(cell.element.get("s", "0"))
            mark = _mark(cell.string, font, self._book.xml(path), passages)
            template.setdefault(path, []).append(mark)
        return template

    def _encoded(self, template: _Template, fill: Callable[[str], str]) -> bytes:
        return self._book.packed_with(
            {
                path: [Edit(start, end, fill(mark)) for start, end, mark in marks]
                for path, marks in template.items()
            }
        )

    def _outline(self, written: Collection[str]) -> object:
        """Return each part's checksum, or if it has strings, its text without them."""
        outline: list[object] = []
        for path, content in self._book.archive.parts.items():
            root = self._book.roots.get(path)
            if root is not None and (strings := list(root.iter("{*}si", "{*}is"))):
                xml = self._book.xml(path)
                cuts = (xml.replacement(own, str(fits_a_cell(plain_text(own)))) for own in strings)
                outline.append(apply_edits(xml.text, cuts))
            else:
                outline.append(zlib.crc32(content))
        return outline


class _CellLook(Look):
    def run(self, text: str, is_translated: bool = False) -> str:
        return self.start + spelled(text) + self.end


def _mark(string: Element, font: Element | None, xml: XmlText, passages: Passages) -> Edit:
    """Add a string's passages. Once it is translated, it loses any phonetic reading."""
    prefix, first = prefix_of(string), len(passages)
    is_rich = string.find("{*}r") is not None
    content = paragraph_template(list(_pieces(string, font, xml, is_rich)), passages)
    if not is_rich:
        content = with_content(f'<{prefix}t xml:space="preserve">', content)
    content += source_of(string.find("{*}phoneticPr"), xml)
    content = with_content(xml.places[string].start_tag, content)
    return xml.replacement(string, passages.framed(first, xml.spelling_of(string), content))


def _pieces(string: Element, font: Element | None, xml: XmlText, is_rich: bool) -> Iterator[Piece]:
    """A run's look is how it differs from the cell's font, which it has if it names none."""
    prefix, look = prefix_of(string), _CellLook(frozenset(), "", "", "", False)
    for text in text_elements(string):
        if is_rich:
            own = next(text.itersiblings("{*}rPr", preceding=True), None)
            start = f'<{prefix}r>{source_of(own, xml)}<{prefix}t xml:space="preserve">'
            plain = _properties(font)
            properties = plain if own is None else _properties(own)
            end, is_raised = f"</{prefix}t></{prefix}r>", "vertAlign" in properties
            look = _CellLook(
                frozenset(properties.items() ^ plain.items()), start, end, start, is_raised
            )
        yield from text_pieces(unescaped(text.text or ""), look)


def _properties(font: Element | None) -> dict[str, Hashable]:
    return {
        local_name(own).replace("rFont", "name"): frozenset(own.items())
        for own in (() if font is None else font.iterchildren(etree.Element))
        if local_name(own) not in _INVISIBLE and own.get("val") not in ("baseline", "false")
    }
