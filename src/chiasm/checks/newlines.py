"""A translation starts and ends with a line break if its source does, and only then."""

import re
from collections.abc import Iterator

from chiasm.checks.fault import Fault, Severity
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit

_CATALOGUE = re.compile(r"\.pot?(?:\.\w+)?$", re.IGNORECASE)


def check_newlines(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    """msgfmt refuses a catalogue that breaks this rule. Other programs only look untidy."""
    if "\n" not in unit.source and "\n" not in unit.target:
        return
    for verb, has in (("start", str.startswith), ("end", str.endswith)):
        if (is_wanted := has(unit.source, "\n")) != has(unit.target, "\n"):
            severity: Severity = "error" if _CATALOGUE.search(unit.file) else "warning"
            side, remedy = ("source", "Add one") if is_wanted else ("translation", "Remove it")
            yield Fault(severity, f"Only the {side} {verb}s with a line break. {remedy}.")
