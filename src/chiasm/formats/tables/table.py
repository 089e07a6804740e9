"""A table to fill, whether CSV's or a sheet's: its two columns, and its rows by name.

Text in any further column counts as a translator's comment, so its row is never removed.
"""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from typing_extensions import Self

from chiasm.formats.draft import Draft
from chiasm.formats.file import ReadOptions, UniqueIds
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.tables.columns import NOT_FUZZY, find_columns
from chiasm.formats.tables.rows import Row
from chiasm.formats.unit import State


class Changes(NamedTuple):
    """What brings a table up to date with its source."""

    #: The source's new rows, each after the row of ours that it follows.
    added: list[tuple[Row | None, Row]]
    #: By line and column.
    cells: dict[int, dict[int, str]]
    lost: list[Row]


class Table:
    def __init__(self, rows: list[Row], name: str, options: ReadOptions) -> None:
        self.all_rows, self.name = rows, name
        self.columns, self.body = find_columns(rows, name)
        asked = LanguagePair(options.source_language, options.target_language)
        self.source, self.target = self.columns.source_and_target(asked, name)

    @property
    def languages(self) -> LanguagePair:
        codes = self.columns.languages
        return LanguagePair(codes[self.source], codes[self.target])

    @cached_property
    def rows(self) -> dict[str, Row]:
        """Those that have a source."""
        return self._named_rows(self)

    def state_of(self, row: Row) -> State:
        if not row.cell(self.target):
            return State.EMPTY
        return State.UNREVIEWED if self.columns.is_fuzzy(row) else State.REVIEWED

    def approval(self, row: Row, target: str | Draft) -> dict[int, str]:
        """Return the cell that says that a row is no longer fuzzy, if its target is finished."""
        fuzzy = self.columns.fuzzy
        if fuzzy is None or not isinstance(target, str) or not target.strip():
            return {}
        opposite = NOT_FUZZY.get(row.cell(fuzzy).lower())
        return {fuzzy: opposite} if opposite else {}

    def changes_from(self, source: Self, drafts: Collection[int]) -> Changes:
        """`drafts` are the lines of our own. One with more than its texts counts as commented."""
        old_rows, new_rows = self._named_rows(source), source._named_rows(self)
        changes, anchor = Changes([], {}, []), None
        for name, new in new_rows.items():
            if (old := old_rows.get(name)) is None:
                changes.added.append((anchor, new))
                continue
            anchor, text = old, new.cell(source.source)
            is_free = old.line in drafts or not old.cell(self.target)
            if is_free and old.cell(self.source).split() != text.split():
                changes.cells[old.line] = {self.source: text, self.target: new.cell(source.target)}
        changes.lost.extend(
            row
            for name, row in old_rows.items()
            if name not in new_rows and row.line in drafts and not self._has_more(row)
        )
        return changes

    def columns_in(self, source: Self) -> list[int | None]:
        """Return the source's column for each of ours: that of the same use, or the same name."""
        by_role = dict(zip(self._roles, source._roles, strict=True))
        by_name = {name: column for column, name in enumerate(source.columns.names) if name}
        names = self.columns.names or [""] * (max(self.source, self.target) + 1)
        return [by_role.get(column, by_name.get(name)) for column, name in enumerate(names)]

    def outline(self, written: Collection[int]) -> object:
        """Return each row's cells, but for those that change when these lines are written."""
        changing = {self.target, self.columns.fuzzy}
        return [
            [(i, cell) for i, cell in enumerate(row.cells) if cell and i not in changing]
            if row.line in written
            else row.cells
            for row in self.all_rows
        ]

    def _named_rows(self, other: Self) -> dict[str, Row]:
        """Name each row by its context, and its key or else its source, if `other` has those."""
        key = None if other.columns.key is None else self.columns.key
        context = None if other.columns.context is None else self.columns.context
        rows, unique = {}, UniqueIds()
        for row in self.body:
            is_comment = len(row.cells) == 1 and row.cells[0].startswith(("#", "sep="))
            if (name := row.cell(self.source)) and not is_comment:
                name = name if key is None else row.cell(key) or name
                if context is not None and row.cell(context):
                    name = f"{row.cell(context)}|{name}"
                rows[unique(" ".join(name.split()))] = row
        return rows

    @property
    def _roles(self) -> list[int | None]:
        columns = self.columns
        return [columns.key, columns.context, columns.fuzzy, self.source, self.target]

    def _has_more(self, row: Row) -> bool:
        return any(cell for column, cell in enumerate(row.cells) if column not in self._roles)
