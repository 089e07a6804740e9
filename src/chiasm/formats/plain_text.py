"""Plain text: paragraphs, which may be indented, bulleted, and wrapped over several lines."""

import re
import textwrap
from collections.abc import Collection, Iterator
from functools import partial

from chiasm.formats.document import Utf8Document
from chiasm.formats.file import ReadOptions
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.passages import Passages
from chiasm.formats.segments import split_outer_space

_MARGIN = re.compile(r"\ufeff?\s*(?P<bullet>(?:[-*+•>#]+|\d{1,3}[.)])[ \t]+)?")
_LAYOUT = re.compile(r"(?:[-=_*~]{4,})?")
_WIDE = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_WRAP_IN_WIDE_TEXT = re.compile(rf"(?<={_WIDE})[ \t]*\r?\n[ \t]*(?={_WIDE})")
#: Matching other blanks too saves trying each of them as the start of a wrap.
_WRAP_OR_BLANKS = re.compile(r"[ \t\r]*\n[ \t]*|([ \t\r]+)")

#: In characters. A shorter line was ended on purpose, unless the next goes on in lower case.
_FULL_LINE = 55


class TextFile(Utf8Document):
    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        check_line_ends(self._text, name)

    def _read_template(self, passages: Passages) -> str:
        template, line = [], 1
        for lines in _paragraphs(self._text):
            template.append(_paragraph(lines, line, passages))
            line += len(lines)
        return "".join(template)

    def _outline(self, written: Collection[str]) -> list[str]:
        """List the blank lines and rules, and the indentation of each block of text between them.

        Other lines are not counted, since a translation is wrapped anew.
        """
        outline, is_in_block = [], False
        for line in self._text.split("\n"):
            is_layout = _is_layout(line)
            if is_layout or not is_in_block:
                outline.append(line if is_layout else split_outer_space(line)[0] + "text")
            is_in_block = not is_layout
        return outline


def _is_layout(line: str) -> bool:
    return bool(_LAYOUT.fullmatch(line.strip()))


def unwrapped(text: str) -> str:
    """Replace each line break by a space, or by nothing between Chinese or Japanese characters."""
    if "\n" not in text:
        return text
    return _WRAP_OR_BLANKS.sub(lambda found: found[1] or " ", _WRAP_IN_WIDE_TEXT.sub("", text))


def _margin(line: str) -> re.Match[str]:
    margin = _MARGIN.match(line)
    assert margin is not None
    return margin


def _paragraphs(text: str) -> Iterator[list[str]]:
    lines: list[str] = []
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        if lines and not _continues(lines[-1].rstrip(), line):
            yield lines
            lines = []
        lines.append(line)
    if lines:
        yield lines


def _continues(previous: str, line: str) -> bool:
    if not previous or previous[-1] in ".!?。！？" or "\t" in previous.lstrip() + line.strip():
        return False
    if not all(any(map(str.isalpha, s)) for s in (line, previous)) or _margin(line)["bullet"]:
        return False
    width = len(previous) + len(re.findall(_WIDE, previous))
    return width >= _FULL_LINE or line.lstrip()[0].islower()


def _paragraph(lines: list[str], line: int, passages: Passages) -> str:
    whole = "".join(lines)
    if not any(map(str.isalpha, whole)):
        return whole
    margin = _margin(lines[0])[0]
    _, body, end = split_outer_space(whole[len(margin) :])
    spell = partial(_spelled, lines, margin)
    return passages.add(unwrapped(body), line, margin + body, spell) + end


def _spelled(lines: list[str], margin: str, target: str) -> str | None:
    """A paragraph that was wrapped is wrapped again, to its own width."""
    whole, width = margin + target.strip(), max(_FULL_LINE, *(len(s.rstrip()) for s in lines))
    if len(lines) == 1 or (len(whole) <= width and whole.isprintable()):
        wrapped = re.split(r"\r*\n|\r", whole)
    else:
        wrapped = textwrap.wrap(
            target.strip(),
            width,
            initial_indent=margin,
            subsequent_indent=_margin(lines[1])[0],
            break_long_words=False,
            break_on_hyphens=False,
        )
    if any(map(_is_layout, wrapped)):
        return None
    return ("\r\n" if lines[0].endswith("\r\n") else "\n").join(wrapped)
