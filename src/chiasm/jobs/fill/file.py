"""Filling one file: a document is written whole, and any other target is updated."""

from chiasm.errors import ChiasmError
from chiasm.formats.table import LINES, Kind, format_of
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.places import check_output, is_for_review
from chiasm.jobs.fill.suitability import check_source
from chiasm.jobs.fill.updating import update_target
from chiasm.jobs.fill.whole import write_document, write_lines
from chiasm.text.reading import read_bytes


def fill_file(job: Job) -> None:
    """Translate the job's file. Except for lines, nothing is written until all is translated."""
    format = format_of(job.file, job.format_name)
    check_output(job, format)
    if format is LINES and not is_for_review(job, format):
        return write_lines(job)
    for name, value in ("--nbest", job.nbest), ("--trees", job.trees):
        if value is not None and format is LINES:
            raise ChiasmError(f"{name} does not apply to XLIFF for review. Leave it out.")
        if value is not None:
            raise ChiasmError(
                f"{name} does not apply to the format {format.name}. Leave it out, or give "
                "--format lines for a file with one sentence per line."
            )
    if is_for_review(job, format):
        from chiasm.jobs.review.exporting import write_for_review  # lxml would slow every start

        return write_for_review(job, format)
    source = format.read(read_bytes(job.file), job.name, job.read_options)
    format = format.as_found_in(source)
    check_source(job, format, source)
    if format.kind is Kind.DOCUMENT or (format.kind is Kind.KEYED and job.is_in_place):
        write_document(job, format, source)
    else:
        update_target(job, format, source)
