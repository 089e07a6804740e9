"""Qt's file filters, such as `Images (*.png);;All files (*)`, which it splits at `;;`."""

import re
from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit

_WILDCARDS = re.compile(r"\( ?(?:\*[\w.*]* ?)+\)(?=\s*(?:;;|\Z))")


def check_file_filters(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if "*" not in unit.source or not (ours := list(_WILDCARDS.finditer(unit.source))):
        return
    if (count := unit.source.count(";;")) != unit.target.count(";;"):
        start = unit.source.find(";;")
        message = "The file filters do not stay apart. Put “;;” between them, as the source does."
        yield Fault("error", message, (start, start + 2) if count else None)
        return
    kept = {frozenset(found.strip("()").split()) for found in _WILDCARDS.findall(unit.target)}
    for found in ours if count or "*." in unit.source else ():
        if frozenset(found[0].strip("()").split()) not in kept:
            message = f"A file filter must end with {quoted(found[0])}. Copy that unchanged."
            yield Fault("error" if count else "warning", message, found.span())
