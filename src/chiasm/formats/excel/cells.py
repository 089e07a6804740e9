"""Writing cells into a sheet. Text goes in as an inline string, which is never a formula."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from html import escape

from chiasm.formats.edits import Edit
from chiasm.formats.excel.strings import prefix_of, spelled
from chiasm.formats.excel.workbook import Cell, Sheet, column_name
from chiasm.formats.xml.edits import XmlText, with_attributes, with_content, without_attributes


class SheetText:
    def __init__(self, sheet: Sheet, xml: XmlText) -> None:
        self._sheet, self._xml, self._prefix = sheet, xml, prefix_of(sheet.part.root)

    def cell_edits(self, texts: Mapping[int, Mapping[int, str]]) -> Iterator[Edit]:
        """Write texts, by row and column, into rows that have some cell already."""
        for number, own in texts.items():
            cells = self._sheet.rows[number].cells
            for column, text in sorted(own.items()):
                if cell := cells.get(column):
                    tag = self._xml.places[cell.element].start_tag
                    yield self._xml.replacement(cell.element, self._with_text(tag, text))
                    continue
                later = (self._xml.places[c.element].start for i, c in cells.items() if i > column)
                place = next(later, self._xml.places[cells[max(cells)].element].end)
                tag = self._new_tag(number, column, self._shown_style(number, column))
                yield Edit(place, place, self._with_text(tag, text))

    def appended(self, rows: Sequence[Sequence[Cell | None]]) -> Iterator[Edit]:
        """Add another workbook's values below the last row with text, in that row's styles.

        A row put between others would shift the cells that formulas name.
        """
        if not rows:
            return
        last, prefix = self._sheet.text_rows[-1].line, self._prefix
        place = self._xml.places[self._sheet.rows[last].element].end
        for number, row in enumerate(rows, last + 1):
            tag, start = f'<{prefix}row r="{number}">', place
            if blank := self._sheet.rows.get(number):
                start, _, place = self._xml.places[blank.element]
            cells = (self._copy(cell, number, i, last) for i, cell in enumerate(row) if cell)
            yield Edit(start, place, with_content(tag, "".join(cells)))
        yield from map(self._xml.removal, self._sheet.part.root.iterchildren("{*}dimension"))

    def _copy(self, cell: Cell, number: int, column: int, model: int) -> str:
        above = self._sheet.cell(model, column)
        tag = self._new_tag(number, column, above.element.get("s") if above else None)
        if cell.text and cell.element.get("t", "n") == "n":
            return with_content(tag, with_content(f"<{self._prefix}v>", escape(cell.text)))
        return self._with_text(tag, cell.text)

    def _new_tag(self, number: int, column: int, style: str | None) -> str:
        styled = f' s="{escape(style)}"' if style else ""
        return f'<{self._prefix}c r="{column_name(column)}{number}"{styled}/>'

    def _with_text(self, tag: str, text: str) -> str:
        if not text:
            return with_content(without_attributes(tag, ["t"]), "")
        string = with_content(f'<{self._prefix}t xml:space="preserve">', spelled(text))
        string = with_content(f"<{self._prefix}is>", string)
        return with_content(with_attributes(tag, {"t": "inlineStr"}), string)

    def _shown_style(self, number: int, column: int) -> str | None:
        """Return the style in which Excel shows a cell that the file lacks."""
        row = self._sheet.rows[number].element
        if row.get("customFormat") in ("1", "true"):
            return row.get("s")
        return next((style for span, style in self._column_styles if column + 1 in span), None)

    @cached_property
    def _column_styles(self) -> list[tuple[range, str | None]]:
        columns = self._sheet.part.root.iterfind("{*}cols/{*}col")
        found = ((own.get("min", ""), own.get("max", ""), own.get("style")) for own in columns)
        return [
            (range(int(a), int(b) + 1), s) for a, b, s in found if a.isdecimal() and b.isdecimal()
        ]
