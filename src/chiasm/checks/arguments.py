"""Which argument each placeholder takes, so that `%s %d` and `%2$d %1$s` compare as equal."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chiasm.checks.reading import Piece

_PRINTF = re.compile(
    r"%(?:(?P<place>\d+)\$|\((?P<name>.*)\))?[-+#0 ',I]*[\d*$.]*"
    r"(?P<type>(?:hh|ll|[hlLqjzZt])?[A-Za-z@]|<PRI\w+>)"
)
_BRACES = re.compile(
    r"(?P<opening>[$%]?\{+)-?\s*(?P<name>[\w.$\[\]-]*)\s*(?:[:!,|].*)?\}+", re.DOTALL
)
_STAR = re.compile(r"\*(?:(\d+)\$)?")
#: Conversions that take the same type.
_SAME_TYPE = str.maketrans("ixXoeEgGF", "duuufffff")
#: These take no argument of their own: glibc's error text, Qt's count, and GCC's quotation marks.
_WITHOUT_TURN = ("%m", "%n", "%<", "%>", "%'")


class Argument(NamedTuple):
    #: Its name, or its number from 1.
    key: str | int
    type: str
    piece: Piece
    #: Only the order of the placeholders says which argument it is.
    goes_by_turn: bool = False


def arguments_of(placeholders: Sequence[Piece]) -> list[Argument]:
    arguments, turn = [], 0
    for piece in placeholders:
        for key, type in _taken_by(piece):
            turn += key is None
            arguments.append(Argument(turn if key is None else key, type, piece, key is None))
    return arguments


def _taken_by(piece: Piece) -> Iterator[tuple[str | int | None, str]]:
    """Yield the key and type of each argument, with None as the key of the next in turn."""
    text, groups = piece.text, piece.declared.groupdict() if piece.declared else {}
    if text in _WITHOUT_TURN or len(text) == 1:
        yield text, ""
    elif printf := _PRINTF.fullmatch(text):
        yield from ((int(place) if place else None, "d") for place in _STAR.findall(text))
        key = int(printf["place"]) if printf["place"] else printf["name"]
        yield key, printf["type"].translate(_SAME_TYPE)
    elif braces := _BRACES.fullmatch(text):
        opening, name = braces["opening"], braces["name"]
        if opening == "{" and (not name or name.isdecimal()):
            yield int(name) + 1 if name else None, "{}"
        else:
            yield opening + name, ""
    elif groups and not groups.get("name"):
        place = re.search(r"\d+", groups.get("place") or "")
        is_from_zero = (groups.get("place") or "").endswith(":")  # as in Pascal
        yield int(place[0]) + is_from_zero if place else None, text[-1].lower()
    elif text.startswith(":"):  # Laravel's `:Name` is `:name` with a capital
        yield text.lower(), ""
    else:
        yield "".join(text.replace("%L", "%").split()), ""
