"""HTML pages and fragments.

Only runs of inline content and the attribute values that a reader sees are rewritten.

`<br>` ends a sentence. A `<label>`, `<button>` or custom element is part of the sentence around it,
or a text of its own if no words stand beside it.
"""

import re
from collections.abc import Callable, Collection
from functools import cached_property, partial
from html import escape, unescape

from chiasm.formats.document import Document
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import ReadOptions
from chiasm.formats.html.attributes import shown_values
from chiasm.formats.html.encoding import read_page
from chiasm.formats.html.templates import escape_braces
from chiasm.formats.html.tokens import Token, break_between_texts, runs, split_at_code, tokenize
from chiasm.formats.passages import Passages
from chiasm.formats.plain_text import unwrapped
from chiasm.formats.segments import SegmentBuilder

_SPACE = re.compile(r"(?i)(?:\s|&(?:nbsp|ensp|emsp|thinsp|#160|#xa0);)+")


class HtmlFile(Document[str]):
    """It keeps its encoding."""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._page = read_page(content, name, options.encoding)

    @cached_property
    def _tokens(self) -> list[Token]:
        return tokenize(self._page.text.removeprefix("\ufeff"))

    def _read_template(self, passages: Passages) -> str:
        mark = "\ufeff" * self._page.text.startswith("\ufeff")
        return mark + html_template(self._tokens, 1, passages)

    def _encoded(self, template: str, fill: Callable[[str], str]) -> bytes:
        return self._page.encoded(fill(template))

    def _outline(self, written: Collection[str]) -> object:
        return html_outline(self._tokens)


def html_outline(tokens: list[Token]) -> list[list[str]]:
    """List all that is not text. The markup of a run is sorted, as it moves with its words."""
    outline = []
    for run in runs(tokens):
        markup = [_without_text(token) for token in run if token.role != "text"]
        outline.append(markup if run[0].role == "break" else sorted(markup))
    return outline


def _without_text(token: Token) -> str:
    def code(value: str) -> str:
        return "".join(sorted(part.raw for part in split_at_code(value) if part.role != "text"))

    edits = (Edit(start, end, code(token.raw[start:end])) for start, end in shown_values(token))
    return apply_edits(token.raw, edits)


def html_template(tokens: list[Token], line: int, passages: Passages) -> str:
    """Add the passages of HTML that starts on this line, and return its template."""
    tokens = [Token(**vars(token)) for token in tokens]
    break_between_texts(tokens)
    return _template(tokens, line, passages, _escape_text)


def _escape_text(text: str) -> str:
    return escape_braces(escape(text, quote=False))


def _escape_value(text: str) -> str:
    return escape_braces(escape(text))


def _template(
    tokens: list[Token], line: int, passages: Passages, spell: Callable[[str], str]
) -> str:
    template = []
    for run in runs(tokens):
        first_line = line + _outer_space(run[0])[0].count("\n")
        for token in run:
            typed = token.raw
            if token.attributes:
                token.raw = _tag_template(token, line, passages)
            line += typed.count("\n")
        template.append(_run_template(run, first_line, passages, spell))
    return "".join(template)


def _tag_template(tag: Token, line: int, passages: Passages) -> str:
    edits, counted = [], 0
    for start, end in shown_values(tag):
        line, counted = line + tag.raw.count("\n", counted, start), start
        value, first = tag.raw[start:end], len(passages)
        quote, source = (value[0], value[1:-1]) if value[0] in "\"'" else ('"', value)
        content = _template(split_at_code(source), line, passages, _escape_value)
        edits.append(Edit(start, end, passages.framed(first, value, quote + content + quote)))
    return apply_edits(tag.raw, edits)


def _run_template(
    tokens: list[Token], line: int, passages: Passages, spell: Callable[[str], str]
) -> str:
    """`spell` escapes text."""
    typed = "".join(token.raw for token in tokens)
    if tokens[0].role == "break" or typed.isspace():
        return typed
    inline = SegmentBuilder()
    add_markup = {"open": inline.open, "close": inline.close, "atom": inline.add_atom}
    for token in tokens:
        if token.role == "text":
            inline.add_text(unwrapped(unescape(token.raw)), spell)
        else:
            add_markup[token.role](token.raw)
    if not (source := inline.segment):
        return typed
    return passages.add(source, line, typed, partial(_spelled, tokens, inline, spell))


def _spelled(
    tokens: list[Token], inline: SegmentBuilder, spell: Callable[[str], str], target: str
) -> str | None:
    if (parts := inline.parts(target)) is None:
        return None
    parts[::2] = map(spell, parts[::2])
    parts[1::2] = [inline.markup[tag] for tag in parts[1::2]]
    for index in range(1, len(parts), 2):
        if parts[index - 1].endswith("{") and parts[index].startswith("{"):
            parts[index - 1] = parts[index - 1][:-1] + "&#123;"
    return _outer_space(tokens[0])[0] + "".join(parts) + _outer_space(tokens[-1])[1]


def _outer_space(token: Token) -> tuple[str, str]:
    """Return the white space at each end of a text, as it was typed."""
    spaces = list(_SPACE.finditer(token.raw)) if token.role == "text" else []
    before = spaces[0][0] if spaces and spaces[0].start() == 0 else ""
    return before, spaces[-1][0] if spaces and spaces[-1].end() == len(token.raw) else ""
