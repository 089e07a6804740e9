"""A target that belongs to a unit nearby, as when a column of a sheet has slipped by a row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chiasm.checks.comparison import Comparer
from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit

_STEPS = (-1, 1, -2, 2)
#: The evidence by which a target must fit the other source better than its own.
_LEAST_GAIN = 4.0
#: Of every word of a pair, the mean evidence that the other source must reach.
_LEAST_MEAN = 0.8


def shifted(units: Sequence[Unit], knowledge: Knowledge) -> Iterator[tuple[int, Fault]]:
    """Name the source that a target belongs to. This also works on units of a word or two."""
    if knowledge.comparer is None:
        return
    for place, unit in enumerate(units):
        near = [units[place + step] for step in _STEPS if 0 <= place + step < len(units)]
        if owner := _owner(unit, near, knowledge.comparer):
            line = f" in line {owner.line}" if owner.line else ""
            message = (
                f"The target seems to translate {quoted(owner.source)}"
                f"{line}. Move it there, and see whether the targets around it have slipped too."
            )
            yield place, Fault("warning", message, target_span=(0, len(unit.target)))


def _owner(unit: Unit, near: Sequence[Unit], comparer: Comparer) -> Unit | None:
    """Return the neighbour that this target fits, and fits no worse than its own target does."""
    own = comparer.compare(unit).fit
    if own >= 0:
        return None
    for other in near:
        moved = comparer.compare(replace(other, target=unit.target))
        least = max(own + _LEAST_GAIN, _LEAST_MEAN * (len(moved.source) + len(moved.target)) / 2)
        if moved.fit >= least and moved.fit >= comparer.compare(other).fit:
            return other
    return None
