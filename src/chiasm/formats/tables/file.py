"""CSV and TSV as units: one for each row that has a source."""

from collections.abc import Collection, Iterator, Sequence
from typing import ClassVar

from typing_extensions import Self

from chiasm.formats.decoding import decode
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import File, ReadOptions, Targets
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.tables.cells import TableText
from chiasm.formats.tables.rows import Row, as_text, as_typed, dialect_of, parse_rows
from chiasm.formats.tables.table import Table
from chiasm.formats.unit import State, Unit


class TableFile(File):
    """The options choose two of its columns. `table_units` reads all its languages, as a memory."""

    suffix: ClassVar[str]

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._decoded = decode(content, name, options.encoding)
        check_line_ends(self._decoded.text, name)
        lines = self._decoded.text.removesuffix("\n").split("\n")
        lines = [line.removeprefix("\ufeff").removesuffix("\r") for line in lines]
        self._dialect = dialect_of(lines, self.suffix)
        self._table = Table(parse_rows(lines, self._dialect, name), name, options)

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return [self._table.languages]

    def doubts(self) -> Sequence[str]:
        table = self._table
        if not table.body or any(unit.state is State.EMPTY for unit in self.units):
            return []
        return [
            f"{self.name}: no row has text in column {table.source + 1} and none in column "
            f"{table.target + 1}. If other columns are meant, head them `source` and `target`."
        ]

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        ours = {row.line for id, row in self._table.rows.items() if id in drafts}
        new, changed, lost = self._table.changes_from(source._table, ours)
        if not (new or changed or lost):
            return self
        columns = self._table.columns_in(source._table)
        added = [(anchor, [row.cell(column) for column in columns]) for anchor, row in new]
        cells = [cell for _, row in added for cell in row]
        table = self._text(cells + [cell for row in changed.values() for cell in row.values()])
        edits = [*table.cell_edits(changed), *self._insertions(added, table)]
        return self._reread(self._encoded(edits + list(self._removals(lost, table))))

    def _insertions(
        self, added: Sequence[tuple[Row | None, list[str]]], table: TableText
    ) -> Iterator[Edit]:
        """Put each new row after its anchor. One that has none goes before the other rows."""
        first, rows = next(iter(self._table.rows.values()), None), self._table.all_rows
        spelled = table.spelled_rows([cells for _, cells in added])
        for (anchor, _), text in zip(added, spelled, strict=True):
            text = text.replace("\n", table.newline)
            if anchor or (rows and not first):
                end = table.span_of((anchor or rows[-1]).line)[1]
                yield Edit(end, end, table.newline + text)
            else:
                start = table.span_of(first.line if first else 1)[0]
                yield Edit(start, start, text + table.newline)

    def _removals(self, rows: Sequence[Row], table: TableText) -> Iterator[Edit]:
        for row in rows:
            start, end = table.span_of(row.line)
            yield Edit(start, table.text.find("\n", end) + 1 or len(table.text), "")

    def _read_units(self) -> Iterator[Unit]:
        table = self._table
        for id, row in table.rows.items():
            source, target = as_typed(row.cell(table.source)), as_typed(row.cell(table.target))
            context, state = as_typed(row.cell(table.columns.context)), table.state_of(row)
            yield Unit(source, target, context, state=state, id=id, file=self.name, line=row.line)

    def _rewritten(self, targets: Targets) -> bytes:
        cells, column = dict[int, dict[int, str]](), self._table.target
        for id, target in targets.items():
            row, text = self._table.rows[id], str(target).strip()
            own = self._table.approval(row, target)
            if text != as_typed(row.cell(column)):
                own[column] = as_text(text)
            if own:
                cells[row.line] = own
        table = self._text([cell for own in cells.values() for cell in own.values()])
        return self._encoded(list(table.cell_edits(cells))) if cells else self.content

    def _text(self, new_cells: Sequence[str]) -> TableText:
        return TableText(self._decoded.text, self._dialect, new_cells)

    def _encoded(self, edits: Sequence[Edit]) -> bytes:
        return self._decoded.encoded(apply_edits(self._decoded.text, edits))

    def _outline(self, written: Collection[str]) -> object:
        rows = self._table.rows
        return self._table.outline({rows[id].line for id in written if id in rows})


class CsvFile(TableFile):
    suffix = ".csv"


class TsvFile(TableFile):
    suffix = ".tsv"
