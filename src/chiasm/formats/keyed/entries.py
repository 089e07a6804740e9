"""What the parsers of software strings return."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from chiasm.errors import ChiasmError

Span = tuple[int, int]
Key = tuple[str, ...]

MAX_DEPTH = 100


@dataclass(frozen=True, kw_only=True)
class Entry:
    #: The same in every language's file, so it has no plural category and no root locale.
    key: Key
    #: Without the file's escapes.
    text: str
    line: int
    #: CLDR's name of a plural form, such as `few`.
    category: str | None = None
    #: False if the file or its format says so. `values.py` judges by the text.
    is_translatable: bool = True

    @property
    def context(self) -> str:
        return ".".join(self.key)


class Member(NamedTuple):
    """The key and value of a plural form, as places in the file's text."""

    span: Span
    category: Span
    #: What goes between two members, beside white space.
    separator: str = ""


@dataclass(frozen=True, kw_only=True)
class PlacedEntry(Entry):
    #: Of the value as the file spells it, with any quotes.
    span: Span
    #: Where a plural form is, if it can be copied or removed.
    member: Member | None = None
    #: Whether it is in a YAML collection in brackets, where more characters are special.
    is_in_flow: bool = False
    #: One inside the span, as after the `|` of a YAML scalar.
    comment: str = ""


@dataclass(frozen=True)
class StringsFile:
    text: str
    entries: list[PlacedEntry]
    #: Where the file names its own language.
    locale: PlacedEntry | None = None


def line_finder(text: str) -> Callable[[int], int]:
    """Return a function from a place in `text` to the number of its line."""
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    return lambda place: bisect_right(starts, place)


def too_deep(name: str, line: int) -> ChiasmError:
    return ChiasmError(
        f"{name}, line {line}: values are nested more than {MAX_DEPTH} deep. "
        "Look for a bracket that is not closed."
    )
