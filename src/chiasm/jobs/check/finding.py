"""A fault with its place in a file, as a user gets it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chiasm.checks.fault import Severity
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_in
from chiasm.formats.unit import Unit
from chiasm.text.display import counted, visible
from chiasm.text.span import Span

#: How many characters are shown on each side of the words at fault.
_CONTEXT = 60


@dataclass(frozen=True)
class Finding:
    """A fault with its place. It has the fields of `chiasm check --json`."""

    file: str
    #: From 1, or 0 where a file has no lines.
    line: int
    source: str
    target: str
    check: str
    message: str
    severity: Severity
    #: The characters at fault, as the bounds of a slice.
    source_span: Span | None = None
    target_span: Span | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        lines = (
            f"{place}: {self.severity}: {self.message} [{self.check}]",
            f"    source: {_excerpt(self.source, self.source_span)}",
            f"    target: {_excerpt(self.target, self.target_span)}",
        )
        return "\n".join(map(visible, lines))


def findings_in(units: Sequence[Unit], knowledge: Knowledge) -> Iterator[Finding]:
    """Check the translated units of one file."""
    for unit, faults in zip(units, faults_in(units, knowledge), strict=True):
        for fault in faults:
            yield Finding(
                unit.file,
                unit.line,
                unit.source,
                unit.target,
                fault.check,
                fault.message,
                fault.severity,
                fault.source_span,
                fault.target_span,
            )


def count_of(findings: Sequence[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    return f"{counted(errors, 'error')} and {counted(len(findings) - errors, 'warning')}"


def _excerpt(text: str, span: Span | None) -> str:
    start, end = span or (0, _CONTEXT)
    start, end = max(start - _CONTEXT, 0), min(end, start + 2 * _CONTEXT) + _CONTEXT
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
