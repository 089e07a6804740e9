"""Filling a file, or each file of a folder, and summing up the work."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chiasm.errors import ChiasmError, ServerError
from chiasm.formats.decoding import decode
from chiasm.formats.markdown.anchors import linked_fragments
from chiasm.formats.table import LINES, Kind, format_by_suffix, format_of, is_for_translating
from chiasm.jobs.fill.file import fill_file
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.places import check_apart, earlier_outputs
from chiasm.jobs.fill.suitability import Unsuitable
from chiasm.storage.folders import contents_of
from chiasm.text.reading import read_bytes

_LOGGER = logging.getLogger("chiasm")


def fill(job: Job) -> None:
    """Translate the job's file or folder."""
    if job.file and job.file.is_dir():
        return _fill_folder(job, job.file)
    fill_file(job)
    _sum_up(job, counts_segments=format_of(job.file, job.format_name) is not LINES)


def _sum_up(job: Job, counts_segments: bool, opening: str = "") -> None:
    parts = (
        opening,
        str(job.tally) * counts_segments,
        str(job.threshold) * (job.threshold.minimum > 0),
    )
    if summary := " ".join(filter(None, parts)):
        _LOGGER.info(summary)
    job.tally.warn()


def _fill_folder(job: Job, folder: Path) -> None:
    """Translate each file into the same place under the output. A bad one stops no other."""
    if job.output is None or job.output.is_file() or job.nbest or job.trees:
        raise ChiasmError(
            f"{folder} is a folder. Name a folder for its translations with -o, and give neither "
            "--nbest nor --trees."
        )
    files, links = contents_of(folder, without=job.output)
    known = [path for path in files if job.format_name or is_for_translating(path)]
    ours = {p for p in earlier_outputs(folder, known) if not (job.is_in_place and _is_bilingual(p))}
    outputs = {path: job.output / path.relative_to(folder) for path in known if path not in ours}
    if not outputs:
        raise ChiasmError(f"{folder} has no file of a format that can be translated.")
    if not job.is_in_place:
        check_apart([path for path in files if path not in ours], outputs.values())
    for link in links:
        _LOGGER.warning(f"{link} is a link to a folder, and is passed over. Name it alone.")
    failed, left_alone = [], 0
    job = replace(job, linked_fragments=_linked_fragments(job, outputs))
    for path, output in outputs.items():
        try:
            _check_signature(job, path)
            fill_file(replace(job, file=path, output=output, is_in_folder=True))
        except Unsuitable as cause:
            _LOGGER.warning(f"Left alone: {cause}")
            left_alone += 1
        except ServerError:
            raise
        except ChiasmError as error:
            _LOGGER.warning(str(error))
            failed.append(str(path))
    counts = [
        f"{len(outputs) - len(failed) - left_alone:,} translated",
        f"{len(files) - len(known):,} of other kinds passed over",
        f"{left_alone:,} left alone" * (left_alone > 0),
        f"{len(ours):,} earlier translations passed over" * bool(ours),
        f"{len(links):,} linked folders passed over" * bool(links),
    ]
    _sum_up(job, True, f"Files: {', '.join(filter(None, counts))}.")
    if failed:
        raise ChiasmError(f"Not translated, for the causes above: {', '.join(failed)}.")


def _linked_fragments(job: Job, files: Iterable[Path]) -> frozenset[str]:
    fragments = set()
    for path in files:
        with suppress(ChiasmError):  # translating it will say what is wrong
            if format_of(path, job.format_name).name == "markdown":
                fragments |= linked_fragments(decode(read_bytes(path), "", job.encoding).text)
    return frozenset(fragments)


def _is_bilingual(path: Path) -> bool:
    format = format_by_suffix(path)
    return format is not None and format.kind is Kind.BILINGUAL


def _check_signature(job: Job, path: Path) -> None:
    format = None if job.format_name else format_by_suffix(path)
    if format and format.signature and not format.recognises(read_bytes(path)):
        raise Unsuitable(f"{path} is not a file of strings in the format {format.name}.")
