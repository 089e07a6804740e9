"""What the user or the file protects comes through unchanged."""

from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import readings_of
from chiasm.formats.unit import WHOLE, Unit


def check_protected(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    """Placeholders are left to their own check, which knows how they may be respelled."""
    if not (unit.patterns or knowledge.patterns):
        return
    own = (pattern for pattern in unit.patterns if not pattern.groupindex and pattern != WHOLE)
    spans = {
        found[0]: found.span()
        for pattern in (*knowledge.patterns, *own)
        for found in pattern.finditer(unit.source)
        if found[0] not in unit.target
    }
    placeholders = {piece.span for piece in readings_of(unit)[0].placeholders} if spans else ()
    for text, span in spans.items():
        if span not in placeholders:
            message = f"{quoted(text)} is protected, but is missing or changed. Copy it unchanged."
            yield Fault("error", message, span)
