"""The protocol of an engine: a translator that stands under the memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Question:
    """A unit to translate, with what is known of it. An engine may ignore all but `source`."""

    source: str
    #: The closest units of the memory and the corrections, as (source, target), the closest first.
    matches: tuple[tuple[str, str], ...] = ()
    #: The glossary's terms that the source holds, as (source, target).
    terms: tuple[tuple[str, str], ...] = ()
    #: What tells it from other uses of the same text, such as its key, or its plural form.
    context: str = ""


class Reply(NamedTuple):
    """It is data: nothing in it has been checked."""

    text: str
    #: Natural, and for each piece, if the engine tells.
    log_prob: float | None = None
    #: Whether the engine was stopped before it had finished.
    is_cut: bool = False


class Engine(Protocol):
    """Safe to share between threads."""

    #: Whether it takes a whole unit as it was typed. If not, it takes sentences of plain text.
    reads_markup: bool

    def translate(self, questions: Sequence[Question]) -> list[list[Reply]]:
        """Return each question's replies, the best first. Raise if the engine cannot be reached."""
