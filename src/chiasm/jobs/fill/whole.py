"""Writing an output that cannot be updated: a document, lines, or strings in their own place."""

import logging
from collections.abc import Callable, Sequence

from chiasm.formats.file import File
from chiasm.formats.record import Record, check_replaceable, whole_line
from chiasm.formats.table import LINES, Format, Kind, format_by_suffix, is_for_translating
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.lines import translate_lines
from chiasm.jobs.fill.output import Output
from chiasm.jobs.fill.sentences import drafts_for
from chiasm.jobs.fill.suitability import reads_as_source
from chiasm.text.reading import read_bytes, read_lines


def write_document(job: Job, format: Format, source: File) -> None:
    output = Output(job)
    if not _may_write(job, output, source.content, lambda: [u.source for u in source.units]):
        return
    drafts = drafts_for(job, source, source.units)
    written = source.with_targets(drafts)
    lines = [whole_line(written.content)]
    if format.kind is Kind.KEYED:
        lines += output.record.lines_for(written.updated_from(source), written.translations, ())
        job.tally.add_units(source.units, drafts)
    output.save(written.content, tuple(lines))


def write_lines(job: Job) -> None:
    """Lines replace the file that `-o` names, unless that may be a document or their source."""
    path = job.output
    is_document = path and is_for_translating(path) and format_by_suffix(path) is not LINES
    is_merged = path and path.is_file() and any(own.mark == "kept" for own in Record.of(path).lines)
    if path is None or not (is_document or is_merged or job.is_in_folder or job.is_in_place):
        return translate_lines(job)
    output, file = Output(job), job.file if job.file and job.file.is_file() else None
    source = read_bytes(file) if file else None
    if _may_write(job, output, source, lambda: read_lines(path, job.encoding)):
        output.make_room()
        translate_lines(job)
        if path.is_file():
            output.save_record((whole_line(read_bytes(path)),))


def _may_write(
    job: Job, output: Output, source: bytes | None, texts: Callable[[], Sequence[str]]
) -> bool:
    """Refuse an output that may be a person's work. Return False if it needs no translating."""
    path, record = job.output, output.record
    if path is None or output.content is None or job.overwrite:
        return True
    if not job.is_in_place:
        check_replaceable(path, source)
    elif record.origin == path.resolve() and record.vouches_for(output.content):
        message = f"{path} is translated already. --overwrite translates it again."
        logging.getLogger("chiasm").info(message)
        return False
    elif record.lines and not reads_as_source(job, texts()):
        check_replaceable(path)
    return True
