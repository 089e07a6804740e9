"""Translating a file in any of the formats of `formats.py`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chiasm.documents.document import Document, Rewriter, Rewritten
from chiasm.documents.draft import Draft, UnitDrafter
from chiasm.documents.formats import LINES, DocumentFormat, format_of, is_for_translating
from chiasm.documents.job import Job, progress_bar
from chiasm.documents.lines import translate_lines
from chiasm.documents.sentences import ParagraphTranslator
from chiasm.errors import ChiasmError
from chiasm.storage.folders import files_in, make_folder
from chiasm.storage.output import text_output
from chiasm.text.language_codes import base_language
from chiasm.text.reading import read_bytes
from chiasm.translation.query import Query
from chiasm.translation.source import LONGEST_SENTENCE

_LOGGER = logging.getLogger("chiasm")


def translate_path(job: Job, format_name: str | None = None) -> None:
    """Translate the job's file or folder, and sum up the work."""
    if job.file and job.file.is_dir():
        return _translate_folder(job, job.file, format_name)
    format = format_of(job.file, format_name)
    _translate_file(job, format)
    _sum_up(job, counts_segments=format is not LINES)


def _sum_up(job: Job, counts_segments: bool, opening: str = "") -> None:
    parts = (
        opening,
        str(job.tally) * counts_segments,
        str(job.threshold) * (job.threshold.minimum > 0),
    )
    if summary := " ".join(filter(None, parts)):
        _LOGGER.info(summary)
    job.tally.warn()


def _translate_folder(job: Job, folder: Path, format_name: str | None) -> None:
    """Translate each file into the same place under the output. A bad one stops no other."""
    if job.output is None or job.output.is_file() or job.nbest or job.trees:
        raise ChiasmError(
            f"{folder} is a folder. Name a folder for its translations with -o, and give neither "
            "--nbest nor --trees."
        )
    found = files_in(folder, without=job.output)
    wanted = [path for path in found if format_name or is_for_translating(path)]
    if not wanted:
        raise ChiasmError(f"{folder} has no file of a format that can be translated.")
    failed = []
    for path in wanted:
        output = job.output / path.relative_to(folder)
        try:
            format = format_of(path, format_name)
            make_folder(output.parent)
            _translate_file(replace(job, file=path, output=output), format)
        except ChiasmError as error:
            _LOGGER.warning(str(error))
            failed.append(str(path))
    done, others = len(wanted) - len(failed), len(found) - len(wanted)
    _sum_up(job, True, f"Files: {done:,} translated, {others:,} of other kinds passed over.")
    if failed:
        raise ChiasmError(f"Not translated, for the causes above: {', '.join(failed)}.")


def _translate_file(job: Job, format: DocumentFormat) -> None:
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
    content, tally = read_bytes(job.file), job.tally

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
    paragraphs = ParagraphTranslator.for_model(list, job.drafter.model, patterns)
    drafter = UnitDrafter(draft, paragraphs, job.drafter.has_match)
    source, target = job.languages
    document = Document(
        content,
        job.name,
        drafter,
        job.encoding,
        target,
        job.threshold,
        redraft=job.redraft,
        source_language=source,
    )
    with text_output(job.output) as out:
        result = rewrite(document)
        _check_structure(document, result)
        out.buffer.write(result.content)
    _warn_of_other_languages(job, result)
    tally.add_units(result.units)


def _check_structure(document: Document, result: Rewritten) -> None:
    """Read the result back, and refuse it unless its structure is the input's."""
    written = replace(
        document, content=result.content, encoding=result.encoding or document.encoding
    )
    try:
        is_intact = result.content == document.content or result.outline(written) == result.outline(
            document
        )
    except ChiasmError:
        is_intact = False
    if not is_intact:
        raise ChiasmError(
            f"{document.name}: its translation would not have the same structure, so nothing is "
            "written. That is a fault of chiasm's. Translate the file in parts, "
            "or convert it to XLIFF."
        )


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
