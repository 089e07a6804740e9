"""Updating a keyed or bilingual target: drafting what it lacks, and our own drafts again."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from chiasm.errors import ChiasmError
from chiasm.formats.file import File
from chiasm.formats.record import Record
from chiasm.formats.table import Format, Kind
from chiasm.formats.unit import State, Unit
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.output import Output
from chiasm.jobs.fill.sentences import drafts_for
from chiasm.jobs.fill.suitability import check_target
from chiasm.text.display import counted, first_few, visible

_WITHOUT_A_PERSON = State.EMPTY, State.OUR_DRAFT


def update_target(job: Job, format: Format, source: File) -> None:
    output, is_keyed = Output(job), format.kind is Kind.KEYED
    record, target = output.record, _existing_target(job, format, source, output.content)
    units = source.units if is_keyed or not job.file else Record.of(job.file).judged(source)
    file, finished = source, dict[str, str]()
    if target:
        replaceable = record.drafts_in(target)
        if job.redraft and not is_keyed:
            replaceable |= _with_other_sources(target.units, units)
        file = target.updated_from(source, replaceable)
        units, finished = _beside_sources(file, record.judged(file), units)
    drafts = drafts_for(job, file, [unit for unit in units if unit.id not in finished])
    written = file.with_targets({**finished, **drafts})

    earlier = {unit.id for unit in units if unit.state is State.OUR_DRAFT} - finished.keys()
    stale = [unit for unit in units if unit.state is State.STALE and unit.id not in drafts]
    result = written.updated_from(source) if is_keyed and not target else written
    # What was empty and no longer is came from us, even if it is only a copy of its source.
    new = {unit.id for unit in units if unit.state is State.EMPTY} - finished.keys()
    ours = earlier | drafts.keys() | (new if is_keyed else set())
    lines = record.lines_for(result, ours, {unit.id for unit in stale})
    output.save(written.content, lines)

    same = {id for id in earlier if file.translations[id] == written.translations.get(id)}
    job.tally.add_units(units, (drafts.keys() | finished.keys()) - same)
    _report_stale(job, stale)


def _existing_target(job: Job, format: Format, source: File, content: bytes | None) -> File | None:
    """Return the output, if it holds anything that the source does not."""
    if not content or content == source.content or not content.strip(b"\xef\xbb\xbf \t\r\n"):
        return None
    try:
        target = format.read(content, str(job.output), job.read_options)
        check_target(job, format, source, target)
    except ChiasmError as error:
        if job.overwrite and not job.is_in_folder:
            return None
        remedy = "" if job.is_in_folder else " Or give --overwrite, to replace that file."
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
    job.tally.stale += len({unit.group or unit.id for unit in stale})
    if names := [visible(f"{name:.60}") for name in dict.fromkeys(u.group or u.id for u in stale)]:
        logging.getLogger("chiasm").warning(
            f"{job.output} has {counted(len(names), 'stale translation')}, whose source has "
            f"changed: {first_few(names, 20)}. They are kept. Edit them, or give --redraft."
        )
