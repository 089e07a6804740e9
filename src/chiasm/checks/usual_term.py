"""A word that the memory nearly always translates in one way, and the target in another."""

from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit


def usual_term(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if knowledge.comparer is None:
        return
    for span, usual, instead in knowledge.comparer.compare(unit).lone_departures():
        if instead:
            word, other = quoted(unit.source[slice(*span)]), quoted(unit.target[slice(*instead)])
            message = (
                f"The memory translates {word} as “{usual}”, but the target "
                f"seems to have {other}. Use the usual term, unless the "
                "sense differs."
            )
            yield Fault("warning", message, span, instead)
