"""A draft: a translation that awaits review, how far to trust it, and where it came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Origin = Literal["decoder", "engine", "memory", "learned"]
#: The origins of a text that no person wrote.
MACHINES: frozenset[Origin] = frozenset(["decoder", "engine"])

#: Starts the note that a file gets beside a draft.
NOTE_START = "chiasm: "
_ORIGIN_NAMES: dict[Origin, str] = {
    "memory": "the memory",
    "learned": "a correction",
    "decoder": "the decoder",
    "engine": "the engine",
}

_WITH_OMISSION = 0.69


@dataclass(frozen=True)
class Draft:
    text: str
    confidence: float = 1.0
    #: Those of all its sentences. It has none if there was nothing to translate.
    origins: frozenset[Origin] = frozenset()
    #: Why it may not be written: the messages of the checks that it failed.
    errors: tuple[str, ...] = ()
    #: An ordinary word of the source was left untranslated, or dropped.
    has_omission: bool = False
    #: The grammar's own draft, for a file that does not accept an engine's.
    fallback: "Draft | None" = None

    def __str__(self) -> str:
        return self.text

    @property
    def note(self) -> str:
        """What to tell the translator, as in `confidence 0.62, from the decoder`."""
        names = [name for origin, name in _ORIGIN_NAMES.items() if origin in self.origins]
        return f"confidence {self.confidence:.2f}, from {' and '.join(names) or 'the source'}"


def origins_in(note: str) -> frozenset[Origin]:
    return frozenset(origin for origin, name in _ORIGIN_NAMES.items() if name in note)


def combined(pieces: Iterable[Draft], text: str = "") -> Draft:
    """Return the draft of a text that was put together from these pieces."""
    own = [piece for piece in pieces if piece.origins]
    confidence = mean_confidence((piece.text, piece.confidence) for piece in own)
    origins = frozenset(origin for piece in own for origin in piece.origins)
    errors = tuple(error for piece in own for error in piece.errors)
    has_omission = any(piece.has_omission for piece in own)
    return Draft(text, capped(confidence, has_omission), origins, errors, has_omission)


def capped(confidence: float, has_omission: bool) -> float:
    return min(confidence, _WITH_OMISSION) if has_omission else confidence


def mean_confidence(pieces: Iterable[tuple[str, float]]) -> float:
    """Return the mean of the confidences of some translations, weighted by their lengths."""
    weighted = [(len(text) or 1, confidence) for text, confidence in pieces]
    total = sum(length for length, _ in weighted)
    # Rounded, so that the mean of equal values is that value.
    return round(sum(length * c for length, c in weighted) / total, 12) if total else 1.0
