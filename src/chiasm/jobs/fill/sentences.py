"""Drafting a job's units with its model."""

import logging
from collections.abc import Sequence
from functools import partial

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import File
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import SentenceDrafter, awaiting_drafts, usable_drafts
from chiasm.jobs.fill.job import Job, progress_bar
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from chiasm.translation.paragraphs import ParagraphSplitter
from chiasm.translation.result import Translation


def drafts_for(job: Job, file: File, units: Sequence[Unit]) -> dict[str, Draft]:
    """Draft those of a file's units that await it, and return by id the drafts to write."""
    drafter = sentence_drafter(job)
    for doubt in file.doubts():
        logging.getLogger("chiasm").warning(doubt)
    return usable_drafts(file, awaiting_drafts(units, job.redraft), drafter, job.threshold)


def sentence_drafter(job: Job) -> SentenceDrafter:
    patterns = job.drafter.line_decoder().setup.constraints.patterns
    splitter = ParagraphSplitter.for_model(job.drafter.model, patterns)
    keeps_whole = job.drafter.engine_lists is not None
    return SentenceDrafter(partial(_drafts, job), splitter, job.drafter.has_match, keeps_whole)


def _drafts(job: Job, units: Sequence[Unit]) -> list[Draft]:
    lists = job.drafter.engine_lists
    for unit in units:
        for sentence in lists.split(unit).sentences if lists else [unit.source]:
            check_length(job, sentence)
    drafts = []
    with progress_bar(len(units)) as advance:
        for [best] in job.drafter.nbest(units, 1, job.threads):
            drafts.append(_draft_of(best))
            job.tally.add(best)
            advance(1)
    return drafts


def _draft_of(result: Translation) -> Draft:
    return Draft(
        result.text,
        result.confidence,
        frozenset([result.origin] if result.source_text or result.text.strip() else []),
        tuple(error.message for error in result.errors),
        result.has_omission,
        _draft_of(result.second_opinion) if result.second_opinion else None,
    )


def check_length(job: Job, sentence: str) -> None:
    """Refuse a sentence that is too long. It has no line of its own, so its start is quoted."""
    try:
        job.check_length(sentence, 0)
    except ChiasmError:
        raise ChiasmError(
            f"{job.name}: the sentence that starts “{sentence:.40}” has more than "
            f"{LONGEST_SENTENCE:,} words. Divide it with full stops or into paragraphs."
        ) from None
