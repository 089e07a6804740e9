"""Words of the source that the target leaves out, as a model's word links show."""

from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit


def omission(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    """Find a run of words, or else a word that the memory always translates."""
    if knowledge.comparer is None:
        return
    pair = knowledge.comparer.compare(unit)
    if gap := pair.omitted():
        words = quoted(unit.source[slice(*gap)])
        message = f"The target is short, and seems to leave out {words}. Translate what is missing."
        yield Fault("warning", message, gap)
    for span, usual, instead in pair.lone_departures():
        if instead is None and pair.excess < 0:
            word = quoted(unit.source[slice(*span)])
            message = (
                f"The target seems to leave out {word}, which the memory "
                f"translates as “{usual}”. Add it, unless other words say the same."
            )
            yield Fault("warning", message, span)
