"""One reading of a text, which all checks share: its placeholders, its other markup, its prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from chiasm.checks.branches import flattened
from chiasm.formats.unit import Unit
from chiasm.text.markup.placeholders import MarkupKind, find_markup
from chiasm.text.span import Span

_MAY_HOLD_VARIABLE = re.compile("[%{$]")
#: What keeps `find_markup` from looking into a tag, code or address.
_WRAPPING = re.compile(r"[<>`]|://|www\.|%(?=[0-9A-F]{2})(?!\d\d[ds])")
#: These only spell a character, or are prose: `%-encoding`, `{on|off}`, `{name=value}`, `{...}`.
_NO_ARGUMENT = re.compile(
    r"%%|&.*|~[%&~]|~:[pP]|%-[a-z]|\{(?:[^{}|]*\||\w+=|\.\.|…)[^{}]*\}", re.DOTALL
)
#: In these roles of reStructuredText, braces hold a word for the reader.
_WITH_SLOTS = (":file:", ":samp:")
_DOLLARS, _FIRST_ARGUMENT = re.compile(r"\$\d"), re.compile(r"\$1(?![.,]?\d)")
_NUMERIC = re.compile(r"[-v]?[\d.,]+(?:x|\s?°[CF])?")


class Piece(NamedTuple):
    text: str
    span: Span
    kind: MarkupKind
    #: Its match in the syntax that the file declares, if there is one.
    declared: re.Match[str] | None = None


@dataclass(frozen=True)
class Reading:
    #: All that takes an argument, also inside tags, code and addresses.
    placeholders: Sequence[Piece]
    #: Tags, code, addresses and names.
    markup: Sequence[Piece]
    #: The text with spaces in place of all these, so that its places are those of the text.
    prose: str
    #: It has a plural or another choice, so its markup comes once in each branch.
    has_branches: bool


def readings_of(unit: Unit) -> tuple[Reading, Reading]:
    """Read the source and the target. Only a syntax's pattern has named groups."""
    syntaxes = tuple(p for p in unit.patterns if p.groupindex) if unit.patterns else ()
    return _read(unit.source, syntaxes), _read(unit.target, syntaxes)


@lru_cache(256)
def _read(whole: str, syntaxes: tuple[re.Pattern[str], ...]) -> Reading:
    text = flattened(whole)
    declared = [
        Piece(match[0], match.span(), MarkupKind.VARIABLE, match)
        for syntax in syntaxes
        for match in syntax.finditer(text)
        if match[0] and (_FIRST_ARGUMENT.search(text) or not _DOLLARS.fullmatch(match[0]))
    ]
    found = [p for p in _pieces(text) if not _NUMERIC.fullmatch(p.text)]
    if not found and not declared:
        return Reading((), (), text, text != whole)
    markup = [p for p in found if p.kind not in (MarkupKind.VARIABLE, MarkupKind.BREAK)]
    variables = [p for p in found if p.kind is MarkupKind.VARIABLE] + list(_inner(markup))
    taken = {place for piece in declared for place in range(*piece.span)}
    variables = declared + [p for p in variables if taken.isdisjoint(range(*p.span))]
    placeholders = sorted(filter(_takes_argument, variables), key=lambda piece: piece.span)
    prose = blanked(text, (piece.span for piece in found + declared))
    return Reading(placeholders, markup, prose, text != whole)


def _pieces(text: str, offset: int = 0) -> list[Piece]:
    return [
        Piece(text[item.start : item.end], (offset + item.start, offset + item.end), item.kind)
        for item in find_markup(text)
    ]


def _inner(markup: Sequence[Piece]) -> Iterator[Piece]:
    for piece in markup:
        if _MAY_HOLD_VARIABLE.search(piece.text) and not piece.text.startswith(_WITH_SLOTS):
            bare = _WRAPPING.sub(lambda found: " " * len(found[0]), piece.text)
            yield from (p for p in _pieces(bare, piece.span[0]) if p.kind is MarkupKind.VARIABLE)


def _takes_argument(piece: Piece) -> bool:
    is_free = piece.declared is not None and bool(piece.declared.groupdict().get("free"))
    return not is_free and not _NO_ARGUMENT.fullmatch(piece.text)


def blanked(text: str, spans: Iterable[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)
