"""Markdown: CommonMark, with front matter and the common dialects.

The parser says which lines hold running text, and only that text is replaced. Markers, code, link
targets and the layout around them are never rendered, so they stay as they were typed.
"""

import logging
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from markdown_it.token import Token

from chiasm.documents.document import Document, Rewritten
from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.html.file import html_outline, rewrite_html
from chiasm.formats.html.references import check_references
from chiasm.formats.html.templates import statements
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.markdown.inline import inline_outline, rewrite_inline
from chiasm.formats.markdown.parser import MOST_LEVELS, parser
from chiasm.formats.segments import Translate, TranslateOne, in_one_batch, split_outer_space

#: After a blank line, only a key tells front matter from the text between two rules.
_KEY = r"""(?=(?:\s|\#[^\n]*\n)*(?:[\w"'.-]+[ \t]*(?::\s|=)|\[[\w.]+\]\s))"""
_FRONT_MATTER = re.compile(
    rf"""\ufeff? (?: (?P<blank>(?:[ \t]*\r?\n)+)? (?P<fence>---|\+\+\+) [ \t]*\r?\n
    (?:(?(blank)(?!)|(?=\S))|{_KEY}) .*? ^(?:(?P=fence)|\.\.\.)[ \t]*\r?$ )?""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_LONE_TAG = re.compile(r"<[^<>]*>[ \t]*\n")
_PARAGRAPH = ["paragraph_open", "inline", "paragraph_close"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")


def rewrite_markdown_file(document: Document) -> Rewritten:
    """Translate a Markdown file, and encode the result as UTF-8."""
    text = document.text()
    check_line_ends(text, document.name)
    check_references(text, document.name)
    _check_depth(text, document.name)
    content = translate_markdown(text, document.translate).encode()
    return Rewritten(content, outline=lambda file: markdown_outline(file.text()), encoding="utf-8")


def translate_markdown(text: str, translate: Translate) -> str:
    """Translate the running text. A paragraph that was wrapped comes back on one line."""
    front_matter, body = _split_front_matter(text)
    references: dict[str, Any] = {}
    tokens = parser().parse(body, references)
    return front_matter + in_one_batch(partial(_rewrite, body, tokens, references), translate)


def markdown_outline(text: str) -> list[object]:
    """List the front matter, the link definitions, and each block without its words."""
    front_matter, body = _split_front_matter(text)
    references: dict[str, Any] = {}
    tokens = parser().parse(body, references)
    targets = {name: link["href"] for name, link in references.get("references", {}).items()}
    blocks = ((t.type, t.markup, t.info, _markup(t.type, t.content, references)) for t in tokens)
    return [front_matter, targets, *blocks]


def _markup(kind: str, content: str, references: dict[str, Any]) -> object:
    if kind == "inline":
        order = [code.split() for code in statements(content)]
        return inline_outline(content, references), order
    return html_outline(content.strip()) if kind == "html_block" else content


def _split_front_matter(text: str) -> tuple[str, str]:
    front_matter = _FRONT_MATTER.match(text)
    start = front_matter.end() if front_matter else 0
    return text[:start], text[start:]


def _check_depth(text: str, name: str) -> None:
    front_matter, body = _split_front_matter(text)
    for token in parser().parse(body):
        if token.map and token.nesting > 0 and token.level >= MOST_LEVELS - 1:
            line = front_matter.count("\n") + token.map[0] + 1
            raise ChiasmError(
                f"{name}, line {line}: lists or quotes are nested too deeply. "
                f"Keep them to {MOST_LEVELS // 2 - 1} levels."
            )


def _rewrite(
    text: str, tokens: list[Token], references: dict[str, Any], translate: TranslateOne
) -> str:
    lines = [line.span() for line in _LINE.finditer(text)]
    edits, done = [], 0
    for parent, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        source, is_cell = token.content.strip(), parent.type in ("th_open", "td_open")
        spans = list(_spans(text, token, is_cell, lines[token.map[0] : token.map[1]], done))
        if not source or len(spans) <= source.count("\n"):
            continue
        done = spans[-1][1]
        if token.type == "inline":
            draft = rewrite_inline(source, references, translate, is_cell)
        else:
            draft = _html_block(source, translate)
        if draft != source and _is_same_block(draft, token, parent, references):
            draft = _as_cell(draft) if is_cell else _with_margins(draft, source, text, spans)
            edits.append(Edit(spans[0][0], done, draft))
    return apply_edits(text, edits)


def _is_same_block(draft: str, token: Token, parent: Token, references: dict[str, Any]) -> bool:
    """Tell whether a draft reads as its source does, and warn if not.

    Markup can mean something else in a new place, as a comment does at the start of a line.
    """
    source = token.content.strip()
    is_same = _markup(token.type, draft, references) == _markup(token.type, source, references)
    if parent.type == "paragraph_open" or token.type == "html_block":
        expected = ["html_block"] if token.type == "html_block" else _PARAGRAPH
        is_same &= [block.type for block in parser().parse(draft)] == expected
    if not is_same:
        logging.getLogger("chiasm").warning(
            f"Left as it is, because its translation has other markup: {source}"
        )
    return is_same


def _html_block(source: str, translate: TranslateOne) -> str:
    """Translate a block of HTML. A first tag keeps its own line, which makes it a block."""
    draft = rewrite_html(source, translate)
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


def _with_margins(draft: str, source: str, text: str, spans: list[tuple[int, int]]) -> str:
    """Give a draft's later lines the line end and the quote and list markers of the source's."""
    if len(spans) == 1:
        return draft
    indent = split_outer_space(source.rpartition("\n")[2])[0]
    return draft.replace("\n", text[spans[-2][1] : spans[-1][0]].removesuffix(indent))
