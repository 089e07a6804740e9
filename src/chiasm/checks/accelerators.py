"""A label keeps its one accelerator, and shares its letter with no other label of its menu."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import blanked, readings_of
from chiasm.formats.unit import Unit
from chiasm.text.form.accelerators import MARKS, Accelerator, take_accelerator, usual_marks
from chiasm.text.markup.placeholders import MarkupKind
from chiasm.text.span import Span

#: In labels. A longer list with no order or context is not one menu.
_LONGEST_MENU = 20
_SORTED_SHARE = 0.9


class _Label(NamedTuple):
    place: int
    source_letter: str
    target_letter: str
    span: Span


def check_accelerator(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if (accelerator := _of_source(unit, knowledge)) is None:
        return
    spans, mark = _in_target(unit, accelerator.mark), accelerator.mark
    if not spans:
        message = (
            f"The accelerator {quoted(''.join(accelerator))} is lost. Put {mark} before a letter."
        )
        yield Fault("warning", message)
    elif len(spans) > 1:
        found = " and ".join(quoted(unit.target[start:end]) for start, end in spans[:2])
        yield Fault("warning", f"Both {found} are accelerators. Keep one.", None, spans[1])


def check_clashes(units: Sequence[Unit], knowledge: Knowledge) -> Iterator[tuple[int, Fault]]:
    for menu in _menus(units, knowledge):
        first: dict[str, _Label] = {}
        for label in menu:
            own, other = (
                units[label.place],
                units[first.setdefault(label.target_letter, label).place],
            )
            if other.target != own.target:
                message = (
                    f"{quoted(own.target)} has the same accelerator as {quoted(other.target)}. "
                    "If they share a menu or dialog, mark another letter."
                )
                yield label.place, Fault("warning", message, None, label.span)


def _of_source(unit: Unit, knowledge: Knowledge) -> Accelerator | None:
    marks = knowledge.accelerator_marks
    if not any(mark in unit.source for mark in (MARKS if marks is None else marks)):
        return None
    marks = usual_marks([unit.source]) if marks is None else marks
    _, found = take_accelerator(unit.source, marks, str.islower)
    return found if found and found.mark in marks else None


def _in_target(unit: Unit, mark: str) -> list[Span]:
    """A word with an underscore looks like a name, but is one only if the source has it too."""
    target = readings_of(unit)[1]
    held = [
        piece.span
        for piece in (*target.placeholders, *target.markup)
        if piece.kind is not MarkupKind.NAME
        or (piece.text in unit.source and unit.source.count(mark) > piece.text.count(mark))
    ]
    marked = re.finditer(rf"{mark}{mark}|&\w+;|{mark}([^\W_])", blanked(unit.target, held))
    return [found.span() for found in marked if found[1]]


def _menus(units: Sequence[Unit], knowledge: Knowledge) -> Iterator[list[_Label]]:
    """Yield the labels that are likely shown together.

    No file says which those are. They share a context or a parent key, or else are neighbours,
    and the source gives each its own letter.
    """
    groups = defaultdict(list)
    for place, unit in enumerate(units):
        if (own := _of_source(unit, knowledge)) and len(spans := _in_target(unit, own.mark)) == 1:
            letter = unit.target[spans[0][1] - 1]
            label = _Label(place, own.letter.lower(), letter.lower(), spans[0])
            groups[unit.context.rpartition(".")[0] or unit.context].append(label)
    has_order = bool(groups) and not _is_sorted(units)
    for context, labels in groups.items():
        if context and len({label.source_letter for label in labels}) == len(labels):
            yield labels
        elif has_order:
            yield from _rows(labels)


def _is_sorted(units: Sequence[Unit]) -> bool:
    """In a file that is sorted by its sources, neighbours have nothing to do with each other."""
    keys = [(unit.context, unit.source) for unit in units]
    rising = max(
        sum(one <= other for one, other in pairwise(keys)),
        sum(one[1] <= other[1] for one, other in pairwise(keys)),
    )
    return len(units) > _LONGEST_MENU and rising > _SORTED_SHARE * len(units)


def _rows(labels: Sequence[_Label]) -> Iterator[list[_Label]]:
    """Yield each unbroken row of labels, unless the source repeats a letter in it."""
    cuts = [n for n, (a, b) in enumerate(pairwise(labels), 1) if b.place > a.place + 1]
    for start, end in pairwise([0, *cuts, len(labels)]):
        if len({label.source_letter for label in labels[start:end]}) == end - start:
            yield list(labels[start:end])
