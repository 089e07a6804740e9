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


def drafts_for(job: Job, file: File, units: Sequence[Unit]) -> dict[str, Draft]:
    """Draft those of a file's units that await it, and return by id the drafts to write."""
    drafter = sentence_drafter(job)
    for doubt in file.doubts():
        logging.getLogger("chiasm").warning(doubt)
    return usable_drafts(file, awaiting_drafts(units, job.redraft), drafter, job.threshold)


def sentence_drafter(job: Job) -> SentenceDrafter:
    patterns = job.drafter.line_decoder().setup.constraints.patterns
    splitter = ParagraphSplitter.for_model(job.drafter.model, patterns)
    return SentenceDrafter(partial(_drafts, job), splitter, job.drafter.has_match)


def _drafts(job: Job, sentences: Sequence[Unit]) -> list[Draft]:
    for sentence in sentences:
        check_length(job, sentence.source)
    drafts = []
    with progress_bar(len(sentences)) as advance:
        for [best] in job.drafter.nbest(sentences, 1, job.threads):
            errors = tuple(error.message for error in best.errors)
            origins = frozenset([best.origin])
            drafts.append(Draft(best.text, best.confidence, origins, errors, best.has_omission))
            job.tally.add(best)
            advance(1)
    return drafts


def check_length(job: Job, sentence: str) -> None:
    """Refuse a sentence that is too long. It has no line of its own, so its start is quoted."""
    try:
        job.check_length(sentence, 0)
    except ChiasmError:
        raise ChiasmError(
            f"{job.name}: the sentence that starts “{sentence:.40}” has more than "
            f"{LONGEST_SENTENCE:,} words. Divide it with full stops or into paragraphs."
        ) from None
