"""SRT and WebVTT: which lines are the text of cues. All others stay as they are."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import groupby

from chiasm.errors import ChiasmError
from chiasm.formats.decoding import decode
from chiasm.formats.document import Document, Utf8Document
from chiasm.formats.file import ReadOptions
from chiasm.formats.html.references import check_references
from chiasm.formats.passages import Passages
from chiasm.formats.subtitles.cue_text import LIKE_TIMES, SRT, WEBVTT, CueSyntax, cue_template

_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_TIME = r"-?(?:\d+:)?\d+:\d+(?:[,.:]\d+)?"
_TIMES = re.compile(rf"\ufeff?\s*{_TIME}\s*-->\s*{_TIME}")
_NUMBER = re.compile(r"\ufeff?\s*\d+\s*")
_SIGNATURE = re.compile(r"\ufeff?WEBVTT(\s|\Z)")
_OTHER_BLOCK = re.compile(r"(NOTE|STYLE|REGION)(\s|\Z)")

#: Takes a file's lines and its name, and tells of each line whether it is text.
_Parser = Callable[[list[str], str], Iterator[bool]]


class SrtFile(Document[str]):
    """It keeps its encoding."""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._decoded = decode(content, name, options.encoding)
        self._cues = _Cues(self._decoded.text, name, _srt_text_lines, SRT)

    def _read_template(self, passages: Passages) -> str:
        return self._cues.template(passages)

    def _encoded(self, template: str, fill: Callable[[str], str]) -> bytes:
        return self._decoded.encoded(fill(template))

    def _outline(self, written: Collection[str]) -> object:
        return self._cues.outline()


class VttFile(Utf8Document):
    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        check_references(self._text, name)
        self._cues = _Cues(self._text, name, _vtt_text_lines, WEBVTT)

    def _read_template(self, passages: Passages) -> str:
        return self._cues.template(passages)

    def _outline(self, written: Collection[str]) -> object:
        return self._cues.outline()


class _Cues:
    """A file's lines, in blocks that are the text of a cue, or are not."""

    def __init__(self, text: str, name: str, parse: _Parser, syntax: CueSyntax) -> None:
        lines = _LINE.findall(text)
        groups = groupby(zip(parse(lines, name), lines, strict=True), lambda pair: pair[0])
        self._blocks = [(is_text, [line for _, line in group]) for is_text, group in groups]
        self._newline = found[0] if (found := re.search(r"\r*\n|\r", text)) else "\n"
        self._syntax = syntax

    def template(self, passages: Passages) -> str:
        template, line = [], 1
        for is_text, lines in self._blocks:
            if is_text:
                template.append(cue_template(lines, line, self._syntax, self._newline, passages))
            else:
                template += lines
            line += len(lines)
        return "".join(template)

    def outline(self) -> object:
        """Return the lines that are not text, and the tags of each text."""
        return [
            sorted(self._syntax.tag.findall("".join(lines))) if is_text else "".join(lines)
            for is_text, lines in self._blocks
        ]


def _srt_text_lines(lines: list[str], name: str) -> Iterator[bool]:
    """As players do, allow a blank line inside a cue, and none before the next one's number."""
    has_begun = False
    for index, line in enumerate(lines):
        following = "".join(lines[index + 1 : index + 2])
        is_number = _NUMBER.fullmatch(line) and (_TIMES.match(following) or not has_begun)
        if _TIMES.match(line):
            has_begun = True
            yield False
        elif is_number or not line.lstrip("\ufeff").strip():
            yield False
        elif has_begun and not LIKE_TIMES.match(line):
            yield True
        else:
            raise _not_times(name, index, "00:01:02,500 --> 00:01:04,000")


def _vtt_text_lines(lines: list[str], name: str) -> Iterator[bool]:
    """Only an empty line ends a block, and a line of times starts a cue wherever it is."""
    if not _SIGNATURE.match("".join(lines[:1])):
        raise ChiasmError(
            f"{name}, line 1: a WebVTT file starts with WEBVTT. Add that line, or give "
            "--format srt if the file is SRT."
        )
    is_in_cue, opening = False, ""
    for index, line in enumerate(lines):
        opening = opening or line
        if not line.strip("\r\n"):
            is_in_cue, opening = False, ""
        elif _TIMES.match(line):
            is_in_cue = True
        elif "-->" in line and index and not _OTHER_BLOCK.match(opening):
            raise _not_times(name, index, "01:02.500 --> 01:04.000")
        yield is_in_cue and "-->" not in line and not line.isspace()


def _not_times(name: str, index: int, example: str) -> ChiasmError:
    return ChiasmError(
        f"{name}, line {index + 1}: a cue's times were expected here, as in {example}. "
        "Mend that line, or check that the file's suffix matches its format."
    )
