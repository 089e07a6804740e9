"""Writing any file's sentences as XLIFF, and keeping what a reviewer did in an earlier one."""

import logging
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import LINES, Format
from chiasm.formats.unit import Unit
from chiasm.formats.xliff.file import XliffFile
from chiasm.formats.xliff.notes import comments_on
from chiasm.formats.xliff.review.reading import is_for_review, sentences_of
from chiasm.formats.xliff.review.sentence import Header
from chiasm.formats.xliff.review.writing import NAMESPACE, review_xliff
from chiasm.formats.xliff.states import is_from_trados
from chiasm.formats.xml.parsing import Element
from chiasm.jobs.drafting import SentenceDrafter, awaiting_drafts
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.output import Output
from chiasm.jobs.fill.sentences import sentence_drafter
from chiasm.jobs.fill.suitability import check_bilingual, check_source
from chiasm.jobs.review.carrying import EarlierReview
from chiasm.jobs.review.drafting import drafted_sentences
from chiasm.jobs.review.source import as_new_target, read_source, source_digest
from chiasm.jobs.review.split_file import SplitFile
from chiasm.text.display import counted
from chiasm.text.reading import read_bytes
from chiasm.translation.paragraphs import Paragraph

_LOGGER = logging.getLogger("chiasm")


def write_for_review(job: Job, format: Format) -> None:
    source, output = read_source(job, format, read_bytes(job.file)), Output(job)
    format = format.as_found_in(source)
    check_source(job, format, source)
    root = _earlier_xliff(job, output.content)
    earlier = EarlierReview(() if root is None else sentences_of(root, str(job.output)))
    file, units = as_new_target(job, format, source)
    for doubt in file.doubts():
        _LOGGER.warning(doubt)
    drafter = sentence_drafter(job)
    wanted = [unit for unit in awaiting_drafts(units, job.redraft) if not unit.is_verbatim]
    split = SplitFile(file, {u.id: _divided(u, format, drafter, earlier) for u in wanted})
    kept, obsolete = earlier.carried_to(list(split.sentences))
    sentences = drafted_sentences(job, split, drafter, kept) | kept
    header = Header(
        Path(job.name).name,
        LanguagePair(*job.languages),
        format.name,
        source_digest(source.content),
        drafter.splitter.has_single_spaces,
    )
    heads = () if root is None else root.iter("{*}header")
    comments = [note for head in heads for note in comments_on(head)]
    rows = [*(sentences[sentence.id] for sentence in split.sentences), *obsolete]
    output.save(review_xliff(header, rows, comments), ())
    if kept:
        _LOGGER.info(f"Kept the reviewer's work on {counted(len(kept), 'sentence')}.")
    if obsolete:
        _LOGGER.warning(
            f"{job.name} no longer has {counted(len(obsolete), 'sentence')} that a person worked "
            f"on. That work stays at the end of {job.output}, locked, and is not merged."
        )


def _divided(
    unit: Unit, format: Format, drafter: SentenceDrafter, earlier: EarlierReview
) -> Paragraph:
    if format is LINES:
        return Paragraph(drafter.splitter, "", [unit.source], [""], "")
    return earlier.paragraph(unit.source, drafter.splitter) or drafter.split(unit)


def _earlier_xliff(job: Job, content: bytes | None) -> Element | None:
    """Return the root of the output. Refuse one that cannot be updated, unless it may go."""
    if not content or not content.strip():
        return None
    try:
        file = XliffFile(content, str(job.output), job.read_options)
        root = file.root
        if not is_for_review(root) or is_from_trados(root) or NAMESPACE not in root.tag:
            raise ChiasmError(
                f"{job.output} is not as chiasm wrote it for review, and so cannot be updated. "
                "Choose another name, and teach the model its translations with train --add."
            )
        check_bilingual(job, file, job.output, is_filled=True)
    except ChiasmError as error:
        if job.overwrite:
            return None
        raise ChiasmError(f"{error} Or give --overwrite, to replace that file.") from None
    return root
