"""A reviewed XLIFF beside its source: its targets, whose they are, and their faults."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from chiasm.checks.knowledge import Knowledge
from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import File, place_of
from chiasm.formats.unit import State, Unit
from chiasm.formats.xliff.review.sentence import Sentence
from chiasm.jobs.check.finding import Finding, findings_in
from chiasm.jobs.review.locating import (
    in_order,
    is_structure,
    place_in_id,
    spelled_for,
    take_paragraph,
)
from chiasm.jobs.review.split_file import SplitFile
from chiasm.text.display import visible
from chiasm.translation.paragraphs import Paragraph, ParagraphSplitter

_OF_A_PERSON = State.REVIEWED, State.UNREVIEWED
_INCOMPLETE = "A part of this unit has no translation. Translate each segment, or join them."
_MISFIT = "The file cannot hold this translation. Give it its source's placeholders and markup."


class Mismatch(ChiasmError):
    """An XLIFF does not hold the sentences of its source."""


class ReviewedFile:
    def __init__(
        self, file: File, sentences: Sequence[Sentence], splitter: ParagraphSplitter
    ) -> None:
        located = dict(_located(file, deque(in_order(sentences)), splitter))
        self.split = SplitFile(file, {id: paragraph for id, (paragraph, _) in located.items()})
        #: By the ids of `split`. Their units have their places in the XLIFF.
        self.sentences: dict[str, Sentence] = {}
        for id, (_, found) in located.items():
            for own, sentence in zip(self.split.by_unit[id], found, strict=True):
                theirs = spelled_for(own.source, sentence).unit
                unit = replace(own, target=theirs.target, state=theirs.state)
                unit = replace(unit, file=theirs.file, line=theirs.line)
                self.sentences[own.id] = replace(sentence, unit=unit)

    @cached_property
    def targets(self) -> dict[str, str | Draft]:
        """By the ids of the file's units."""
        filled = (own for own in self.sentences.values() if own.unit.target)
        return self.split.joined({own.unit.id: _target(own) for own in filled})

    @cached_property
    def of_people(self) -> set[str]:
        """The ids of the file's units that hold more than our untouched drafts."""
        return {
            id
            for id, own in self.split.by_unit.items()
            if any(self.sentences[sentence.id].unit.state in _OF_A_PERSON for sentence in own)
        }

    def count(self, *states: State) -> int:
        return sum(sentence.unit.state in states for sentence in self.sentences.values())

    def findings(self, knowledge: Knowledge, skip: Collection[str]) -> list[tuple[Finding, bool]]:
        """Return each fault, and whether it forbids writing the translation.

        An error in an untouched draft does not: `translate` writes the same text.
        """
        units = [own.unit for own in self.sentences.values() if own.unit.target]
        ours = {(unit.source, unit.target) for unit in units if unit.state is State.OUR_DRAFT}
        found = [
            (own, own.severity == "error" and (own.source, own.target) not in ours)
            for own in findings_in(units, knowledge)
            if own.check not in skip
        ]
        known = {(own.source, own.target) for own, forbids in found if forbids}
        found += ((finding, True) for finding in self._unwritable(known))
        return sorted(found, key=lambda pair: pair[0].line)

    def _unwritable(self, known: Collection[tuple[str, str]]) -> Iterator[Finding]:
        for id, target in self.targets.items():
            sentences = [self.sentences[own.id] for own in self.split.by_unit[id]]
            units = [sentence.unit for sentence in sentences]
            yield from (_error(own.unit, _INCOMPLETE) for own in sentences if own.is_incomplete)
            is_known = any((unit.source, unit.target) in known for unit in units)
            if not is_known and not self.split.file.accepts(id, str(target)):
                yield _error(next((u for u in units if u.state in _OF_A_PERSON), units[0]), _MISFIT)


def _error(unit: Unit, message: str) -> Finding:
    return Finding(unit.file, unit.line, unit.source, unit.target, "merge", message, "error")


def _target(sentence: Sentence) -> str | Draft:
    text = sentence.unit.target
    if sentence.unit.state is State.REVIEWED:
        return text
    return replace(sentence.draft, text=text) if sentence.draft else Draft(text)


def _located(
    file: File, waiting: deque[Sentence], splitter: ParagraphSplitter
) -> Iterator[tuple[str, tuple[Paragraph, list[Sentence]]]]:
    """Yield by id each unit that the XLIFF has. One that needs no translation may be missing."""
    for number, unit in enumerate(file.units, 1):
        if unit.is_verbatim or not unit.source.strip():
            continue
        place = place_in_id(waiting[0]) if waiting else None
        if unit.state is not State.EMPTY and (place[0] != number if place else unit.target):
            continue
        if found := take_paragraph(unit.source, waiting, splitter):
            yield unit.id, found
        elif unit.state is State.EMPTY:
            raise Mismatch(visible(f"it lacks “{unit.source:.60}”, of {place_of(unit)}"))
    for sentence in waiting:
        if not sentence.is_locked and not is_structure(sentence):
            unit = sentence.unit
            raise Mismatch(visible(f"only it has “{unit.source:.60}”, on line {unit.line}"))
