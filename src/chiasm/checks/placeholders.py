"""A translation takes the arguments of its source: all of them, no others, and each as its type."""

import re
from collections.abc import Iterator, Sequence

from chiasm.checks.arguments import Argument, arguments_of
from chiasm.checks.dates import is_strftime
from chiasm.checks.fault import Fault, quoted, repeated
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import Piece, readings_of
from chiasm.formats.messages.plurals import plural_rule
from chiasm.formats.unit import Unit

_COUNT = re.compile(r"%.*[diu]$|%L?n$|count|num|total|\Wn\W", re.IGNORECASE)
#: Prose never has these, so they are placeholders even if the source has none of their kind.
_UNMISTAKABLE = re.compile(r"%(?:\d+\$|\(\w+\))?l*[sdiuf@]|%\d|[%$]?\{+\s*\w*\s*\}+")
_PER_CENT = re.compile(r"\d\s?[%％]|per ?cent", re.IGNORECASE)
_SPELLED_OUT = {"%": "%%", "{": "{{", "}": "}}", "~": "~~", "<": "&lt;", "\\": "\\\\"}
#: gettext lets a form leave its count out if it serves fewer numbers than this.
_MANY_NUMBERS = 5


def check_placeholders(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    source, target = readings_of(unit)
    if not (source.placeholders or target.placeholders) or is_strftime(unit.source):
        return
    ours = list(source.placeholders)
    theirs = [piece for piece in target.placeholders if _is_meant(piece, ours, unit)]
    faults = list(_differences(ours, theirs, unit))
    if faults and unit.plural_form is not None:
        for count in _counts(ours):
            if not any(_differences(ours, theirs, unit, spared=count)):
                yield from _lost_count(count, unit.plural_form, knowledge.target_language)
                return
        for count in _counts(theirs) if not any(_COUNT.search(p.text) for p in ours) else ():
            if not any(_differences(ours, [p for p in theirs if p is not count], unit)):
                return
    yield from faults


def _is_meant(piece: Piece, ours: Sequence[Piece], unit: Unit) -> bool:
    """Tell a placeholder from prose such as Hungarian `50%-os` and Turkish `%5`."""
    if piece.declared or piece.text in unit.source:
        return True
    if piece.text.startswith("%") and _PER_CENT.search(unit.source):
        follows_number = unit.target[: piece.span[0]][-1:].isdigit()
        if follows_number or (piece.text[1:2].isdigit() and "$" not in piece.text):
            return False
    return bool(_UNMISTAKABLE.fullmatch(piece.text)) or any(
        own.text[0] == piece.text[0] for own in ours
    )


def _counts(placeholders: Sequence[Piece]) -> list[Piece]:
    """Return the first few placeholders that may be a plural's number."""
    likely = [piece for piece in placeholders if _COUNT.search(piece.text)]
    return (likely or list(placeholders[:1]))[:3]


def _lost_count(count: Piece, form: int, language: str | None) -> Iterator[Fault]:
    """Warn if the form serves so many numbers that a reader cannot tell which is meant."""
    rule = plural_rule(language)
    served = [numbers for numbers in rule.numbers.values() if numbers] if rule else []
    if form < len(served) and len(served[form]) >= _MANY_NUMBERS:
        message = f"This plural form serves many numbers, but lacks {quoted(count.text)}. Add it."
        yield Fault("warning", message, count.span)


def _differences(
    source: Sequence[Piece], target: Sequence[Piece], unit: Unit, spared: Piece | None = None
) -> Iterator[Fault]:
    """The target may lack `spared`, if its other placeholders still take the right arguments."""
    ours, theirs = arguments_of(source), arguments_of(target)
    if _mixes_numbering(theirs) and not _mixes_numbering(ours):
        piece = next(argument.piece for argument in theirs if argument.goes_by_turn)
        message = f"{quoted(piece.text)} has no number, but other placeholders do. Number them all."
        yield Fault("error", message, None, piece.span)
        return
    lost = [a for a in _only_in(ours, theirs, unit.target) if not spared or a.piece is not spared]
    added = _only_in(theirs, ours, unit.source)
    has_same_types = sorted(a.type for a in ours) == sorted(a.type for a in theirs)
    if lost and added and has_same_types and all(a.goes_by_turn for a in lost + added):
        yield _misordered(source, added[0].piece)
        return
    if any(argument.goes_by_turn for argument in lost + added) and len(ours) != len(theirs):
        lost, added = _surplus(ours, theirs) or lost, _surplus(theirs, ours)
    for own, other in zip(lost, added, strict=False):
        message = (
            f"The translation has {quoted(other.piece.text)} where the source has "
            f"{quoted(own.piece.text)}. Copy the placeholder unchanged."
        )
        yield Fault("error", message, own.piece.span, other.piece.span)
    for piece in dict.fromkeys(argument.piece for argument in lost[len(added) :]):
        message = f"The placeholder {quoted(piece.text)} is missing. Copy it from the source."
        yield Fault("error", message, piece.span)
    for piece in dict.fromkeys(argument.piece for argument in added[len(lost) :]):
        yield _added(piece, source, target)


def _only_in(ours: Sequence[Argument], theirs: Sequence[Argument], text: str) -> list[Argument]:
    """Return our arguments that they lack, once each. `text` is theirs."""
    known = {(argument.key, argument.type) for argument in theirs}
    distinct = {(argument.key, argument.type): argument for argument in ours}
    return [a for key, a in distinct.items() if key not in known and not _is_overlooked(a, text)]


def _is_overlooked(argument: Argument, text: str) -> bool:
    """Tell whether the text has a named placeholder that was not seen, as it touches a word."""
    if argument.goes_by_turn or argument.piece.declared:
        return argument.type == "{}" and f"'{argument.piece.text}'" in text  # Java's quotes
    spelled = re.escape(argument.piece.text)
    return re.search(rf"(?<![%{{]){spelled}(?![0-9A-Za-z_}}])", text) is not None


def _surplus(ours: Sequence[Argument], theirs: Sequence[Argument]) -> list[Argument]:
    """Compare without turns, since one lost placeholder shifts all that follow it."""
    left: dict[object, list[Argument]] = {}
    for argument in ours:
        left.setdefault(_unplaced(argument), []).append(argument)
    for argument in theirs:
        del left.get(_unplaced(argument), [])[-1:]
    return [argument for own in left.values() for argument in own]


def _unplaced(argument: Argument) -> object:
    return argument.type if isinstance(argument.key, int) else argument.key


def _mixes_numbering(arguments: Sequence[Argument]) -> bool:
    numbered = [a for a in arguments if isinstance(a.key, int)]
    return (
        len({a.goes_by_turn for a in numbered}) == 2
        and len({a.piece.text[0] for a in numbered}) == 1
    )


def _misordered(source: Sequence[Piece], first: Piece) -> Fault:
    order = quoted(" ".join(piece.text for piece in source))
    message = (
        f"{quoted(first.text)} is out of order, and would get another placeholder's value. Keep "
        f"the order {order}, or number them as in %2$s, if the program allows that."
    )
    return Fault("error", message, None, first.span)


def _added(piece: Piece, source: Sequence[Piece], target: Sequence[Piece]) -> Fault:
    text, sign = piece.text, piece.text[0]
    if allowed := sum(own.text == text for own in source):
        return repeated(text, sum(own.text == text for own in target), allowed, piece.span)
    message = f"The source has no placeholder {quoted(text)}. Remove it."
    if piece.declared and sign in _SPELLED_OUT and not text[1:2].strip():
        message = (
            f"The program would take {quoted(text)} for a placeholder. Remove it, or write "
            f"{_SPELLED_OUT[sign]} for a plain {sign}."
        )
    return Fault("error", message, None, piece.span)
