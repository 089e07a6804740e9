"""Updating a keyed or bilingual target: drafting what it lacks, and our own drafts again."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import File, Targets
from chiasm.formats.named_languages import language_in_path
from chiasm.formats.record import Record
from chiasm.formats.table import Format, Kind
from chiasm.formats.unit import State, Unit
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.output import Output
from chiasm.jobs.fill.route import Route
from chiasm.jobs.fill.sentences import drafts_for
from chiasm.jobs.fill.suitability import check_target
from chiasm.text.display import counted, first_few, visible
from chiasm.text.language_codes import is_same_language, standard_code

_WITHOUT_A_PERSON = State.EMPTY, State.OUR_DRAFT


class TargetUpdate:
    """A target beside its source, read but not yet written."""

    def __init__(
        self, route: Route, format: Format, source: File, is_template: bool = False
    ) -> None:
        """The targets of a template are no translations, and its language is not the target's."""
        self._output = Output(route)
        content = None if self._output.content == source.content else self._output.content
        self.source = source = source.as_template() if is_template else source
        self._is_keyed = format.kind is Kind.KEYED
        self.record = self._output.record
        #: As it was found, unless there is none yet.
        self.target = _existing_target(route, format, source, content)
        if (
            format.holds_all_languages
            and not self.target
            and self._output.content == source.content
        ):
            self.target = source  # it has its own drafts, which follow its sources
        units = (
            source.units
            if self._is_keyed or not route.file
            else Record.of(route.file).judged(source)
        )
        self.file = source.as_template() if self._is_keyed and not self.target else source
        self._finished = dict[str, str]()
        if self.target:
            replaceable = self.record.drafts_in(self.target)
            if route.redraft and not self._is_keyed:
                replaceable |= _with_other_sources(self.target.units, units)
            self.file = self.target.updated_from(source, replaceable)
            units, self._finished = _beside_sources(self.file, self.record.judged(self.file), units)
        self.units = units

    @property
    def open_units(self) -> list[Unit]:
        """Those for which the source brings no finished translation."""
        return [unit for unit in self.units if unit.id not in self._finished]

    @property
    def changes_without_drafts(self) -> bool:
        return bool(self._finished) or self.file.content != self._output.content

    def save(self, drafts: Mapping[str, Draft], of_people: Targets | None = None) -> set[str]:
        """Write the target and its record. Return the ids of the units that changed."""
        units, finished = self.units, {**self._finished, **(of_people or {})}
        written = self.file.with_targets({**finished, **drafts})
        earlier = {unit.id for unit in units if unit.state is State.OUR_DRAFT} - finished.keys()
        stale = {unit.id for unit in units if unit.state is State.STALE}
        stale = (stale | self.record.outdated(units)) - drafts.keys() - (of_people or {}).keys()
        is_new = self._is_keyed and not self.target
        result = written.updated_from(self.source) if is_new else written
        # What was empty and no longer is came from us, even if it is only a copy of its source.
        new = {unit.id for unit in units if unit.state is State.EMPTY} - finished.keys()
        ours = earlier | drafts.keys() | (new if self._is_keyed else set())
        self._output.save(written.content, self.record.lines_for(result, ours, stale))
        same = {id for id in earlier if self.file.translations[id] == written.translations.get(id)}
        return (drafts.keys() | finished.keys()) - same


def update_target(job: Job, format: Format, source: File) -> None:
    update = TargetUpdate(job, format, source, serves_as_template(job, format, source))
    drafts = drafts_for(job, update.file, update.open_units)
    changed = update.save(drafts)
    job.tally.add_units(update.units, changed)
    _report_stale(job, [u for u in update.units if u.state is State.STALE and u.id not in drafts])


def serves_as_template(route: Route, format: Format, source: File) -> bool:
    """Tell whether a bilingual source is in its own language, or in none and untranslated."""
    if format.kind is not Kind.BILINGUAL or route.is_in_place:
        return False
    ours, wanted = route.languages
    named = {pair.target for pair in source.languages if pair.target}
    in_path = route.file and language_in_path(route.file)
    own = ours or next((pair.source for pair in source.languages if pair.source), "en")

    def is_own(code: str) -> bool:
        return is_same_language(code, own) and standard_code(code) != standard_code(wanted)

    if named:
        return all(map(is_own, named))
    texts = {"", *(unit.source for unit in source.units)}
    return bool(in_path and is_own(in_path)) or all(unit.target in texts for unit in source.units)


def _existing_target(
    route: Route, format: Format, source: File, content: bytes | None
) -> File | None:
    """Return the output, if it holds anything that the source does not."""
    if not content or content == source.content or not content.strip(b"\xef\xbb\xbf \t\r\n"):
        return None
    try:
        target = format.read(content, str(route.output), route.read_options)
        check_target(route, format, source, target)
    except ChiasmError as error:
        if route.overwrite and not route.is_in_folder:
            return None
        remedy = "" if route.is_in_folder else " Or give --overwrite, to replace that file."
        raise ChiasmError(f"{error}{remedy}") from None
    return target


def _with_other_sources(units: Sequence[Unit], sources: Sequence[Unit]) -> set[str]:
    """Return the ids of a bilingual target's units whose source is no longer the same."""
    texts = {unit.id: unit.source for unit in sources}
    free = (unit for unit in units if unit.state is not State.LOCKED)
    return {unit.id for unit in free if texts.get(unit.id, unit.source) != unit.source}


def _beside_sources(
    file: File, units: list[Unit], sources: Sequence[Unit]
) -> tuple[list[Unit], dict[str, str]]:
    """Compare a target's units with those of a source that has translations of its own.

    Return the units, with those marked stale whose source is no longer the same. Return too the
    finished translations that only the source has.
    """
    if file.has_source_apart:
        return units, {}
    stale = _with_other_sources(units, sources)
    units = [replace(unit, state=State.STALE) if unit.id in stale else unit for unit in units]
    theirs = {unit.id: unit.target for unit in sources if unit.state is State.REVIEWED}
    open_ids = (unit.id for unit in units if unit.state in _WITHOUT_A_PERSON and unit.id in theirs)
    return units, {id: theirs[id] for id in open_ids if file.accepts(id, theirs[id])}


def _report_stale(job: Job, stale: Sequence[Unit]) -> None:
    job.tally.stale += len({unit.message_id for unit in stale})
    if names := [visible(f"{name:.60}") for name in dict.fromkeys(u.message_id for u in stale)]:
        logging.getLogger("chiasm").warning(
            f"{job.output} has {counted(len(names), 'stale translation')}, whose source has "
            f"changed: {first_few(names, 20)}. They are kept. Edit them, or give --redraft."
        )
