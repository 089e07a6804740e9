"""Translating the text of one subtitle: its speakers' turns, its tags and its line breaks."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import unescape

from chiasm.formats.plain_text import unwrapped
from chiasm.formats.segments import SegmentBuilder, TranslateOne, split_outer_space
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


def translate_cue(
    lines: list[str], syntax: CueSyntax, newline: str, translate: TranslateOne
) -> str:
    """Translate lines, which have their ends. A turn that does not change keeps its bytes."""
    turns, text = list(_turns(lines, syntax)), []
    for turn in turns:
        before, source, after = split_outer_space("".join(turn))
        pieces = _translated(unwrapped(re.sub(r"\r+\n?", "\n", source)), syntax, translate)
        if pieces is None:
            text += turn
            continue
        width = max(len(syntax.tag.sub("", line).strip()) for line in turn)
        broken = wrapped(pieces, len(turn), width, may_grow=len(turns) == 1)
        draft = newline.join(_written(line, syntax) for line in broken)
        text += [before, _with_times_in_order(draft, source), after]
    return "".join(text)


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


def _translated(source: str, syntax: CueSyntax, translate: TranslateOne) -> list[str] | None:
    """Return a turn's translation, with texts at even places and markup at odd ones."""
    pieces = syntax.tag.split(source)
    pieces[::2] = map(syntax.unescape, pieces[::2])
    pairs = _pairs(pieces)
    start, end = _spoken_part(pieces, pairs)
    dash = found[0] if (found := _DASH.match(pieces[start])) else ""
    pieces[start] = pieces[start].removeprefix(dash)
    builder = _segment(pieces, start, end, pairs, syntax)
    if (draft := builder.translated(translate)) is None:
        return None
    draft[1::2] = [builder.markup[tag] for tag in draft[1::2]]
    draft[0] = dash + " " * pieces[start].startswith(" ") + draft[0]
    draft[-1] += " " * pieces[end].endswith(" ")
    return [*pieces[:start], *draft, *pieces[end + 1 :]]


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
