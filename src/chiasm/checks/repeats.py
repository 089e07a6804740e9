"""A named placeholder or a piece of code that the source repeats comes as often in a translation.

No program minds if it comes fewer times, and a pronoun may stand for it, so this only warns.
"""

from collections import Counter
from collections.abc import Iterator

from chiasm.checks.arguments import arguments_of
from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import Piece, Reading, readings_of
from chiasm.formats.unit import Unit
from chiasm.text.markup.placeholders import MarkupKind


def check_repeats(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    source, target = readings_of(unit)
    if len(source.placeholders) + len(source.markup) < 2:
        return
    if source.has_branches or target.has_branches or "|" in source.prose:
        return
    pieces = _keyed(source)
    ours, theirs = (Counter(key for key, _ in own) for own in (pieces, _keyed(target)))
    for key, piece in dict(pieces).items():
        if 0 < theirs[key] < ours[key]:
            message = (
                f"The source has {quoted(piece.text)} {ours[key]} times, and the translation "
                f"{theirs[key]}. Add it where it is missing."
            )
            yield Fault("warning", message, piece.span)


def _keyed(reading: Reading) -> list[tuple[str | int, Piece]]:
    """Code goes by its text alone, as a translator may add a role or a link to it."""
    code = (piece for piece in reading.markup if piece.kind is MarkupKind.CODE)
    return [
        *((argument.key, argument.piece) for argument in arguments_of(reading.placeholders)),
        *((piece.text.partition("`")[2].strip("`_~!"), piece) for piece in code),
    ]
