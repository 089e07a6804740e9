"""The spaces beside a placeholder: Korean `%s에`, Finnish `%s:n`, Hebrew `ל%s`, Chinese `打开 %s`.

A table says whether a space parts a placeholder from what stands on one side of it. Its keys are
words, with any mark between; in Chinese and Japanese they are single letters, and `ANY_UNSPACED`
stands for all others. It lists only what departs from the default, which is a space beside a word
of any other script.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

import regex

from chiasm.text.markup.placeholders import MarkupKind, find_markup
from chiasm.text.segmentation import UNSPACED_LETTERS

ANY_UNSPACED = ""
#: A spacing must be this many times as common as the default one.
_LEAST_RATIO = 2

_UNSPACED = regex.compile(f"[{UNSPACED_LETTERS}]")
_WORD = rf"(?P<word>[{UNSPACED_LETTERS}]|(?:(?![{UNSPACED_LETTERS}])[\p{{L}}\p{{M}}]){{1,30}})"
_AFTER = regex.compile(rf"\s?(?P<mark>['’:-]?)\s?{_WORD}")
_BEFORE = regex.compile(rf"{_WORD}\s?(?P<mark>[-־]?)\s?", regex.REVERSE)

Spacing = Mapping[str, bool]


def _key(neighbour: regex.Match[str]) -> str:
    return neighbour["mark"].replace("’", "'") + neighbour["word"].lower()


def learn_spacing(lines: Iterable[str]) -> tuple[Spacing, Spacing]:
    """Return the tables for what comes before a placeholder, and for what comes after one."""
    before, after = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
    for line in lines:
        for previous, item in pairwise([None, *find_markup(line)]):
            if item is None or item.kind not in (MarkupKind.VARIABLE, MarkupKind.CODE):
                continue
            first = previous.end if previous else 0
            sides = _BEFORE.match(line, first, item.start), _AFTER.match(line, item.end)
            for counts, neighbour in zip((before, after), sides, strict=True):
                if neighbour:
                    counts[_key(neighbour), any(map(str.isspace, neighbour[0]))] += 1
    return _table(before), _table(after)


def _table(counts: Counter[tuple[str, bool]]) -> Spacing:
    margin = sum(n if spaced else -n for (key, spaced), n in counts.items() if _UNSPACED.match(key))
    table = {ANY_UNSPACED: True} if margin > 0 else {}
    for key in sorted({key for key, _ in counts}):
        default = margin > 0 if _UNSPACED.match(key) else True
        if counts[key, not default] > _LEAST_RATIO * counts[key, default]:
            table[key] = not default
    return table


def space_before(table: Spacing, text: str) -> bool | None:
    """Say whether a space parts this text from a placeholder after it, if the table tells."""
    return _look_up(table, _BEFORE.match(text))


def space_after(table: Spacing, text: str) -> bool | None:
    """Say whether a space parts a placeholder from this text after it, if the table tells."""
    return _look_up(table, _AFTER.match(text))


def _look_up(table: Spacing, neighbour: regex.Match[str] | None) -> bool | None:
    if neighbour is None:
        return None
    key = _key(neighbour)
    return table.get(key, table.get(ANY_UNSPACED) if _UNSPACED.match(key) else None)
