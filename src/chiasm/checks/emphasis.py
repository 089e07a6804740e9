"""Markdown's emphasis, and a link, must still hold words."""

import re
from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit
from chiasm.text.markup.emphasis import emphasis_pairs


def check_emphasis(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    """Find `****` or `[](url)`, which a reader sees as it is, or not at all."""
    source, target = unit.source, unit.target
    pairs = emphasis_pairs(source)
    if not pairs or len(emphasis_pairs(target)) >= len(pairs):
        return
    by_marks = {source[slice(*a)] + source[slice(*b)]: (a[0], b[1]) for a, b in pairs}
    for marks, (start, end) in by_marks.items():
        first = re.escape(marks[0])
        empty = re.compile(rf"(?<!{first}){re.escape(marks)}(?!{first})")
        if len(found := list(empty.finditer(target))) > len(empty.findall(source)):
            words = quoted(source[start:end])
            message = f"{quoted(marks)} holds no words. Put it around those for {words}."
            yield Fault("error", message, (start, end), found[0].span())
