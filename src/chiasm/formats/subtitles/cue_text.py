"""The text of one subtitle: its speakers' turns, its tags and its line breaks.

Tags at either end keep their place, and the others follow their words. Timestamps keep their order.
"""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from html import unescape

from chiasm.formats.passages import Passages
from chiasm.formats.plain_text import unwrapped
from chiasm.formats.segments import SegmentBuilder, split_outer_space
from chiasm.formats.subtitles.cue_lines import wrapped
from chiasm.text.markup.nesting import nested_pairs


@dataclass(frozen=True)
class CueSyntax:
    #: Its one group is the whole tag.
    tag: re.Pattern[str]
    unescape: Callable[[str], str]
    escape: Callable[[str], str]


_SRT_TAG = re.compile(r"(</?[A-Za-z][^<>\r\n]*>|\{(?:\\|[A-Za-z]:)[^{}\r\n]*\}|\{/?[biu]\}|\\[Nh])")
_LOOK_ALIKES = str.maketrans("<>{}\\", "‹›()＼")
_VTT_ESCAPES = str.maketrans({"\u00a0": "&nbsp;", "\u200e": "&lrm;", "\u200f": "&rlm;"})
#: A line of SRT that is taken for times, whether or not they can be read.
LIKE_TIMES = re.compile(r"\s*\d+:\d.*->")
_TAG_NAME = re.compile(r"[<{](/?)([A-Za-z]+)")
_TIMESTAMP = re.compile(r"<\d[\d:.]*>")
_DASH = re.compile(r"\s*(?:[-‐–—]+(?!\d)|>>+)\s*")


def _srt_escaped(text: str) -> str:
    """SRT has no escapes, so what would be read as a tag or as times gets similar characters."""
    text = _SRT_TAG.sub(lambda tag: tag[0].translate(_LOOK_ALIKES), text)
    return text.replace("-->", "→")


def _vtt_escaped(text: str) -> str:
    return html.escape(text, quote=False).translate(_VTT_ESCAPES)


SRT = CueSyntax(_SRT_TAG, str, _srt_escaped)
#: Ruby text spells out the source's words, so it is kept whole.
WEBVTT = CueSyntax(re.compile(r"(<rt>[^<\r\n]*</rt>|<[^<>\r\n]*>)"), unescape, _vtt_escaped)


def cue_template(
    lines: list[str], line: int, syntax: CueSyntax, newline: str, passages: Passages
) -> str:
    """Add a passage for each turn in these lines, which have their ends."""
    turns, template = list(_turns(lines, syntax)), []
    for turn_lines in turns:
        before, typed, after = split_outer_space("".join(turn_lines))
        turn = _Turn(typed, syntax)
        if source := turn.builder.segment:
            spell = partial(turn.spelled, turn_lines, newline, len(turns) == 1)
            typed = passages.add(source, line, typed, spell)
        template += [before, typed, after]
        line += len(turn_lines)
    return "".join(template)


def _turns(lines: list[str], syntax: CueSyntax) -> Iterator[list[str]]:
    """Group the lines by speaker. A dash or a voice tag at the start of one opens a turn."""
    turn: list[str] = []
    for line in lines:
        words = syntax.unescape(syntax.tag.sub("", line))
        if turn and (words.lstrip().startswith((*"-‐–—", ">>")) or line.startswith(("<v ", "<v."))):
            yield turn
            turn = []
        turn.append(line)
    yield turn


class _Turn:
    """What one speaker says. A dash, and the tags around all of it, are kept from the segment."""

    def __init__(self, typed: str, syntax: CueSyntax) -> None:
        self._typed, self._syntax = typed, syntax
        pieces = syntax.tag.split(unwrapped(re.sub(r"\r+\n?", "\n", typed)))
        pieces[::2] = map(syntax.unescape, pieces[::2])
        pairs = _pairs(pieces)
        start, end = _spoken_part(pieces, pairs)
        dash = found[0] if (found := _DASH.match(pieces[start])) else ""
        pieces[start] = pieces[start].removeprefix(dash)
        self.builder = _segment(pieces, start, end, pairs, syntax)
        self._before, self._after = pieces[:start], pieces[end + 1 :]
        self._opening = dash + " " * pieces[start].startswith(" ")
        self._ending = " " * pieces[end].endswith(" ")

    def spelled(self, lines: list[str], newline: str, may_grow: bool, target: str) -> str | None:
        """Break a target into as many lines as the turn had."""
        if (parts := self.builder.parts(target)) is None:
            return None
        parts[1::2] = [self.builder.markup[tag] for tag in parts[1::2]]
        parts[0] = self._opening + parts[0]
        parts[-1] += self._ending
        width = max(len(self._syntax.tag.sub("", line).strip()) for line in lines)
        pieces = [*self._before, *parts, *self._after]
        broken = wrapped(pieces, len(lines), width, may_grow=may_grow)
        written = [_written(line, self._syntax) for line in broken]
        if self._syntax is SRT and any(map(LIKE_TIMES.match, written)):
            return None
        draft, tags_of = newline.join(written), self._syntax.tag.findall
        if sorted(tags_of(draft)) != sorted(tags_of(self._typed)):
            return None
        return _with_times_in_order(draft, self._typed)


def _pairs(pieces: list[str]) -> dict[int, int]:
    """Map the place of each opening tag to that of its closing one."""
    names = ((place, _TAG_NAME.match(pieces[place])) for place in range(1, len(pieces), 2))
    return nested_pairs((place, name[2].lower(), bool(name[1])) for place, name in names if name)


def _spoken_part(pieces: list[str], pairs: dict[int, int]) -> tuple[int, int]:
    """Return the places of the first and the last text to translate.

    Tags at either end stay there, unless they belong to only some of the words.
    """
    worded = [place for place in range(0, len(pieces), 2) if pieces[place].strip()] or [0]
    first, last = worded[0], worded[-1]
    start = min([first, *(a - 1 for a, b in pairs.items() if a < first < b < last)])
    end = max([last, *(b + 1 for a, b in pairs.items() if first < a < last < b)])
    return first if _DASH.match(pieces[first]) else start, end


def _segment(
    pieces: list[str], start: int, end: int, pairs: dict[int, int], syntax: CueSyntax
) -> SegmentBuilder:
    inner = {a: b for a, b in pairs.items() if start < a and b < end}
    builder, closing = SegmentBuilder(), set(inner.values())
    for place, piece in enumerate(pieces[start : end + 1], start):
        if place % 2 == 0:
            builder.add_text(piece, syntax.escape)
        elif place in inner:
            builder.open(piece)
        elif place in closing:
            builder.close(piece)
        else:
            builder.add_atom(piece)
    return builder


def _written(line: list[str], syntax: CueSyntax) -> str:
    return "".join(piece if i % 2 else syntax.escape(piece) for i, piece in enumerate(line))


def _with_times_in_order(draft: str, source: str) -> str:
    """Give the timestamps inside a draft the source's order, as WebVTT wants them to rise."""
    times = iter(_TIMESTAMP.findall(source))
    return _TIMESTAMP.sub(lambda found: next(times, found[0]), draft)
