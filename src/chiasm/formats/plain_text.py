"""Plain text: paragraphs, which may be indented, bulleted, and wrapped over several lines."""

import re
import textwrap
from collections.abc import Iterator

from chiasm.documents.document import Document, Rewritten
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.segments import Translate, TranslateOne, in_one_batch, split_outer_space

_MARGIN = re.compile(r"\ufeff?\s*(?P<bullet>(?:[-*+•>#]+|\d{1,3}[.)])[ \t]+)?")
_LAYOUT = re.compile(r"(?:[-=_*~]{4,})?")
_WIDE = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_WRAP_IN_WIDE_TEXT = re.compile(rf"(?<={_WIDE})[ \t]*\r?\n[ \t]*(?={_WIDE})")
#: Matching other blanks too saves trying each of them as the start of a wrap.
_WRAP_OR_BLANKS = re.compile(r"[ \t\r]*\n[ \t]*|([ \t\r]+)")

#: In characters. A shorter line was ended on purpose, unless the next goes on in lower case.
_FULL_LINE = 55


def rewrite_text_file(document: Document) -> Rewritten:
    """Translate a text file, and encode the result as UTF-8."""
    text = document.text()
    check_line_ends(text, document.name)
    content = translate_text(text, document.translate).encode()
    return Rewritten(content, outline=lambda file: text_outline(file.text()), encoding="utf-8")


def text_outline(text: str) -> list[str]:
    """List the blank lines and rules, and the indentation of each block of text between them.

    Other lines are not counted, since a translation is wrapped anew.
    """
    outline, is_in_block = [], False
    for line in text.split("\n"):
        is_layout = bool(_LAYOUT.fullmatch(line.strip()))
        if is_layout or not is_in_block:
            outline.append(line if is_layout else split_outer_space(line)[0] + "text")
        is_in_block = not is_layout
    return outline


def translate_text(text: str, translate: Translate) -> str:
    """Translate each paragraph. One that was wrapped is wrapped again, to its own width."""
    paragraphs = list(_paragraphs(text))
    return in_one_batch(
        lambda one: "".join(_paragraph(lines, one) for lines in paragraphs), translate
    )


def unwrapped(text: str) -> str:
    """Replace each line break by a space, or by nothing between Chinese or Japanese characters."""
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
    if _margin(line)["bullet"] or not all(any(map(str.isalpha, s)) for s in (previous, line)):
        return False
    if previous[-1] in ".!?。！？" or "\t" in previous.lstrip() + line.strip():
        return False
    width = len(previous) + len(re.findall(_WIDE, previous))
    return width >= _FULL_LINE or line.lstrip()[0].islower()


def _paragraph(lines: list[str], translate: TranslateOne) -> str:
    whole, margin = "".join(lines), _margin(lines[0])[0]
    _, body, end = split_outer_space(whole[len(margin) :])
    if not any(map(str.isalpha, body)):
        return whole
    source = unwrapped(body)
    translation = translate(source)
    if translation == source:
        return whole
    if len(lines) == 1:
        return margin + translation + end
    wrapped = textwrap.wrap(
        translation,
        max(_FULL_LINE, *(len(line.rstrip()) for line in lines)),
        initial_indent=margin,
        subsequent_indent=_margin(lines[1])[0],
        break_long_words=False,
        break_on_hyphens=False,
    )
    return ("\r\n" if lines[0].endswith("\r\n") else "\n").join(wrapped) + end
