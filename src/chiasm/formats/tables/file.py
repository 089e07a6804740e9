"""CSV and TSV as units: one for each row that has a source."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from typing_extensions import Self

from chiasm.formats.decoding import decode
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import File, ReadOptions, Targets, UniqueIds
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.tables.cells import TableText
from chiasm.formats.tables.columns import NOT_FUZZY, find_columns
from chiasm.formats.tables.rows import Row, as_text, as_typed, dialect_of, parse_rows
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
        self._table = parse_rows(lines, self._dialect, name)
        self._columns, self._body = find_columns(self._table, name)
        asked = LanguagePair(options.source_language, options.target_language)
        self._source, self._target = self._columns.source_and_target(asked, name)

    @property
    def languages(self) -> Sequence[LanguagePair]:
        codes = self._columns.languages
        return [LanguagePair(codes[self._source], codes[self._target])]

    def doubts(self) -> Sequence[str]:
        if not self._body or any(unit.state is State.EMPTY for unit in self.units):
            return []
        return [
            f"{self.name}: no row has text in column {self._source + 1} and none in column "
            f"{self._target + 1}. If other columns are meant, head them `source` and `target`."
        ]

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        """A row that has more than its key, its context and its two texts counts as commented."""
        old_rows, new_rows = self._named_rows(source), source._named_rows(self)
        ours = {row.line for id, row in self._rows.items() if id in drafts}
        added: list[tuple[Row | None, list[str]]] = []
        changed, anchor, columns = {}, None, self._columns_in(source)
        for name, new in new_rows.items():
            if (old := old_rows.get(name)) is None:
                added.append((anchor, [new.cell(column) for column in columns]))
                continue
            anchor, text = old, new.cell(source._source)
            is_free = old.line in ours or not old.cell(self._target)
            if is_free and old.cell(self._source).split() != text.split():
                changed[old.line] = {self._source: text, self._target: new.cell(source._target)}
        lost = [
            row
            for name, row in old_rows.items()
            if name not in new_rows and row.line in ours and not self._has_more(row)
        ]
        if not (added or changed or lost):
            return self
        cells = [cell for _, row in added for cell in row]
        table = self._text(cells + [cell for row in changed.values() for cell in row.values()])
        edits = [*table.cell_edits(changed), *self._insertions(added, table)]
        return self._reread(self._encoded(edits + list(self._removals(lost, table))))

    @cached_property
    def _rows(self) -> dict[str, Row]:
        return self._named_rows(self)

    def _named_rows(self, other: Self) -> dict[str, Row]:
        """Name each row by its context, and its key or else its source, if `other` has those."""
        key = None if other._columns.key is None else self._columns.key
        context = None if other._columns.context is None else self._columns.context
        rows, unique = {}, UniqueIds()
        for row in self._body:
            is_comment = len(row.cells) == 1 and row.cells[0].startswith(("#", "sep="))
            if (name := row.cell(self._source)) and not is_comment:
                name = name if key is None else row.cell(key) or name
                if context is not None and row.cell(context):
                    name = f"{row.cell(context)}|{name}"
                rows[unique(" ".join(name.split()))] = row
        return rows

    @property
    def _roles(self) -> list[int | None]:
        columns = self._columns
        return [columns.key, columns.context, columns.fuzzy, self._source, self._target]

    def _columns_in(self, source: Self) -> list[int | None]:
        """Return the source's column for each of ours: that of the same use, or the same name."""
        by_role = dict(zip(self._roles, source._roles, strict=True))
        by_name = {name: column for column, name in enumerate(source._columns.names) if name}
        names = self._columns.names or [""] * (max(self._source, self._target) + 1)
        return [by_role.get(column, by_name.get(name)) for column, name in enumerate(names)]

    def _has_more(self, row: Row) -> bool:
        return any(cell for column, cell in enumerate(row.cells) if column not in self._roles)

    def _insertions(
        self, added: Sequence[tuple[Row | None, list[str]]], table: TableText
    ) -> Iterator[Edit]:
        """Put each new row after its anchor. One that has none goes before the other rows."""
        first = next(iter(self._rows.values()), None)
        spelled = table.spelled_rows([cells for _, cells in added])
        for (anchor, _), text in zip(added, spelled, strict=True):
            text = text.replace("\n", table.newline)
            if anchor or (self._table and not first):
                end = table.span_of((anchor or self._table[-1]).line)[1]
                yield Edit(end, end, table.newline + text)
            else:
                start = table.span_of(first.line if first else 1)[0]
                yield Edit(start, start, text + table.newline)

    def _removals(self, rows: Sequence[Row], table: TableText) -> Iterator[Edit]:
        for row in rows:
            start, end = table.span_of(row.line)
            yield Edit(start, table.text.find("\n", end) + 1 or len(table.text), "")

    def _read_units(self) -> Iterator[Unit]:
        for id, row in self._rows.items():
            source, target = as_typed(row.cell(self._source)), as_typed(row.cell(self._target))
            context, state = as_typed(row.cell(self._columns.context)), State.EMPTY
            if target:
                state = State.UNREVIEWED if self._columns.is_fuzzy(row) else State.REVIEWED
            yield Unit(source, target, context, state=state, id=id, file=self.name, line=row.line)

    def _rewritten(self, targets: Targets) -> bytes:
        cells, fuzzy = dict[int, dict[int, str]](), self._columns.fuzzy
        for id, target in targets.items():
            row, text, own = self._rows[id], str(target).strip(), {}
            if text != as_typed(row.cell(self._target)):
                own[self._target] = as_text(text)
            if isinstance(target, str) and text and fuzzy is not None:
                opposite = NOT_FUZZY.get(row.cell(fuzzy).lower())
                own |= {fuzzy: opposite} if opposite else {}
            cells |= {row.line: own} if own else {}
        table = self._text([cell for own in cells.values() for cell in own.values()])
        return self._encoded(list(table.cell_edits(cells))) if cells else self.content

    def _text(self, new_cells: Sequence[str]) -> TableText:
        return TableText(self._decoded.text, self._dialect, new_cells)

    def _encoded(self, edits: Sequence[Edit]) -> bytes:
        return self._decoded.encoded(apply_edits(self._decoded.text, edits))

    def _outline(self, written: Collection[str]) -> object:
        """Return every cell that has text, with its place, but for those that are written."""
        lines = {self._rows[id].line for id in written if id in self._rows}
        changing = self._target, self._columns.fuzzy
        return [
            (number, column, cell)
            for number, row in enumerate(self._table)
            for column, cell in enumerate(row.cells)
            if cell and not (column in changing and row.line in lines)
        ]


class CsvFile(TableFile):
    suffix = ".csv"


class TsvFile(TableFile):
    suffix = ".tsv"
