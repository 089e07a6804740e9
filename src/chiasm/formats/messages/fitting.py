"""From a program's message to the text that is translated, and back to one that it can use."""

import re
from collections.abc import Sequence

from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.segments import split_outer_space

#: What XML cannot hold, or does not give back as it was written.
NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")


def readable(message: str, syntaxes: Sequence[FormatSyntax]) -> str:
    """Return a message without the escapes that its syntaxes call for."""
    for syntax in syntaxes:
        message = syntax.read(message)
    return message


def patterns_of(source: str, syntaxes: Sequence[FormatSyntax]) -> tuple[re.Pattern[str], ...]:
    return tuple(syntax.pattern(source) for syntax in syntaxes)


def fitted(target: str, source: str, syntaxes: Sequence[FormatSyntax]) -> str | None:
    """Give a target its source's outer white space and arguments. Return None if it lacks some."""
    before, core, after = split_outer_space(readable(source, syntaxes))
    if target.strip() == core:
        return source
    text: str | None = before + target.strip() + after
    for syntax in syntaxes:
        text = text and syntax.fit(text, source)
    return text
