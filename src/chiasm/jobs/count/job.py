"""Counting a file or a folder. The segments are drafted for their confidence, and not written."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.execution.progress import progress
from chiasm.formats.table import is_for_translating
from chiasm.formats.unit import State, Unit
from chiasm.jobs.count.bands import fuzzy_band
from chiasm.jobs.count.report import EXACT, REPETITION, TO_REVIEW, TRANSLATED, Amount, Count
from chiasm.jobs.count.segments import segments_of
from chiasm.jobs.count.words import plain_texts, words_of
from chiasm.jobs.drafting import awaiting_drafts
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.places import earlier_outputs
from chiasm.jobs.fill.sentences import check_length
from chiasm.jobs.fill.suitability import Unsuitable
from chiasm.model.parts.memory import match_key
from chiasm.storage.folders import contents_of

_LOGGER = logging.getLogger("chiasm")
#: A sentence's inline codes are numbered by their place in its paragraph.
_CODE_NUMBER = re.compile(r"(</?[gx])\d+(?=/?>)")


def count_path(job: Job, path: Path) -> Count:
    """In a folder, a file that cannot be read is named, and stops no other."""
    count, segments = Count(), list[Unit]()
    job = replace(job, is_in_folder=path.is_dir())
    for file in _files_in(path, job.format_name) if job.is_in_folder else [path]:
        try:
            segments += _checked_segments(replace(job, file=file), file)
            count.files.append(str(file))
        except ChiasmError as error:
            if not job.is_in_folder:
                raise
            _LOGGER.warning(f"Not counted: {error}")
            if not isinstance(error, Unsuitable):
                count.failed.append(str(file))
    _add_drafts(count, job, _without_settled(count, job, segments))
    return count


def _files_in(folder: Path, format_name: str | None) -> list[Path]:
    files, links = contents_of(folder)
    known = [path for path in files if format_name or is_for_translating(path)]
    ours = earlier_outputs(folder, known)
    if len(ours) == len(known):
        raise ChiasmError(f"{folder} has no file of a format that can be translated.")
    for link in links:
        _LOGGER.warning(f"{link} is a link to a folder, and is passed over. Name it alone.")
    return [path for path in known if path not in ours]


def _checked_segments(job: Job, path: Path) -> list[Unit]:
    segments = list(segments_of(job, path))
    for segment in awaiting_drafts(segments, job.redraft):
        check_length(job, segment.source)
    return segments


def _without_settled(count: Count, job: Job, segments: Sequence[Unit]) -> list[Unit]:
    """Count what is translated already, and the repetitions. Return the other segments."""
    rest, seen = [], set[str]()
    for segment in segments:
        key = _CODE_NUMBER.sub(r"\1", match_key(segment.source))
        if not awaiting_drafts([segment], job.redraft):
            is_done = segment.state in (State.REVIEWED, State.LOCKED)
            count.apart[TRANSLATED if is_done else TO_REVIEW].add(_amount(job, segment))
        elif key in seen and not job.drafter.has_match(segment):
            count.bands[REPETITION].add(_amount(job, segment))
        else:
            seen.add(key)
            rest.append(segment)
    return rest


def _add_drafts(count: Count, job: Job, segments: Sequence[Unit]) -> None:
    if not segments:
        return
    drafter, decoder = job.drafter, job.drafter.line_decoder()
    with progress("Counting", len(segments)) as advance:
        for segment, draft in zip(segments, drafter.own_drafts(segments, job.threads), strict=True):
            band = EXACT if drafter.has_match(segment) else fuzzy_band(segment.source, decoder)
            count.bands[band].add(_amount(job, segment, draft.confidence))
            advance(1)


def _amount(job: Job, segment: Unit, confidence: float = 1.0) -> Amount:
    patterns = job.drafter.line_decoder().setup.constraints.patterns
    text = " ".join(plain_texts(segment.source, (*patterns, *segment.patterns)))
    words = len(words_of(text))
    return Amount(1, words, len(text) - text.count(" "), words * (1 - confidence))
