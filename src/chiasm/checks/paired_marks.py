"""Brackets, quotation marks and emphasis pair in a translation if they do in its source."""

import re
from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import readings_of
from chiasm.formats.unit import Unit
from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.span import Span

_OPENING, _CLOSING = "(（[［{【「『《", ")）]］}】」』》"
_KINDS = dict(zip(_OPENING + _CLOSING, 2 * "(([[{【「『《", strict=True))
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")
#: Languages differ in which of these opens, so they are only counted.
_SYMMETRIC = tuple(map(re.compile, ('["„“”«»]', r"\*\*", "`")))
_ANY = re.compile("|".join(pattern.pattern for pattern in (_BRACKET, *_SYMMETRIC)))


def check_paired_marks(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if not _ANY.search(unit.target):
        return
    source, target = (reading.prose for reading in readings_of(unit))
    if "`" not in unit.source:  # it opens a quotation in the style `this'
        target = target.replace("`", " ")
    if (span := _unpaired(target)) and not _unpaired(source):
        message = f"{quoted(target[slice(*span)])} has no partner. Add that, or remove the mark."
        yield Fault("warning", message, None, span)


def _unpaired(text: str) -> Span | None:
    marks = [(m.span(), _KINDS[m[0]], m[0] in _CLOSING) for m in _BRACKET.finditer(text)]
    pairs = nested_pairs(marks)
    if lone := {span for span, _, _ in marks}.difference(pairs, pairs.values()):
        return min(lone)
    for pattern in _SYMMETRIC:
        if len(found := list(pattern.finditer(text))) % 2:
            return found[-1].span()
    return None
