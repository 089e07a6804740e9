"""An open file, and all that the editor does to it. Each change is stored before it is shown."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import count
from typing import NamedTuple

from chiasm.checks.fault import Fault
from chiasm.checks.table import faults_of
from chiasm.errors import ChiasmError
from chiasm.jobs.edit.row import Row, RowState, carry_over
from chiasm.jobs.edit.source import EditedFile, by_unit
from chiasm.jobs.edit.store import Outdated, Store, StoredFile
from chiasm.text.display import first_few
from chiasm.translation.drafting.knowledge import knowledge_of
from chiasm.translation.drafts import Drafter
from chiasm.translation.result import Translation

_MISFIT = Fault(
    "error",
    "The file cannot take this text. Give it the source's tags and placeholders.",
    check="format",
)
#: Of the rows that are drafted at once. So few never keep a typist waiting.
_MOST_ROWS, _MOST_CHARACTERS = 40, 1500


class Edit(NamedTuple):
    id: int
    #: The file's, when its editor last saw the row.
    revision: int
    target: str
    #: Any other than `edited` takes a change back.
    state: RowState = "edited"


class OpenFile:
    """Safe to share between threads. Rows are replaced, and never changed, once they are stored."""

    def __init__(
        self, store: Store, stored: StoredFile, drafter: Drafter, rows: list[Row], revision: int
    ) -> None:
        self._store, self.lock = store, threading.RLock()
        self.stored, self.revision, self._source = stored, revision, EditedFile(stored, drafter)
        #: The revision since which rows have kept their places.
        self.arranged_at = revision
        self.rows, self._due = rows, set[int]()
        self._drafter, self._knowledge = drafter, knowledge_of(drafter.line_decoder().setup)
        if not revision:
            self._source.check()
        if revision and self._source.has(rows):
            self._index()
        else:
            self._arrange(stored, self._source, rows)

    @property
    def warnings(self) -> list[str]:
        return self._source.warnings

    @property
    def due_count(self) -> int:
        return len(self._due)

    def context_of(self, row: Row) -> tuple[str, int | None]:
        unit = self._source.units.get(row.unit)
        return (unit.context, unit.plural_form) if unit else ("", None)

    def follow(self, drafter: Drafter) -> None:
        """Take up a new model. Its drafts will replace the untouched ones."""
        with self.lock:
            if drafter is not self._drafter:
                self._drafter, self._knowledge = drafter, knowledge_of(drafter.line_decoder().setup)
                self._draft_again(0)

    def replace_text(self, text: str, revision: int, after_caret: str = "") -> None:
        """Give pasted text a new source. Work on sentences that are gone is set aside."""
        with self.lock:
            if revision < self.arranged_at:
                raise Outdated("The text was changed in another tab.")
            stored = self.stored._replace(content=text.encode())
            self._arrange(stored, EditedFile(stored, self._drafter), self.rows, after_caret)

    def discard_aside(self, id: int) -> None:
        with self.lock:
            kept = [row for row in self.rows if row.unit or row.id != id]
            self._arrange(self.stored, self._source, kept)

    def draft(self, start: int) -> None:
        """Draft a few of the rows that are due, from this place on, and then from the top."""
        with self.lock:
            rows, size = list[Row](), 0
            for place in sorted(self._due, key=lambda place: (place < start, place))[:_MOST_ROWS]:
                if size < _MOST_CHARACTERS:
                    rows.append(self.rows[place])
                    size += len(rows[-1].source)
            self._due -= {self._places[row.id] for row in rows}
            units = [replace(self._source.unit_for(row), target="") for row in rows]
        try:
            results = [best for [best] in self._drafter.nbest(units, 1, 1)]
        except BaseException:
            with self.lock:
                self._due |= {self._places[row.id] for row in rows if self._is_current(row)}
            raise
        with self.lock:
            drafted = zip(rows, results, strict=True)
            self._save(
                [self._drafted(row, result) for row, result in drafted if self._is_current(row)]
            )

    def edit(self, edits: Sequence[Edit]) -> None:
        """Make all of the edits, or none if a person has changed one of their rows meanwhile."""
        with self.lock:
            rows = list(map(self._edited, edits))
            self._save(rows)
            places = {self._places[row.id]: row for row in rows}
            self._due = self._due - places.keys() | {p for p, r in places.items() if r.is_untouched}

    def confirm(self, edit: Edit) -> Row:
        """Save a row. If the file can take it, confirm it and fill its untouched repeats."""
        with self.lock:
            row = self._edited(edit._replace(state="edited"))
            is_sound = row.target.strip() and all(f["check"] != "format" for f in row.findings)
            row = replace(row, state="confirmed" if is_sound else "edited")
            repeats = [
                self._judged(
                    replace(own, target=row.target, state="draft", origin="repeat", confidence=1.0)
                )
                for own in self._repeats_of(row)
                if is_sound
                and own.is_untouched
                and self.context_of(own)[1] == self.context_of(row)[1]
            ]
            filled = [row, *(own for own in repeats if not _is_misfit(own))]
            self._save(filled)
            self._due -= {self._places[own.id] for own in filled}
            return row

    def is_one_of_several_forms(self, row: Row) -> bool:
        """Tell whether other plural forms have its source. A correction would answer for all."""
        with self.lock:
            return (
                len({self.context_of(own)[1] for own in [row, *self._repeats_of(row)]} - {None}) > 1
            )

    def draft_again(self, after: Row | None = None) -> None:
        """Make the untouched rows due: all of them, or those after a row."""
        with self.lock:
            self._draft_again(self._places.get(after.id, 0) if after else 0)

    def content(self, revision: int) -> bytes:
        """Return the translation, exactly as the rows of this revision show it."""
        with self.lock:
            if revision != self.revision:
                raise Outdated("The file has changed since the page showed it.")
            misfits = (own for _, own in by_unit(self.rows) if not self._source.accepts(own))
            if numbers := [str(self._places[own[0].id] + 1) for own in misfits]:
                raise ChiasmError(
                    f"The file cannot take row {first_few(numbers)}. Give each the tags and "
                    "placeholders of its source."
                )
            return self._source.written(self.rows)

    def _arrange(
        self, stored: StoredFile, source: EditedFile, old: list[Row], after_caret: str = ""
    ) -> None:
        rows = source.rows(count(1 + max((row.id for row in self.rows), default=0)))
        for row in rows:  # an id may be that of a row that is gone, whose edit must not land here
            row.edited_at = self.revision + 1
        due = {self.rows[place].id for place in self._due}
        rows += carry_over([replace(row) for row in old], rows, after_caret)
        for row in rows:
            row.revision = self.revision + 1
            if row.state in ("translated", "unreviewed"):
                row.findings = list(map(asdict, faults_of(source.unit_for(row), self._knowledge)))
        self._store.save(stored.id, self.revision + 1, enumerate(rows), stored)
        self.stored, self._source, self.rows = stored, source, rows
        self.revision = self.arranged_at = self.revision + 1
        self._index()
        self._due |= {self._places[id] for id in due & self._places.keys()}

    def _index(self) -> None:
        self._places = {row.id: place for place, row in enumerate(self.rows)}
        self._by_unit, self._by_source = (
            defaultdict[str, list[int]](list),
            defaultdict[str, list[int]](list),
        )
        for place, row in enumerate(self.rows):
            if row.unit:
                self._by_unit[row.unit].append(place)
                self._by_source[row.source].append(place)
        self._due = {place for place, row in enumerate(self.rows) if row.state == "empty"}

    def _draft_again(self, start: int) -> None:
        """A repeat stays for as long as a confirmed row has its text."""
        confirmed = {(row.source, row.target) for row in self.rows if row.state == "confirmed"}
        self._due.update(
            place
            for place, row in enumerate(self.rows[start:], start)
            if row.is_untouched
            and not (row.origin == "repeat" and (row.source, row.target) in confirmed)
        )

    def _repeats_of(self, row: Row) -> Iterable[Row]:
        rows = (self.rows[place] for place in self._by_source[row.source])
        return (own for own in rows if own.id != row.id)

    def _is_current(self, row: Row) -> bool:
        return row.id in self._places and self.rows[self._places[row.id]] is row

    def _drafted(self, row: Row, result: Translation) -> Row:
        """A draft with an error leaves its row empty, and says why."""
        drafted = replace(
            row,
            target=result.text.strip(),
            state="draft",
            origin=result.origin,
            confidence=round(result.confidence, 3),
        )
        drafted.findings = list(map(asdict, result.faults))
        if drafted.target and not result.errors and self._fits(drafted):
            return drafted
        findings = list(map(asdict, result.errors or [_MISFIT]))
        return replace(
            row, target="", state="empty", origin=None, confidence=None, findings=findings
        )

    def _edited(self, edit: Edit) -> Row:
        row = self.rows[self._places[edit.id]] if edit.id in self._places else None
        if row is None or not row.unit or row.edited_at > edit.revision:
            raise Outdated("That row was changed in another tab.")
        if "locked" in (row.state, edit.state):
            raise ChiasmError("The file locks this unit, so it cannot be changed.")
        is_given = edit.state in ("translated", "unreviewed")
        state = (
            "edited"
            if is_given and edit.target != self._source.units[row.unit].target
            else edit.state
        )
        target = "" if state == "empty" else edit.target
        return self._judged(replace(row, target=target, state=state, edited_at=self.revision + 1))

    def _judged(self, row: Row) -> Row:
        faults = faults_of(self._source.unit_for(row), self._knowledge) if row.target else []
        return replace(row, findings=list(map(asdict, faults + [_MISFIT] * (not self._fits(row)))))

    def _fits(self, row: Row) -> bool:
        """Judge a row beside its unit's other sources, so that no other's fault counts."""
        others = (self.rows[place] for place in self._by_unit[row.unit])
        return self._source.accepts(
            [row if own.id == row.id else replace(own, target="") for own in others]
        )

    def _save(self, rows: Iterable[Row]) -> None:
        places = {self._places[row.id]: row for row in rows}
        changed = {
            p: replace(r, revision=self.revision + 1)
            for p, r in places.items()
            if r != self.rows[p]
        }
        if changed:
            self._store.save(self.stored.id, self.revision + 1, changed.items())
            self.revision += 1
            for place, row in changed.items():
                self.rows[place] = row


def _is_misfit(row: Row) -> bool:
    return any(finding["check"] == _MISFIT.check for finding in row.findings)
