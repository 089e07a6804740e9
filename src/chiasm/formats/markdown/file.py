"""Markdown: CommonMark, with front matter and the common dialects.

The parser says which lines hold running text, and only that text is replaced. Markers, code, link
targets and the layout around them are never rendered, so they stay as they were typed.
"""

import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from markdown_it.token import Token

from chiasm.errors import ChiasmError
from chiasm.formats.document import Utf8Document
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import ReadOptions
from chiasm.formats.html.file import html_outline, html_template
from chiasm.formats.html.references import check_references
from chiasm.formats.html.tokens import tokenize
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.markdown.anchors import Anchors, with_anchors
from chiasm.formats.markdown.inline import inline_outline, inline_template, statement_order
from chiasm.formats.markdown.parser import MOST_LEVELS, parser
from chiasm.formats.passages import Passages, Spell
from chiasm.formats.segments import split_outer_space

#: After a blank line, only a key tells front matter from the text between two rules.
_KEY = r"""(?=(?:\s|\#[^\n]*\n)*(?:[\w"'.-]+[ \t]*(?::\s|=)|\[[\w.]+\]\s))"""
_FRONT_MATTER = re.compile(
    rf"""\ufeff? (?: (?P<blank>(?:[ \t]*\r?\n)+)? (?P<fence>---|\+\+\+) [ \t]*\r?\n
    (?:(?(blank)(?!)|(?=\S))|{_KEY}) .*? ^(?:(?P=fence)|\.\.\.)[ \t]*\r?$ )?""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_LONE_TAG = re.compile(r"<[^<>]*>[ \t]*\n")
_PARAGRAPH = ["paragraph_open", "inline", "paragraph_close"]
_CELLS = ("th_open", "td_open")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")


class MarkdownFile(Utf8Document):
    """A paragraph that was wrapped is written on one line."""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        check_line_ends(self._text, name)
        check_references(self._text, name)
        start = found.end() if (found := _FRONT_MATTER.match(self._text)) else 0
        self._front_matter, self._body = self._text[:start], self._text[start:]
        self._first_line = self._front_matter.count("\n") + 1
        self._references: dict[str, Any] = {}
        self._tokens = parser().parse(self._body, self._references)
        for token in self._tokens:
            if token.map and token.nesting > 0 and token.level >= MOST_LEVELS - 1:
                raise ChiasmError(
                    f"{name}, line {self._first_line + token.map[0]}: lists or quotes are nested "
                    f"too deeply. Keep them to {MOST_LEVELS // 2 - 1} levels."
                )

    def _outline(self, written: Collection[str]) -> list[object]:
        """List the front matter, the link definitions, and each block without its words."""
        links = self._references.get("references", {})
        blocks = ((t.type, t.markup, t.info, self._markup(t.type, t.content)) for t in self._tokens)
        return [self._front_matter, {name: link["href"] for name, link in links.items()}, *blocks]

    def _markup(self, kind: str, content: str) -> object:
        if kind == "inline":
            return inline_outline(content, self._references), statement_order(content)
        return html_outline(tokenize(content.strip())) if kind == "html_block" else content

    def _read_template(self, passages: Passages) -> str:
        text, edits, done = self._body, [], 0
        anchors = Anchors(text, self.options.linked_fragments)
        lines = [line.span() for line in _LINE.finditer(text)]
        for parent, token in zip([Token("", "", 0), *self._tokens], self._tokens, strict=False):
            if token.type not in ("inline", "html_block") or not token.map:
                continue
            source, is_cell = token.content.strip(), parent.type in _CELLS
            spans = list(_spans(text, token, is_cell, lines[token.map[0] : token.map[1]], done))
            if not source or len(spans) <= source.count("\n"):
                continue
            start, done, first = spans[0][0], spans[-1][1], len(passages)
            content = self._block(token, parent, self._first_line + token.map[0], passages)
            finish = _as_cell if is_cell else partial(_with_margins, source, text, spans)
            if parent.type == "heading_open" and (own := anchors.of(source)):
                finish = partial(with_anchors, own, source)
            edits.append(
                Edit(start, done, passages.framed(first, text[start:done], content, finish))
            )
        return self._front_matter + apply_edits(text, edits)

    def _block(self, token: Token, parent: Token, line: int, passages: Passages) -> str:
        source = token.content.strip()
        if token.type == "html_block":
            return self._html_block(source, line, passages)
        blocks = _PARAGRAPH if parent.type == "paragraph_open" else None
        fits = partial(self._is_same_block, "inline", blocks, source)
        return inline_template(
            source, line, self._references, passages, fits, parent.type in _CELLS
        )

    def _html_block(self, source: str, line: int, passages: Passages) -> str:
        """Add the passages of a block of HTML. Its first run decides whether it is still one."""
        first = len(passages)
        content = html_template(tokenize(source), line, passages)
        keep_lone_tag = partial(_with_lone_tag, source)

        def checked(number: int, spell: Spell, target: str) -> str | None:
            if (spelling := spell(target)) is None:
                return None
            draft = keep_lone_tag(passages.filled(content, {number: spelling}))
            fits = self._is_same_block("html_block", ["html_block"], source, draft)
            return spelling if fits else None

        if (number := passages.first_outermost(content)) is not None:
            passage = passages[number]
            passages[number] = passage._replace(spell=partial(checked, number, passage.spell))
        return passages.framed(first, source, content, keep_lone_tag)

    def _is_same_block(self, kind: str, blocks: list[str] | None, source: str, draft: str) -> bool:
        """Tell whether a draft has its source's markup, and by itself would be these `blocks`.

        Markup can mean something else in a new place, as a comment does at the start of a line.
        """
        return self._markup(kind, draft) == self._markup(kind, source) and (
            blocks is None or [block.type for block in parser().parse(draft)] == blocks
        )


def _with_lone_tag(source: str, draft: str) -> str:
    """Keep a first tag on its own line, which makes its block one of HTML."""
    if _LONE_TAG.match(source) and not _LONE_TAG.match(draft):
        return re.sub(r"\A(<[^<>]*>) ?", r"\1\n", draft)
    return draft


def _spans(
    text: str, token: Token, is_cell: bool, lines: list[tuple[int, int]], done: int
) -> Iterator[tuple[int, int]]:
    """Yield the span in `text` of each line of a block's content.

    A marker may hold the same words, so text that ends its line is sought from the right.
    """
    content = token.content.strip().replace("|", r"\|" if is_cell else "|")
    column = token.meta.get("column", 0)
    find = text.find if is_cell or column else text.rfind
    for line, (start, end) in zip(content.split("\n"), lines, strict=False):
        line = line.lstrip(" \t")
        if (place := find(line, max(start + column, done), end)) >= 0:
            yield place, place + len(line)


def _as_cell(draft: str) -> str:
    """Escape a draft's bars, and keep a final backslash from escaping the bar after the cell."""
    return draft.replace("|", r"\|") + " " * draft.endswith("\\")


def _with_margins(source: str, text: str, spans: list[tuple[int, int]], draft: str) -> str:
    """Give a draft's later lines the line end and the quote and list markers of the source's."""
    if len(spans) == 1:
        return draft
    indent = split_outer_space(source.rpartition("\n")[2])[0]
    return draft.replace("\n", text[spans[-2][1] : spans[-1][0]].removesuffix(indent))
