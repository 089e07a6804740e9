"""Markdown's emphasis and links inside a string, which follow their words as pairs of tags do.

A mark is markup only if it has a partner, so `2 * 3`, `*args` and `*.png` stay text. Unlike in
CommonMark, a mark inside a word is none: in a program's strings, `2*a*b` is a product.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.markup.placeholders import (
    MarkupKind,
    MarkupMatch,
    blanked,
    find_markup,
    is_spelt,
    takes_next_argument,
)
from chiasm.text.span import Span

_MAY_HOLD_PAIR = re.compile(r"\*[^*]*\*|_[^_]*_|~~|\]\(")
_LINK_END = r"""\]\((?:[^\s()]|\([^\s()]{0,200}\)){1,2000}(?: "[^"]{0,200}")?\)"""
_MARK = re.compile(
    rf"(?<!\\)(?:\*+|_+|~~+)|(?P<opens>!?\[(?=[^\[\]\n]{{1,300}}{_LINK_END}))|(?P<ends>{_LINK_END})"
)
_LONGEST_RUN = 3
_NEVER_FIRST = ")]},;:./"


def find_with_emphasis(text: str, patterns: Sequence[re.Pattern[str]] = ()) -> list[MarkupMatch]:
    """Do as `find_markup`, and add each pair of marks."""
    found = find_markup(text, patterns)
    if not (pairs := _pairs(text, found)):
        return found
    marks = [MarkupMatch(*opening, MarkupKind.EMPHASIS) for opening, _ in pairs]
    marks += [MarkupMatch(*closing, MarkupKind.END_OF_EMPHASIS) for _, closing in pairs]
    rest = find_markup(blanked(text, marks), patterns)  # as the name in `**notes.txt**`
    taken = _places(rest)
    if any(mark.start in taken or mark.end - 1 in taken for mark in marks):
        return found
    return sorted(chain(rest, marks), key=lambda item: item.start)


def emphasis_pairs(text: str) -> list[tuple[Span, Span]]:
    """Return the opening and the closing mark of each pair."""
    return _pairs(text, find_markup(text)) if _MAY_HOLD_PAIR.search(text) else []


def _places(found: Sequence[MarkupMatch]) -> set[int]:
    return {place for item in found for place in range(item.start, item.end)}


def _pairs(text: str, found: Sequence[MarkupMatch]) -> list[tuple[Span, Span]]:
    if not _MAY_HOLD_PAIR.search(text):
        return []
    pairs = sorted(nested_pairs(_marks(text, found)).items())
    return [
        (opening, closing)
        for opening, closing in pairs
        if any(text[place].isalnum() for place in range(opening[1], closing[0]))
    ]


def _marks(text: str, found: Sequence[MarkupMatch]) -> Iterator[tuple[Span, str, bool]]:
    """Yield each mark that could be half of a pair, with its name and whether it closes."""
    in_any = _places(found)
    held = _places([item for item in found if item.kind is not MarkupKind.NAME])
    spaced = f" {blanked(text, [item for item in found if item.kind is MarkupKind.ESCAPE])} "
    opened: set[str] = set()
    for mark in _MARK.finditer(text):
        name, before, after = mark[0], spaced[mark.start()], spaced[mark.end() + 1]
        if mark.start() in (in_any if name[0] == "_" else held):
            continue
        if mark["opens"] and not is_spelt(before):
            yield mark.span(), "[", False
        elif mark["ends"] and not takes_next_argument(name):  # it has to keep its turn
            yield mark.span(), "[", True
        elif mark.lastgroup or len(name) > _LONGEST_RUN:
            continue
        elif name in opened and not before.isspace() and not is_spelt(after):
            opened.remove(name)
            yield mark.span(), name, True
        elif _may_open(before, after):
            opened.add(name)
            yield mark.span(), name, False


def _may_open(before: str, after: str) -> bool:
    is_quoted = not (before.isspace() or before.isalnum() or after.isalnum()) and before != "("
    return not (is_spelt(before) or after.isspace() or after in _NEVER_FIRST or is_quoted)
