"""What a format gets back for a query: a text, how far to trust it, and where it came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from chiasm.errors import ChiasmError
from chiasm.formats.draft import NOTE_START as NOTE_START
from chiasm.formats.draft import Draft as Draft
from chiasm.formats.draft import combined as combined
from chiasm.formats.segments import in_two_passes
from chiasm.translation.paragraphs import ParagraphTranslator
from chiasm.translation.query import Query

DraftAll = Callable[[Sequence[Query]], Sequence[Draft]]
DraftOne = Callable[[Query], Draft]


def unchanged(query: Query) -> Draft:
    return Draft(query.text)


@dataclass(frozen=True)
class UnitDrafter:
    """Drafts units by splitting them into sentences, each of which has its unit's context."""

    draft_sentences: DraftAll
    #: Splits and joins. Its own means of translating are not used.
    paragraphs: ParagraphTranslator
    #: Whether there is a translation of the whole unit, which is then not split.
    is_known: Callable[[Query], bool] = lambda query: False

    def __call__(self, queries: Sequence[Query]) -> list[Draft]:
        return in_two_passes(
            lambda one: [self._unit(query, one) for query in queries],
            self.draft_sentences,
            unchanged,
        )

    def _unit(self, query: Query, draft: DraftOne) -> Draft:
        pieces = []

        def translate(sentence: str) -> str:
            pieces.append(draft(replace(query, text=sentence)))
            return pieces[-1].text

        paragraphs = replace(
            self.paragraphs,
            patterns=(*self.paragraphs.patterns, *query.patterns),
            is_known=lambda text: self.is_known(replace(query, text=text)),
        )
        text = paragraphs.paragraph(translate, query.text)
        return combined(pieces, text)


class Threshold:
    """The user's `--min-confidence`. It counts the drafts that it turns away."""

    def __init__(self, minimum: float = 0.0) -> None:
        if (
            isinstance(minimum, bool)
            or not isinstance(minimum, int | float)
            or not 0 <= minimum <= 1
        ):
            raise ChiasmError(
                f"--min-confidence is {minimum!r:.40}. Choose a number from 0 to 1, such as 0.6."
            )
        self.minimum: float = minimum
        self.refused: int = 0

    def admits(self, confidence: float) -> bool:
        self.refused += confidence < self.minimum
        return confidence >= self.minimum

    def __str__(self) -> str:
        return f"Left untranslated, with a confidence under {self.minimum:g}: {self.refused:,}."
