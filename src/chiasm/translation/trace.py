"""What a translation tells of itself, for the code that `Translation` is built on."""

from typing import Protocol

from chiasm.translation.fuzzy.match import Match
from chiasm.translation.step import Step


class Trace(Protocol):
    """How a translation came about. Each property is worked out when it is first asked for."""

    @property
    def source_text(self) -> str: ...
    @property
    def source_words(self) -> list[str]: ...
    @property
    def target_words(self) -> list[str]: ...
    @property
    def unknown_words(self) -> list[str]: ...
    @property
    def left_out_count(self) -> int: ...
    @property
    def features(self) -> dict[str, float]: ...
    @property
    def derivation(self) -> tuple[Step, ...]: ...
    @property
    def alignment(self) -> list[tuple[int, int]]: ...
    @property
    def confidence(self) -> float: ...
    @property
    def has_omission(self) -> bool: ...
    @property
    def match(self) -> Match | None: ...


class TracedText(Trace, Protocol):
    """A trace with the text that came of it."""

    text: str


class ScoredText(TracedText, Protocol):
    """All that a `Translation` shows."""

    score: float
