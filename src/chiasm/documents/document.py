"""What a format's rewriter is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chiasm.documents.segments import Translate
from chiasm.text.decoding import decoded


@dataclass(frozen=True)
class Document:
    """A whole file, and the means to translate its text."""

    content: bytes
    #: For messages.
    name: str
    #: Takes paragraphs, spelled as `segments.py` describes. Call it through `in_one_batch`.
    translate: Translate
    #: The user's `--encoding`, for a file that does not declare its own.
    encoding: str = "utf-8"
    target_language: str | None = None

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
    units: UnitCounts | None = None
    #: Each source and target language that the file names.
    languages: Sequence[tuple[str | None, str | None]] = ()


Rewriter = Callable[[Document], Rewritten]
