"""The one table of checks. A new check is one file and one row."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from chiasm.checks.addition import addition
from chiasm.checks.fault import Fault
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.omission import omission
from chiasm.checks.shifted import shifted
from chiasm.checks.unrelated import unrelated
from chiasm.checks.usual_term import usual_term
from chiasm.formats.unit import Unit

UnitCheck = Callable[[Unit, Knowledge], Iterable[Fault]]
#: It compares the units of one file, and yields each fault with the place of its unit.
FileCheck = Callable[[Sequence[Unit], Knowledge], Iterable[tuple[int, Fault]]]

UNIT_CHECKS: dict[str, UnitCheck] = {
    "omission": omission,
    "addition": addition,
    "unrelated": unrelated,
    "usual-term": usual_term,
}
FILE_CHECKS: dict[str, FileCheck] = {
    "shifted": shifted,
}


def faults_of(unit: Unit, knowledge: Knowledge) -> list[Fault]:
    """Check one unit's target against its source."""
    return [
        replace(fault, check=name)
        for name, check in UNIT_CHECKS.items()
        for fault in check(unit, knowledge)
    ]


def faults_in(units: Sequence[Unit], knowledge: Knowledge) -> list[list[Fault]]:
    """Return the faults of each of a file's units, with those that only a comparison shows."""
    found = [faults_of(unit, knowledge) for unit in units]
    for name, check in FILE_CHECKS.items():
        for place, fault in check(units, knowledge):
            found[place].append(replace(fault, check=name))
    return found
