"""The order that XLIFF requires of a target's inline codes.

A code with `canReorder="firstNo"` and those with `"no"` after it are a sequence, which may move
only as a whole. And a span that overlaps another must still open before it closes.
"""

from collections.abc import Iterable

from chiasm.formats.xml.inline_codes import InlineCodes
from chiasm.formats.xml.parsing import local_name

_ENDS = ("bpt", "ept", "bx", "ex", "sc", "ec", "sm", "em")


def in_allowed_order(source: list[str], target: list[str], codes: InlineCodes) -> list[str]:
    """Return the target's pieces, with tags exchanged if their order is forbidden.

    The tags of sequences are put back first. If that is not enough, all get the source's order.
    """
    tags = [piece for piece in source if codes.element_of(piece) is not None]
    sequences, spans = _sequences(tags, codes), _spans(tags, codes)
    for movers in [], [tag for sequence in sequences for tag in sequence]:
        candidate = with_order(target, movers)
        order = [piece for piece in candidate if codes.element_of(piece) is not None]
        place = {tag: index for index, tag in enumerate(order)}
        if (
            is_balanced(order)
            and all(order[place[own[0]] : place[own[0]] + len(own)] == own for own in sequences)
            and all(own == sorted(own, key=place.__getitem__) for own in spans)
        ):
            return candidate
    return with_order(target, tags)


def is_balanced(pieces: Iterable[str]) -> bool:
    """Tell whether the paired tags among these pieces all close, and nest."""
    expected: list[str] = []
    for piece in pieces:
        if piece.startswith("<g") and piece[2:-1].isdigit():
            expected.append("</" + piece[1:])
        elif piece.startswith("</g") and piece[3:-1].isdigit():
            if expected[-1:] != [piece]:
                return False
            expected.pop()
    return not expected


def with_order(pieces: list[str], tags: list[str]) -> list[str]:
    """Put `tags`, in their order, at the places that they have among `pieces`."""
    members, ordered = set(tags), iter(tags)
    return [next(ordered) if piece in members else piece for piece in pieces]


def _sequences(tags: list[str], codes: InlineCodes) -> list[list[str]]:
    sequences: list[list[str]] = []
    for tag in tags:
        element = codes.element_of(tag)
        hint = None if element is None else element.get("canReorder")
        if hint in ("firstNo", "no"):
            if not sequences or (hint == "firstNo" and not tag.startswith("</")):
                sequences.append([])
            sequences[-1].append(tag)
    return sequences


def _spans(tags: list[str], codes: InlineCodes) -> list[list[str]]:
    """Return the tags of the two ends of each span whose ends are elements of their own."""
    spans: dict[str | None, list[str]] = {}
    for tag in tags:
        element = codes.element_of(tag)
        if element is not None and local_name(element) in _ENDS:
            name = element.get("startRef") or element.get("rid") or element.get("id")
            spans.setdefault(name, []).append(tag)
    return list(spans.values())
