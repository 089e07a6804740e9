"""XLSX. Sheets that head a source and a target column are filled. With none, it is a document."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.excel.cells import SheetText
from chiasm.formats.excel.document import WorkbookDocument
from chiasm.formats.excel.strings import fits_a_cell
from chiasm.formats.excel.workbook import Sheet, Workbook, place_of
from chiasm.formats.file import File, ReadOptions, Targets
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.tables.columns import find_header
from chiasm.formats.tables.rows import Row
from chiasm.formats.tables.table import Table
from chiasm.formats.unit import State, Unit


def read_workbook(content: bytes, name: str, options: ReadOptions) -> File:
    book = Workbook(content, name)
    file_class = WorkbookTables if any(map(_is_table, book.sheets)) else WorkbookDocument
    return file_class(content, name, options, book)


class WorkbookTables(File):
    def __init__(
        self, content: bytes, name: str, options: ReadOptions, book: Workbook | None = None
    ) -> None:
        super().__init__(content, name, options)
        self._book = book or Workbook(content, name)
        self._sheets = {sheet.title: sheet for sheet in self._book.sheets}
        self._tables: dict[str, Table] = {}
        self._faults: list[str] = []
        for sheet in filter(_is_table, self._book.sheets):
            try:
                self._tables[sheet.title] = Table(sheet.text_rows, self._name_of(sheet), options)
            except ChiasmError as error:  # it may be the sheet of another language
                self._faults.append(str(error))
        if not self._tables:
            lack = f"{name}: no sheet has two columns headed `source` and `target`."
            raise ChiasmError(next(iter(self._faults), lack))

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return list(dict.fromkeys(table.languages for table in self._tables.values()))

    def doubts(self) -> Sequence[str]:
        others = (s for s in self._book.sheets if s.is_visible and s.text_rows and not _is_table(s))
        return self._faults + [
            f"{self._name_of(sheet)} is left alone. To have it filled, head two columns `source` "
            "and `target`."
            for sheet in others
        ]

    def accepts(self, id: str, target: str) -> bool:
        return fits_a_cell(target) and not self._is_locked(*self._rows[id])

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        """New rows go below the others. A lost row stays, as formulas may count on its place."""
        edits, ours = {}, {(title, r.line) for id, (title, r) in self._rows.items() if id in drafts}
        for title, theirs in source._tables.items():
            if title not in self._tables:
                raise ChiasmError(
                    f"{self.name} lacks the table of {theirs.name}. Copy that sheet into it, or "
                    "choose another output."
                )
            table, sheet = self._tables[title], self._sheets[title]
            changes = table.changes_from(theirs, {line for own, line in ours if own == title})
            columns, cell = table.columns_in(theirs), source._sheets[title].cell
            added = [[cell(row.line, column) for column in columns] for _, row in changes.added]
            changed = {n: own for n, own in changes.cells.items() if not _computes(sheet, n, own)}
            if added or changed:
                text = self._text_of(sheet)
                edits[sheet.part.path] = [*text.cell_edits(changed), *text.appended(added)]
        return self._reread(self._book.packed_with(edits)) if edits else self

    @cached_property
    def _rows(self) -> dict[str, tuple[str, Row]]:
        """By id, each row whose source is more than a number, with the title of its sheet."""
        return {
            f"{title}/{name}": (title, row)
            for title, table in self._tables.items()
            for name, row in table.rows.items()
            if (cell := self._sheets[title].cell(row.line, table.source)) and cell.is_text
        }

    @cached_property
    def _covered(self) -> dict[str, set[int]]:
        """By sheet, the rows whose target is under a merged cell, and so would never show."""
        return {
            title: set(_covered_rows(self._sheets[title], table.target))
            for title, table in self._tables.items()
        }

    def _is_locked(self, title: str, row: Row) -> bool:
        is_computed = _computes(self._sheets[title], row.line, [self._tables[title].target])
        return is_computed or row.line in self._covered[title]

    def _read_units(self) -> Iterator[Unit]:
        for id, (title, row) in self._rows.items():
            table = self._tables[title]
            state = State.LOCKED if self._is_locked(title, row) else table.state_of(row)
            source, target = row.cell(table.source), row.cell(table.target)
            context = row.cell(table.columns.context)
            yield Unit(source, target, context, state=state, id=id, file=table.name, line=row.line)

    def _rewritten(self, targets: Targets) -> bytes:
        cells: dict[str, dict[int, dict[int, str]]] = {}
        for id, target in targets.items():
            title, row = self._rows[id]
            table, text = self._tables[title], str(target).strip()
            own = table.approval(row, target)
            if text != row.cell(table.target):
                if not self.accepts(id, text):
                    raise self._misfit(id)
                own[table.target] = text
            if own:
                cells.setdefault(title, {})[row.line] = own
        sheets = ((self._sheets[title], own) for title, own in cells.items())
        edits = {s.part.path: list(self._text_of(s).cell_edits(own)) for s, own in sheets}
        return self._book.packed_with(edits) if edits else self.content

    def _outline(self, written: Collection[str]) -> object:
        """Return the tables' other cells, and the checksums of all other parts."""
        rows = [self._rows[id] for id in written if id in self._rows]
        paths = {self._sheets[title].part.path for title in self._tables}
        parts = self._book.archive.parts.items()
        return [zlib.crc32(content) for path, content in parts if path not in paths], [
            table.outline({row.line for own, row in rows if own == title})
            for title, table in self._tables.items()
        ]

    def _name_of(self, sheet: Sheet) -> str:
        return f"{self.name} (sheet {sheet.title})"

    def _text_of(self, sheet: Sheet) -> SheetText:
        return SheetText(sheet, self._book.xml(sheet.part.path))


def _is_table(sheet: Sheet) -> bool:
    """`Source` and `Target`, or `IT` and `HR`, may also head columns of figures."""
    if not sheet.is_visible or not (found := find_header(sheet.text_rows)):
        return False
    header, columns = found
    below = (row for row in sheet.text_rows if row.line > header.line)
    cells = (sheet.cell(row.line, column) for row in below for column in columns.languages)
    are_texts = [cell.is_text for cell in cells if cell and cell.text]
    return 2 * sum(are_texts) > len(are_texts) or not are_texts


def _computes(sheet: Sheet, row: int, columns: Collection[int]) -> bool:
    return any((cell := sheet.cell(row, column)) and cell.is_computed for column in columns)


def _covered_rows(sheet: Sheet, column: int) -> Iterator[int]:
    last = max(sheet.rows)
    for merged in sheet.part.root.iterfind("{*}mergeCells/{*}mergeCell"):
        with suppress(ValueError):
            (top, left), (bottom, right) = map(place_of, merged.get("ref", "").split(":"))
            if left <= column <= right:
                yield from range(top + (left == column), min(bottom, last) + 1)
