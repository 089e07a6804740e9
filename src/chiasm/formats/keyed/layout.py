"""Adding and removing the members of a container, in the layout that it has."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence

from chiasm.formats.edits import Edit
from chiasm.formats.keyed.nodes import Node

_COMMA = re.compile(r"(?:\s|(?:#|//)[^\r\n]*[\r\n]|/\*(?:(?!\*/).)*\*/)*(,)", re.DOTALL)
#: Comments that end a line, and so belong to what is before them.
_REST_OF_LINE = re.compile(
    r"[ \t]*(?:(?:/\*(?:(?!\*/).)*\*/|<!--(?:(?!-->).)*-->)[ \t]*)*"
    r"(?:(?:#|//)[^\r\n]*)?(?=[\r\n]|\Z)"
)
_BLANK_REST = re.compile(r"[ \t]*(?=[\r\n]|\Z)")
_SPACES, _WHITE_SPACE = re.compile(r"[ \t]*"), re.compile(r"\s*")


def newline_of(text: str) -> str:
    return found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"


def gap_before(text: str, place: int) -> str:
    """Return the white space before a place, from its last line break on."""
    start = place
    while start and text[start - 1] in " \t":
        start -= 1
    newline = next((end for end in ("\r\n", "\n", "\r") if text.endswith(end, 0, start)), "")
    return newline + text[start:place]


def line_finder(text: str) -> Callable[[int], int]:
    """Return a function from a place in `text` to the number of its line."""
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    return lambda place: bisect_right(starts, place)


def inserted(
    text: str, parent: Node, after: Node | None, members: Sequence[str], gap: str
) -> Iterator[Edit]:
    """Yield the edits that put members after a child, or else first. Each starts with `gap`."""
    comma = "," * parent.has_commas
    joined = (comma + gap).join(members)
    if after is None:
        yield _at_start(text, parent, joined, gap)
    elif not comma:
        place = _end_of_line(text, after.span[1])
        yield Edit(place, place, gap + joined)
    elif own := _comma_after(text, after):
        place = _end_of_line(text, own.end) if "\n" in gap else own.end
        yield Edit(place, place, gap + joined + comma)
    else:
        end = after.span[1]
        place = _end_of_line(text, end) if "\n" in gap else end
        yield Edit(end, end, comma)
        yield Edit(place, place, gap + joined)


def _at_start(text: str, parent: Node, members: str, gap: str) -> Edit:
    start, end = parent.value
    if not parent.children:
        inner = text[start:end]
        place = start + len(inner.rstrip())
        closing = "" if "\n" in text[place:end] else _closing_gap(text, parent, gap)
        return Edit(place, place, gap * bool(text[:place].strip("\ufeff")) + members + closing)
    first, comma = parent.children[0].span[0], "," * parent.has_commas
    place = _end_of_line(text, start)
    if start > 0 and place < first and text[place] in "\r\n" and "\n" in gap:
        return Edit(place, place, gap + members + comma)  # above any comment on the first
    return Edit(first, first, members + comma + gap)


def _closing_gap(text: str, parent: Node, gap: str) -> str:
    own = gap_before(text, parent.span[0])
    return own if "\n" in own else newline_of(gap) * ("\n" in gap)


def removed(text: str, parent: Node, gone: Collection[Node]) -> list[Edit]:
    """Return the edits that take some of a container's children out. Comments stay."""
    children = parent.children or []
    kept = [child for child in children if child not in gone]
    cuts = []
    for child in (child for child in children if child in gone):
        start, end = child.span
        if parent.has_commas and (comma := _comma_after(text, child)):
            if text[end : comma.start].strip():
                cuts.append((comma.start, comma.end))
            else:
                end = comma.end
        gap = gap_before(text, start)
        if kept and child.span < kept[0].span:
            cuts.append((start, _end(_WHITE_SPACE, text, end)))
        elif _BLANK_REST.match(text, end) or not gap.strip(" \t"):
            cuts.append((start - len(gap), end))
        else:
            cuts.append((start, _end(_SPACES, text, end)))
    is_last_gone = kept and children[-1] in gone and not _comma_after(text, children[-1])
    if parent.has_commas and is_last_gone and (comma := _comma_after(text, kept[-1])):
        cuts.append((comma.start, comma.end))
    edits, done = [], 0
    for start, end in sorted(cuts):
        edits.append(Edit(max(start, done), done := max(end, done), ""))
    return edits


def _comma_after(text: str, node: Node) -> Edit | None:
    found = _COMMA.match(text, node.span[1])
    return Edit(*found.span(1), ",") if found else None


def _end_of_line(text: str, place: int) -> int:
    return _end(_REST_OF_LINE, text, place)


def _end(pattern: re.Pattern[str], text: str, place: int) -> int:
    return found.end() if (found := pattern.match(text, place)) else place
