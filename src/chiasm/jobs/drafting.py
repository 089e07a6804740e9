"""Drafting units, whatever their file: which ones need it, and which drafts may be written."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft, combined
from chiasm.formats.file import File, place_of
from chiasm.formats.table import read
from chiasm.formats.unit import State, Unit
from chiasm.text.display import visible
from chiasm.translation.paragraphs import Paragraph, ParagraphSplitter

DraftAll = Callable[[Sequence[Unit]], Sequence[Draft]]
TranslateAll = Callable[[Sequence[str]], Sequence[str]]


@dataclass(frozen=True)
class SentenceDrafter:
    """Drafts units by splitting them into sentences, each of which has its unit's context."""

    #: Gets each distinct sentence once, and all in one batch.
    draft_sentences: DraftAll
    splitter: ParagraphSplitter
    #: Whether there is a translation of the whole unit, which is then not split.
    is_known: Callable[[Unit], bool] = lambda unit: False
    #: An engine reads whole units, so `draft_sentences` gets those, and splits them as it needs.
    keeps_whole: bool = False

    def __call__(self, units: Sequence[Unit]) -> list[Draft]:
        if self.keeps_whole:
            return self.each_of(units)
        asked = [_placeless(unit, unit.source) for unit in units]
        paragraphs = {unit: self.split(unit) for unit in dict.fromkeys(asked)}
        sentences = {
            unit: [_placeless(unit, sentence) for sentence in paragraph.sentences]
            for unit, paragraph in paragraphs.items()
        }
        found = iter(self.each_of([one for own in sentences.values() for one in own]))
        drafts = {}
        for unit, paragraph in paragraphs.items():
            pieces = [next(found) for _ in sentences[unit]]
            drafts[unit] = combined(pieces, paragraph.joined([piece.text for piece in pieces]))
        return [drafts[unit] for unit in asked]

    def each_of(self, sentences: Sequence[Unit]) -> list[Draft]:
        """Draft units that are split already."""
        asked = [_placeless(sentence, sentence.source) for sentence in sentences]
        distinct = list(dict.fromkeys(asked))
        found = dict(zip(distinct, self.draft_sentences(distinct) if distinct else (), strict=True))
        return [found[sentence] for sentence in asked]

    def split(self, unit: Unit) -> Paragraph:
        return self.splitter.split_unit(unit, self.is_known)


def _placeless(unit: Unit, source: str) -> Unit:
    """Return a unit with only what bears on its draft, so that repeats are equal."""
    return Unit(source, "", unit.context, unit.plural_form, unit.patterns)


def translate_paragraphs(
    texts: Sequence[str], splitter: ParagraphSplitter, translate: TranslateAll
) -> list[str]:
    """Translate texts that belong to no file, with `translate` for all their sentences at once."""

    def draft(sentences: Sequence[Unit]) -> list[Draft]:
        return list(map(Draft, translate([sentence.source for sentence in sentences])))

    drafter = SentenceDrafter(draft, splitter, lambda unit: splitter.is_known(unit.source))
    return [draft.text for draft in drafter(list(map(Unit, texts)))]


def translate_fragments(
    pages: Sequence[str], splitter: ParagraphSplitter, translate: TranslateAll
) -> list[str]:
    """Do as `translate_paragraphs`, for HTML. The charset that a page declares no longer counts."""
    marked = ("\ufeff" + page.removeprefix("\ufeff") for page in pages)
    files = [read(page.encode(), "The text", format_name="html") for page in marked]
    sources = [unit.source for file in files for unit in file.units]
    drafts = dict(zip(sources, translate_paragraphs(sources, splitter, translate), strict=True))

    def drafted(units: Sequence[Unit]) -> list[Draft]:
        return [Draft(drafts[unit.source]) for unit in units]

    written = (file.write(usable_drafts(file, file.units, drafted, Threshold())) for file in files)
    return [content.decode("utf-8-sig") for content in written]


class Threshold:
    """The user's `--min-confidence`. It counts the drafts that it turns away."""

    def __init__(self, minimum: float = 0.0) -> None:
        if not 0 <= minimum <= 1:
            raise ChiasmError(
                f"--min-confidence is {minimum!r:.40}. Choose a number from 0 to 1, such as 0.6."
            )
        self.minimum = minimum
        self.refused = 0

    def admits(self, confidence: float) -> bool:
        self.refused += confidence < self.minimum
        return confidence >= self.minimum

    def __str__(self) -> str:
        return f"Left untranslated, with a confidence under {self.minimum:g}: {self.refused:,}."


def awaiting_drafts(units: Iterable[Unit], redraft: bool = False) -> list[Unit]:
    """Return the units that hold no person's work, and with `redraft` all that await review."""
    states = {State.EMPTY, State.OUR_DRAFT} | (
        {State.UNREVIEWED, State.STALE} if redraft else set()
    )
    return [unit for unit in units if unit.state in states]


def usable_drafts(
    file: File, units: Sequence[Unit], draft_all: DraftAll, threshold: Threshold
) -> dict[str, Draft]:
    """Draft some of a file's units, and return by id the drafts that may be written."""
    groups: dict[str, dict[Unit, Draft]] = defaultdict(dict)
    drafts = iter(draft_all([unit for unit in units if not unit.is_verbatim]))
    for unit in units:
        draft = Draft(unit.source) if unit.is_verbatim else next(drafts)
        if draft.fallback and not file.accepts(unit.id, draft.text):
            draft = draft.fallback
        groups[unit.message_id][unit] = draft
    return {
        unit.id: draft
        for group in groups.values()
        if (not threshold.minimum or threshold.admits(combined(group.values()).confidence))
        and all(_fits(file, unit, draft) for unit, draft in group.items())
        for unit, draft in group.items()
    }


def _fits(file: File, unit: Unit, draft: Draft) -> bool:
    if not draft.text.strip() and unit.source.strip():
        return False
    if not draft.errors and file.accepts(unit.id, draft.text):
        return True
    cause = draft.errors[0] if draft.errors else "The draft has other placeholders or markup."
    warn_of_undone(place_of(unit), unit.source, cause)
    return False


def warn_of_undone(place: str, source: str, cause: str) -> None:
    message = f"{place}: left as it is, for want of a sound draft of “{source.strip():.80}”."
    logging.getLogger("chiasm").warning(visible(f"{message} {cause}"))
