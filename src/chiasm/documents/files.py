"""Translating a file in any of the formats of `formats.py`."""

import logging
from collections.abc import Sequence

from chiasm.documents.document import Document, Rewriter, Rewritten
from chiasm.documents.draft import Draft, UnitDrafter
from chiasm.documents.formats import format_of
from chiasm.documents.job import Job, Tally, progress_bar
from chiasm.documents.lines import translate_lines
from chiasm.documents.sentences import ParagraphTranslator
from chiasm.errors import ChiasmError
from chiasm.storage.output import text_output
from chiasm.text.language_codes import base_language
from chiasm.text.reading import read_bytes
from chiasm.translation.query import Query
from chiasm.translation.source import LONGEST_SENTENCE

_LOGGER = logging.getLogger("chiasm")


def translate_file(job: Job, format_name: str | None = None) -> None:
    """Translate the job's file in the named format, or else in that of its suffix."""
    format = format_of(job.file, format_name)
    if format.load_rewriter is None:
        return translate_lines(job)
    for name, value in ("--nbest", job.nbest), ("--trees", job.trees):
        if value is not None:
            raise ChiasmError(
                f"{name} does not apply to the format {format.name}. Leave it out, or give "
                "--format lines for a file with one sentence per line."
            )
    _translate_whole(job, format.load_rewriter())


def _translate_whole(job: Job, rewrite: Rewriter) -> None:
    """Read the file, rewrite it, and write nothing until all of it is translated."""
    content, tally = read_bytes(job.file), Tally()

    def draft(sentences: Sequence[Query]) -> list[Draft]:
        _check_lengths(job, [sentence.text for sentence in sentences])
        drafts = []
        with progress_bar(len(sentences)) as advance:
            for [best] in job.drafter.nbest(sentences, 1, job.threads):
                drafts.append(Draft(best.text, best.confidence, frozenset([best.origin])))
                tally.add(best)
                advance(1)
        return drafts

    patterns = job.drafter.engine().setup.constraints.patterns
    conventions = job.drafter.model.target.language.conventions
    paragraphs = ParagraphTranslator(
        list,
        *job.languages,
        patterns,
        has_single_spaces=bool(conventions and conventions.has_single_spaces),
    )
    drafter = UnitDrafter(draft, paragraphs, job.drafter.has_match)
    document = Document(content, job.name, drafter, job.encoding, job.languages[1], job.threshold)
    with text_output(job.output) as out:
        result = rewrite(document)
        out.buffer.write(result.content)
    _warn_of_other_languages(job, result)
    summary = ""
    if units := result.units:
        summary = f"Units: {units.filled:,} filled, {units.left_alone:,} left alone. "
    _LOGGER.info(f"{summary}{tally}" + (f" {job.threshold}" if job.threshold.minimum else ""))
    tally.warn()


def _check_lengths(job: Job, sentences: Sequence[str]) -> None:
    """Refuse a sentence that is too long. It has no line of its own, so its start is quoted."""
    for sentence in sentences:
        try:
            job.check_length(sentence, 0)
        except ChiasmError:
            raise ChiasmError(
                f"{job.name}: the sentence that starts “{sentence:.40}” has more than "
                f"{LONGEST_SENTENCE:,} words. Divide it with full stops or into paragraphs."
            ) from None


def _warn_of_other_languages(job: Job, result: Rewritten) -> None:
    for languages in result.languages:
        sides = zip(("source", "target"), languages, job.languages, strict=True)
        for side, named, own in sides:
            if named and own and base_language(named) != base_language(own):
                _LOGGER.warning(
                    f"{job.name}: its {side} language is {named}, but the model's is {own}. "
                    "Check that this is the model you meant."
                )
