"""The one table of checks. A new check is one file and one row."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from chiasm.checks.accelerators import check_accelerator, check_clashes
from chiasm.checks.addition import addition
from chiasm.checks.amounts import check_amounts
from chiasm.checks.apostrophes import check_apostrophes
from chiasm.checks.consistency import check_consistency
from chiasm.checks.dates import check_dates
from chiasm.checks.emphasis import check_emphasis
from chiasm.checks.fault import Fault
from chiasm.checks.file_filters import check_file_filters
from chiasm.checks.glossary import check_glossary
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.names import check_names
from chiasm.checks.newlines import check_newlines
from chiasm.checks.omission import omission
from chiasm.checks.paired_marks import check_paired_marks
from chiasm.checks.placeholders import check_placeholders
from chiasm.checks.plurals import check_plurals
from chiasm.checks.protected import check_protected
from chiasm.checks.repeats import check_repeats
from chiasm.checks.shifted import shifted
from chiasm.checks.tags import check_tags
from chiasm.checks.unrelated import unrelated
from chiasm.checks.untranslated import check_untranslated
from chiasm.checks.usual_term import usual_term
from chiasm.formats.unit import Unit
from chiasm.text.form.accelerators import usual_marks

UnitCheck = Callable[[Unit, Knowledge], Iterable[Fault]]
#: It compares the units of one file, and yields each fault with the place of its unit.
FileCheck = Callable[[Sequence[Unit], Knowledge], Iterable[tuple[int, Fault]]]

UNIT_CHECKS: dict[str, UnitCheck] = {
    "placeholders": check_placeholders,
    "newlines": check_newlines,
    "tags": check_tags,
    "emphasis": check_emphasis,
    "plurals": check_plurals,
    "apostrophes": check_apostrophes,
    "dates": check_dates,
    "file-filters": check_file_filters,
    "amounts": check_amounts,
    "names": check_names,
    "protected": check_protected,
    "repeats": check_repeats,
    "glossary": check_glossary,
    "untranslated": check_untranslated,
    "paired-marks": check_paired_marks,
    "accelerators": check_accelerator,
    "omission": omission,
    "addition": addition,
    "unrelated": unrelated,
    "usual-term": usual_term,
}
FILE_CHECKS: dict[str, FileCheck] = {
    "consistency": check_consistency,
    "accelerator-clashes": check_clashes,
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
    if knowledge.accelerator_marks is None:
        marks = usual_marks([unit.source for unit in units])
        knowledge = replace(knowledge, accelerator_marks=marks)
    found = [faults_of(unit, knowledge) for unit in units]
    for name, check in FILE_CHECKS.items():
        for place, fault in check(units, knowledge):
            found[place].append(replace(fault, check=name))
    return found
