"""SRT and WebVTT: which lines are the text of cues. All others stay as they are."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from chiasm.documents.document import Document, Rewritten
from chiasm.errors import ChiasmError
from chiasm.formats.html.references import check_references
from chiasm.formats.segments import TranslateOne, in_one_batch
from chiasm.formats.subtitles.cue_text import SRT, WEBVTT, CueSyntax, translate_cue

_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_TIME = r"-?(?:\d+:)?\d+:\d+(?:[,.:]\d+)?"
_TIMES = re.compile(rf"\ufeff?\s*{_TIME}\s*-->\s*{_TIME}")
_NUMBER = re.compile(r"\ufeff?\s*\d+\s*")
_LIKE_TIMES = re.compile(r"\s*\d+:\d.*->")
_SIGNATURE = re.compile(r"\ufeff?WEBVTT(\s|\Z)")
_OTHER_BLOCK = re.compile(r"(NOTE|STYLE|REGION)(\s|\Z)")

#: Takes a file's lines and its name, and tells of each line whether it is text.
_Parser = Callable[[list[str], str], Iterator[bool]]


def rewrite_srt(document: Document) -> Rewritten:
    return _rewrite(document, _srt_text_lines, SRT)


def rewrite_vtt(document: Document) -> Rewritten:
    check_references(document.text(), document.name)
    return _rewrite(document, _vtt_text_lines, WEBVTT)


def _rewrite(document: Document, parse: _Parser, syntax: CueSyntax) -> Rewritten:
    """Translate each cue. WebVTT allows only UTF-8, and SRT keeps the encoding that it came in."""
    blocks = _blocks(document, parse)
    newline = found[0] if (found := re.search(r"\r*\n|\r", document.text())) else "\n"

    def rewrite(translate: TranslateOne) -> str:
        return "".join(
            translate_cue(lines, syntax, newline, translate) if is_text else "".join(lines)
            for is_text, lines in blocks
        )

    text, outline = in_one_batch(rewrite, document.translate), partial(_outline, parse, syntax)
    if syntax is WEBVTT:
        return Rewritten(text.encode(), outline=outline, encoding="utf-8")
    return Rewritten(document.encoded(text), outline=outline)


def _blocks(document: Document, parse: _Parser) -> list[tuple[bool, list[str]]]:
    lines = _LINE.findall(document.text())
    groups = groupby(zip(parse(lines, document.name), lines, strict=True), lambda pair: pair[0])
    return [(is_text, [line for _, line in group]) for is_text, group in groups]


def _outline(parse: _Parser, syntax: CueSyntax, document: Document) -> object:
    """Return the lines that are not text, and the tags of each text."""
    return [
        sorted(syntax.tag.findall("".join(lines))) if is_text else "".join(lines)
        for is_text, lines in _blocks(document, parse)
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
        elif has_begun and not _LIKE_TIMES.match(line):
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
