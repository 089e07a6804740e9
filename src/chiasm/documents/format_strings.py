"""Keeping a draft of a format string usable with the arguments of its source."""

import re

_PRINTF = re.compile(
    r"%(?:%|(?P<place>\d+\$)?(?P<name>\([^()]*\))?[-+#0' ]*(?:\d+|\*)?(?:\.(?:\d+|\*))?"
    r"(?:(?:hh|ll|[hlLqjzt])?[diouxXeEfFgGaAcsSpr@]|<PRI\w+>))|%"
)
_BRACES = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}|[{}]")


def as_printf(draft: str, source: str) -> str | None:
    """Make `draft` take the printf arguments of `source`. Return None if it lacks a directive.

    A per cent sign that starts no directive of the source is doubled. Directives without a number
    or a name take their arguments in turn, so they are put back in the source's order.
    """
    wanted = {_unnumbered(found) for found in _PRINTF.finditer(source)} | {"%%"}
    draft = _PRINTF.sub(lambda m: m[0] if _unnumbered(m) in wanted else "%" + m[0], draft)
    ours, theirs = _directives(draft), _directives(source)
    if sorted(map(_unnumbered, ours)) != sorted(map(_unnumbered, theirs)):
        return None
    if all(found["place"] or found["name"] for found in ours):
        return draft
    in_turn = (found[0] for found in theirs)
    return _PRINTF.sub(lambda found: "%%" if found[0] == "%%" else next(in_turn), draft)


def as_brace_format(draft: str, source: str) -> str | None:
    """Double the braces that are no field of `source`. Return None if `draft` lacks a field."""
    literal = {"{{", "}}"}
    wanted = set(_BRACES.findall(source)) | literal
    draft = _BRACES.sub(
        lambda found: found[0] if found[0] in wanted else re.sub("[{}]", r"\g<0>\g<0>", found[0]),
        draft,
    )
    return draft if set(_BRACES.findall(draft)) | literal == wanted else None


def count_arguments(text: str) -> int:
    return len(_directives(text)) + len(_BRACES.findall(text))


def _directives(text: str) -> list[re.Match[str]]:
    return [found for found in _PRINTF.finditer(text) if found[0] != "%%"]


def _unnumbered(directive: re.Match[str]) -> str:
    return directive[0].replace(directive["place"] or "", "", 1)
