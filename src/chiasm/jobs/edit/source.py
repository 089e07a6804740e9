"""The file behind the editor's rows: reading it, and writing what the rows show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import get_args

from chiasm.formats.draft import Draft, Origin
from chiasm.formats.table import format_of
from chiasm.formats.unit import State, Unit
from chiasm.jobs.drafting import SentenceDrafter
from chiasm.jobs.edit.row import Row, rows_of, source_of
from chiasm.jobs.edit.store import StoredFile
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.sentences import check_length, sentence_drafter
from chiasm.jobs.fill.suitability import check_source, source_language_doubts
from chiasm.jobs.review.source import as_new_target
from chiasm.translation.drafts import Drafter
from chiasm.translation.paragraphs import Paragraph


class EditedFile:
    """Its name is for messages. No path is opened."""

    def __init__(self, stored: StoredFile, drafter: Drafter) -> None:
        name, format = Path(stored.name or "The text"), format_of(None, stored.format)
        job = Job(name, None, drafter.languages, drafter=drafter, encoding=stored.encoding)
        source = format.read(stored.content, job.name, job.read_options)
        format = format.as_found_in(source)
        self._job, self._format, self._source = job, format, source
        self._sentences: SentenceDrafter = sentence_drafter(job)
        self.file, units = as_new_target(replace(job, file=None), format, source)
        self.units = {unit.id: unit for unit in units}
        self.warnings = [*source_language_doubts(job, source), *self.file.doubts()]

    def check(self) -> None:
        """Refuse what `chiasm translate` would."""
        check_source(self._job, self._format, self._source)

    def rows(self, ids: Iterator[int]) -> list[Row]:
        rows = []
        for unit in self.units.values():
            if not unit.is_verbatim and unit.source.strip():
                is_open = unit.state in (State.EMPTY, State.OUR_DRAFT)
                rows += rows_of(unit, self._sentences.split(unit) if is_open else None, ids)
        for row in rows:
            if row.is_untouched:
                check_length(self._job, row.source)
        return rows

    def has(self, rows: Sequence[Row]) -> bool:
        """Tell whether stored rows fit the units. Another release may read a file otherwise."""
        return all(
            id in self.units and self.units[id].source == source_of(own)
            for id, own in by_unit(rows)
        )

    def unit_for(self, row: Row) -> Unit:
        return replace(self.units[row.unit], source=row.source, target=row.target)

    def target_of(self, rows: Sequence[Row]) -> str | Draft | None:
        """Return what to write for one unit's rows, or None if it stays as it came."""
        if not any(row.is_work or row.state == "draft" for row in rows):
            return None
        if not any(row.target.strip() for row in rows):
            return "" if self.units[rows[0].unit].target else None
        sources, gaps = [row.source for row in rows], [row.gap for row in rows]
        paragraph = Paragraph(
            self._sentences.splitter, rows[0].before, sources, gaps, rows[-1].after
        )
        is_whole = source_of(rows) == rows[0].source
        text = rows[0].target if is_whole else paragraph.joined([row.target for row in rows])
        if not (drafts := [row for row in rows if not (row.is_work and row.target.strip())]):
            return text
        origins = {"learned" if row.origin == "repeat" else row.origin for row in drafts}
        confidence = min(row.confidence or 0.0 for row in drafts)
        return Draft(text, confidence, frozenset(o for o in get_args(Origin) if o in origins))

    def accepts(self, rows: Sequence[Row]) -> bool:
        target = self.target_of(rows)
        return not str(target or "") or self.file.accepts(rows[0].unit, str(target))

    def written(self, rows: Sequence[Row]) -> bytes:
        free = (u for u in self.units.values() if u.state is State.EMPTY and u.is_verbatim)
        targets: dict[str, str | Draft] = {unit.id: Draft(unit.source) for unit in free}
        for id, own in by_unit(rows):
            if (target := self.target_of(own)) is not None:
                targets[id] = target
        return self.file.write(targets)


def by_unit(rows: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    return ((id, list(own)) for id, own in groupby(rows, lambda row: row.unit) if id)
