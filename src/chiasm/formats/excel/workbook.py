"""A workbook's parts and cells, read so that they can be edited in place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from chiasm.formats.edits import Edit
from chiasm.formats.excel.strings import plain_text
from chiasm.formats.office.archive import Archive
from chiasm.formats.office.parts import PartFinder, TextPart
from chiasm.formats.tables.rows import Row
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import Element

#: A table's columns beyond these are not read.
_MAX_COLUMNS = 256
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
#: The root element of each other kind of part that is read.
_ROOTS = {
    "sharedStrings": "sst",
    "styles": "styleSheet",
    "table": "table",
    "pivotCacheDefinition": "pivotCacheDefinition",
}


class Cell(NamedTuple):
    element: Element
    #: Its `si` or `is`, if it holds text that someone typed.
    string: Element | None

    @property
    def is_text(self) -> bool:
        return self.element.get("t") in ("s", "inlineStr", "str")

    @property
    def is_computed(self) -> bool:
        return self.element.find("{*}f") is not None or self.element.get("t") in ("e", "str")

    @property
    def text(self) -> str:
        """A formula gives its saved value. An error such as `#N/A` is none."""
        if self.string is not None:
            return plain_text(self.string).replace("\r\n", "\n").strip()
        return "" if self.element.get("t") == "e" else self.element.findtext("{*}v", "").strip()


class SheetRow(NamedTuple):
    element: Element
    #: By column, from 0.
    cells: dict[int, Cell]


@dataclass(frozen=True)
class Sheet:
    title: str
    is_visible: bool
    part: TextPart
    #: By number, from 1.
    rows: dict[int, SheetRow]

    def cell(self, row: int, column: int | None) -> Cell | None:
        return None if column is None else self.rows[row].cells.get(column)

    @cached_property
    def text_rows(self) -> list[Row]:
        """Those that are not empty, as a table has them."""
        found = []
        for number, row in self.rows.items():
            texts = {i: text for i, c in row.cells.items() if i < _MAX_COLUMNS and (text := c.text)}
            if texts:
                found.append(Row(number, [texts.get(i, "") for i in range(max(*texts, 1) + 1)]))
        return found


class Workbook:
    def __init__(self, content: bytes, name: str) -> None:
        self.archive = Archive(content, name)
        self._finder = PartFinder(self.archive)
        paths = (link.path for link in self._finder.links("") if link.kind == "officeDocument")
        if not (main := self._finder.take(next(paths, ""), ("workbook",))):
            raise self.archive.damaged("it has no main part")
        self.main = main
        #: By path, the parts that have been parsed.
        self.roots = {main.path: main.root}
        #: By kind, those of them that are no sheets.
        self.parts: dict[str, list[TextPart]] = {kind: [] for kind in _ROOTS}
        self._texts: dict[str, XmlText] = {}
        paths_by_id = self._follow(main)
        self._shared = [si for _, sst in self.parts["sharedStrings"] for si in sst.iter("{*}si")]
        try:
            self.sheets = list(self._sheets(paths_by_id))
        except (ValueError, IndexError):
            raise self.archive.damaged("a cell has a faulty place or string") from None

    def xml(self, path: str) -> XmlText:
        if path not in self._texts:
            content = self.archive.parts[path]
            self._texts[path] = XmlText(content, self.archive.name, self.roots[path])
        return self._texts[path]

    def packed_with(self, edits: Mapping[str, Sequence[Edit]]) -> bytes:
        changed = {path: self.xml(path).encoded_with(own) for path, own in edits.items() if own}
        return self.archive.packed_with(changed)

    def _follow(self, part: TextPart) -> dict[str, str]:
        """Parse the parts that this one leads to. Return the paths of worksheets, by their ids."""
        links = self._finder.links(part.path)
        for link in (link for link in links if link.kind in _ROOTS):
            if found := self._finder.take(link.path, (_ROOTS[link.kind],)):
                self.parts[link.kind].append(found)
                self.roots[found.path] = found.root
        return {link.id: link.path for link in links if link.kind == "worksheet"}

    def _sheets(self, paths: Mapping[str, str]) -> Iterator[Sheet]:
        for entry in self.main.root.iterfind("{*}sheets/{*}sheet"):
            id = next((str(v) for name, v in entry.items() if str(name).endswith("}id")), "")
            if part := self._finder.take(paths.get(id, ""), ("worksheet",)):
                self.roots[part.path] = part.root
                self._follow(part)
                is_visible = entry.get("state", "visible") == "visible"
                yield Sheet(entry.get("name", ""), is_visible, part, dict(self._rows(part.root)))

    def _rows(self, sheet: Element) -> Iterator[tuple[int, SheetRow]]:
        """A row or a cell that does not name its place follows the one before."""
        number = 0
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            number, column, cells = int(row.get("r") or number + 1), -1, {}
            for cell in row.iterchildren("{*}c"):
                column = place_of(name)[1] if (name := cell.get("r")) else column + 1
                cells[column] = Cell(cell, self._string(cell))
            yield number, SheetRow(row, cells)

    def _string(self, cell: Element) -> Element | None:
        if cell.get("t") == "s" and (index := cell.findtext("{*}v")):
            return self._shared[int(index)]
        return cell.find("{*}is") if cell.get("t") == "inlineStr" else None


def place_of(reference: str) -> tuple[int, int]:
    """Return the row and the column of a cell such as `B3`: 3 and 1."""
    if not (found := _REFERENCE.fullmatch(reference.upper())):
        raise ValueError(reference)
    places = (26**power * (ord(letter) - 64) for power, letter in enumerate(found[1][::-1]))
    return int(found[2]), sum(places) - 1


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
