"""A file's segments, cut as translating would cut them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chiasm.formats.record import Record
from chiasm.formats.table import LINES, Kind, format_of
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import SentenceDrafter
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.suitability import Unsuitable, check_source
from chiasm.text.reading import iter_lines, read_bytes
from chiasm.translation.paragraphs import ParagraphSplitter


def segments_of(job: Job, path: Path) -> Iterator[Unit]:
    """Yield each sentence, with repeats, as a unit that has the state of the one it is from."""
    format = format_of(path, job.format_name)
    if format is LINES:
        lines = iter_lines(path, job.encoding)
        yield from (Unit(line.strip(" \t")) for line in lines if line.strip())
        return
    content = read_bytes(path)
    if job.is_in_folder and not job.format_name and not format.recognises(content):
        raise Unsuitable(f"{path} is not a file of strings in the format {format.name}.")
    file = format.read(content, job.name, job.read_options)
    format = format.as_found_in(file)
    check_source(job, format, file)
    patterns = job.drafter.line_decoder().setup.constraints.patterns
    splitter = ParagraphSplitter.for_model(job.drafter.model, patterns)
    drafter = SentenceDrafter(lambda units: (), splitter, job.drafter.has_match)
    for unit in Record.of(path).judged(file) if format.kind is Kind.BILINGUAL else file.units:
        if not unit.is_verbatim:
            yield from (replace(unit, source=own) for own in drafter.split(unit).sentences)
