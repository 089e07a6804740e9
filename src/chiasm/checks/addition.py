"""Words of the target that nothing in the source accounts for, as a model's word links show."""

from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit


def addition(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if knowledge.comparer and (gap := knowledge.comparer.compare(unit).added()):
        message = (
            f"The target is long, and seems to add {quoted(unit.target[slice(*gap)])}. Remove what "
            "the source does not say."
        )
        yield Fault("warning", message, target_span=gap)
