"""A fault of a translation, and where it is."""

from dataclasses import dataclass
from typing import Literal

from chiasm.text.span import Span

#: An error breaks a program or changes a fact. A warning needs a reader.
Severity = Literal["error", "warning"]

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Fault:
    """What one check found in a translation. Its `severity` is `error` or `warning`."""

    severity: Severity
    #: Whole sentences, which quote the words at fault and give the remedy.
    message: str
    #: The characters at fault. A draft is mended by copying the source's span unchanged.
    source_span: Span | None = None
    target_span: Span | None = None
    #: The name of the check that found it.
    check: str = ""
    #: The target has one of the source's placeholders or tags more often than the source does.
    is_repeat: bool = False

    @property
    def is_error(self) -> bool:
        return self.severity == "error"


def repeated(text: str, count: int, allowed: int, span: Span) -> Fault:
    message = f"The translation has {text} {count} times, and the source {allowed}. Remove one."
    return Fault("error", message, None, span, is_repeat=True)


def quoted(text: str) -> str:
    """Quote the words at fault, or their start if they are many."""
    words = " ".join(text.split())
    return f"“{words[:_LONGEST_QUOTE]}{'…' * (len(words) > _LONGEST_QUOTE)}”"
