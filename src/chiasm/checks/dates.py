"""Patterns of dates and times. A translator may reorder and change them, but they must work."""

import re
from collections.abc import Iterator, Mapping

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit

_DIRECTIVE = re.compile(r"%(?:[-_0^#:]{0,3}\d?[EO]?([A-Za-z%+]))?")
_STRFTIME_LETTERS = frozenset("aAbBcCdDeFfgGhHIjklLmMnNpPqrRsStTuUvVwWxXyYzZ%+")
#: What printf has no use for.
_SURELY_STRFTIME = re.compile(
    r"%[-_0^]?[EO]?[aAbBHkMRTyY](?![A-Za-z]{2})|%-?[de][/.-]%-?m|%-?m[/.-]%-?[de]|\A%[cxXpr]\Z"
)
_PRINTF_ONLY = re.compile(r"%[-\d$.*]*(?:s|l+[dux])|%[({]")
#: The letters that show each field.
_STRFTIME_FIELDS = {
    "year": "yYgGCcxDFv+", "month": "bBhmcxDFv+", "day": "dejcxDFv+", "weekday": "aAuwc+",
    "hour": "HIklcXrRT+", "minutes": "McXrRT+", "seconds": "ScXrT+",
}  # fmt: skip
_JAVA_FIELDS = {
    "year": "yYu", "month": "ML", "day": "dD", "weekday": "Ece",
    "hour": "HhKk", "minutes": "m", "seconds": "s",
}  # fmt: skip
#: Those of `SimpleDateFormat`, and those that Android's adds.
_JAVA_LETTERS = frozenset("GyYMLwWDdFEuaHkKhmsSzZXcebBQvV")
_QUOTATION = re.compile(r"'[^']*'")
#: `YYYY-MM-DD` and `dd/mm/yyyy` are hints for people, which get other letters in other languages.
_SURELY_JAVA = re.compile(r"[Hh][:.]mm|mm:ss|MMM|EEE|LLL|M[-/. ]+[dy]|[dy][-/. ]+M")
_JAVA_PATTERN = re.compile(r"(?:(?:([GyMLdEaHkKhmsSzZXc])\1*(?!\1))|[^\w'&]|_)+")


def is_strftime(text: str) -> bool:
    return "%" in text and bool(_SURELY_STRFTIME.search(text)) and not _PRINTF_ONLY.search(text)


def is_java_pattern(text: str) -> bool:
    if not _SURELY_JAVA.search(text):
        return False
    return _JAVA_PATTERN.fullmatch(_QUOTATION.sub(" ", text)) is not None


def check_dates(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if is_strftime(unit.source):
        yield from _strftime_faults(unit.source, unit.target)
    elif is_java_pattern(unit.source):
        yield from _java_faults(unit.source, unit.target)


def _strftime_faults(source: str, target: str) -> Iterator[Fault]:
    ours, theirs = set(_DIRECTIVE.findall(source)), set(_DIRECTIVE.findall(target))
    for found in _DIRECTIVE.finditer(target):
        if (found[1] or "") not in _STRFTIME_LETTERS | ours:
            shown = quoted(found[0] if found[1] else target[found.start() : found.end() + 2])
            message = f"{shown} is no field of a date. Mend it, or write %% for a plain %."
            yield Fault("error", message, None, found.span())
            return
    yield from _lost_fields(source, ours, theirs, _STRFTIME_FIELDS)


def _java_faults(source: str, target: str) -> Iterator[Fault]:
    whole = 0, len(source)
    bare = _QUOTATION.sub(lambda found: " " * len(found[0]), target)
    for word in re.finditer("[A-Za-z]+|'", bare):
        if not _JAVA_LETTERS.issuperset(word[0]):
            message = (
                f"Java refuses {quoted(word[0])} in a date pattern. Keep the pattern's letters, "
                "and put words between two straight apostrophes."
            )
            yield Fault("error", message, whole, word.span())
            return
    if any(map(_JAVA_LETTERS.__contains__, bare)) or target.isascii():  # or else it is a hint
        yield from _lost_fields(source, set(_QUOTATION.sub("", source)), set(bare), _JAVA_FIELDS)


def _lost_fields(
    source: str, ours: set[str], theirs: set[str], fields: Mapping[str, str]
) -> Iterator[Fault]:
    shown = [name for name, letters in fields.items() if not ours.isdisjoint(letters)]
    if lost := [name for name in shown if theirs.isdisjoint(fields[name])]:
        message = f"The pattern {quoted(source)} has lost its {' and '.join(lost)}. Put that back."
        yield Fault("error" if lost == shown else "warning", message, (0, len(source)))
