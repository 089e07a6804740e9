"""Drafting a file sentence by sentence, with the result that `translate` would write."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from chiasm.formats.draft import Draft, combined
from chiasm.formats.lines import LinesFile
from chiasm.formats.unit import State, Unit
from chiasm.formats.xliff.review.sentence import Sentence
from chiasm.jobs.drafting import SentenceDrafter, usable_drafts
from chiasm.jobs.fill.job import Job
from chiasm.jobs.review.split_file import SplitFile


def drafted_sentences(
    job: Job, split: SplitFile, drafter: SentenceDrafter, done: Collection[str] = ()
) -> dict[str, Sentence]:
    """Draft by id all sentences but those of units that are wholly `done`.

    Where `translate` would leave a unit as it is, its targets are empty, and its sound drafts are
    only suggestions.
    """
    by_unit = {id: own for id, own in split.by_unit.items() if any(s.id not in done for s in own)}
    sentences = [sentence for own in by_unit.values() for sentence in own]
    drafts = dict(zip((s.id for s in sentences), drafter.each_of(sentences), strict=True))
    if isinstance(split.file, LinesFile):  # a line without a sound draft is copied
        drafts = {id: replace(draft, errors=()) for id, draft in drafts.items()}

    def whole(units: Sequence[Unit]) -> list[Draft]:
        pieces = [[drafts[sentence.id] for sentence in by_unit[unit.id]] for unit in units]
        return [
            combined(own, split.paragraphs[unit.id].joined([piece.text for piece in own]))
            for unit, own in zip(units, pieces, strict=True)
        ]

    units = [unit for unit in split.file.units if unit.id in by_unit]
    usable = usable_drafts(split.file, units, whole, job.threshold)
    return {
        sentence.id: _with_draft(sentence, drafts[sentence.id], id in usable)
        for id, own in by_unit.items()
        for sentence in own
    }


def _with_draft(sentence: Unit, draft: Draft, is_usable: bool) -> Sentence:
    if is_usable:
        target = draft.text.strip() or sentence.source
        return Sentence(replace(sentence, target=target, state=State.OUR_DRAFT), draft)
    return Sentence(sentence, None if draft.errors or not draft.text.strip() else draft)
