"""Breaking a subtitle into lines of about equal length."""

import re
from bisect import bisect_left
from itertools import accumulate, pairwise

#: In characters: the usual limit of subtitling guides. A wide character counts as two.
_LINE_WIDTH = 42
_WIDE = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_NEVER_FIRST = "、。，．！？：；）」』】〉》ー々ゃゅょっャュョッ"
#: A line that started with a dash would be read as another speaker's.
_AT_A_SPACE = r"(?<=\S) (?=[^-‐–—>\s!?:;»])"
_IN_WIDE_TEXT = rf"(?<=[{_WIDE}])(?<![（「『【〈《])(?=[{_WIDE}])(?![{_NEVER_FIRST}])"
_BREAK = re.compile(f"{_AT_A_SPACE}|{_IN_WIDE_TEXT}")


def wrapped(pieces: list[str], count: int, width: int, *, may_grow: bool) -> list[list[str]]:
    """Break a text into `count` lines, or as many as it has room for.

    `pieces` and each line have texts at even places, and markup, which takes no room, at odd ones.
    With `may_grow`, one line becomes two if it is wider than both `width` and the usual limit.
    """
    text = "".join(pieces[::2])
    if may_grow and len(text) + len(re.findall(f"[{_WIDE}]", text)) > max(width, _LINE_WIDTH):
        count = max(count, 2)
    breaks = _even_breaks(text, count)[::-1]
    lines: list[list[str]] = [[]]
    spans = pairwise([0, *accumulate(map(len, pieces[::2]))])
    for index, (start, end) in enumerate(spans):
        while breaks and breaks[-1][0] < end:
            lines[-1].append(text[start : breaks[-1][0]])
            lines.append([])
            start = breaks.pop()[1]
        lines[-1] += [text[start:end], *pieces[2 * index + 1 : 2 * index + 2]]
    return lines


def _even_breaks(text: str, count: int) -> list[tuple[int, int]]:
    """Return the spans of the possible breaks that are nearest to where `count` lines would end."""
    possible = [found.span() for found in _BREAK.finditer(text)]
    chosen = set()
    for line in range(1, count if possible else 0):
        ideal = len(text) * line // count
        after = bisect_left(possible, (ideal, 0))
        near = possible[max(after - 1, 0) : after + 1]
        chosen.add(min((abs(span[0] - ideal), span) for span in near)[1])
    return sorted(chosen)
