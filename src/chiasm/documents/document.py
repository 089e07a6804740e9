"""What a format's rewriter is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from chiasm.documents.draft import DraftAll, DraftOne, Threshold, unchanged
from chiasm.errors import ChiasmError
from chiasm.formats.segments import Result, in_two_passes
from chiasm.formats.unit import Unit
from chiasm.text.decoding import decoded


@dataclass(frozen=True)
class Document:
    """A whole file, and the means to translate its text."""

    content: bytes
    #: For messages.
    name: str
    #: Takes units or paragraphs, spelled as `segments.py` describes.
    draft_all: DraftAll
    #: The user's `--encoding`, for a file that does not declare its own.
    encoding: str = "utf-8"
    target_language: str | None = None
    #: A format asks it once of each unit's draft, and leaves the unit as it is if refused.
    threshold: Threshold = field(default_factory=Threshold)
    #: Whether translations that nobody has reviewed are replaced.
    redraft: bool = False
    source_language: str | None = None

    def in_one_batch(self, rewrite: Callable[[DraftOne], Result]) -> Result:
        """Run `rewrite` once to learn its queries, and again with their drafts.

        On the first run each draft is its source, with full confidence.
        """
        return in_two_passes(rewrite, self.draft_all, unchanged)

    def translate(self, paragraphs: Sequence[str]) -> list[str]:
        """Translate text that has no context. A paragraph under the threshold stays as it is."""
        drafts = self.draft_all(list(map(Unit, paragraphs)))
        return [
            draft.text if self.threshold.admits(draft.confidence) else source
            for source, draft in zip(paragraphs, drafts, strict=True)
        ]

    def encoded(self, text: str) -> bytes:
        """Encode a rewritten `text()` as the file was."""
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise ChiasmError(
                f"{self.name}: its encoding, {self.encoding}, cannot hold the translation's "
                f"{error.object[error.start]!r}. Save the file as UTF-8."
            ) from None

    def text(self) -> str:
        """Decode the content, leaving its line ends and any byte order mark as they are."""
        return decoded(self.content, self.name, self.encoding)


class UnitCounts(NamedTuple):
    filled: int
    left_alone: int


@dataclass(frozen=True)
class Rewritten:
    """The translated file. One that holds both sources and targets also reports on its units."""

    content: bytes
    #: Reads a file of this format, and returns its structure: all that translating leaves as it
    #: is. The result is written only if its outline equals that of the input.
    outline: Callable[[Document], object] = field(default=lambda document: None, kw_only=True)
    #: That of `content`, if it is not the input's and the file does not declare it.
    encoding: str | None = field(default=None, kw_only=True)
    units: UnitCounts | None = None
    #: Each source and target language that the file names.
    languages: Sequence[tuple[str | None, str | None]] = ()


Rewriter = Callable[[Document], Rewritten]
