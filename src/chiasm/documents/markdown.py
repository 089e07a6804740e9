"""Markdown: CommonMark, with tables, strikethrough and front matter.

The parser says which lines hold running text, and only that text is replaced. Markers, code, link
targets and the layout around them are never rendered, so they stay as they were typed.
"""

import re
from collections.abc import Iterator
from functools import partial

from chiasm.bilingual.line_ends import check_line_ends
from chiasm.documents.document import Document, Rewritten
from chiasm.documents.edits import Edit, apply_edits
from chiasm.documents.html import check_references, rewrite_html
from chiasm.documents.markdown_inline import parser, rewrite_inline
from chiasm.documents.segments import Translate, TranslateOne, in_one_batch, split_outer_space

_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?=\S).*?^(?:\1|\.\.\.)[ \t]*\r?$)?",
    re.DOTALL | re.MULTILINE,
)
_LONE_TAG = re.compile(r"<[^<>]*>[ \t]*\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")


def rewrite_markdown_file(document: Document) -> Rewritten:
    """Translate a Markdown file, and encode the result as UTF-8."""
    text = document.text()
    check_line_ends(text, document.name)
    check_references(text, document.name)
    return Rewritten(translate_markdown(text, document.translate).encode())


def translate_markdown(text: str, translate: Translate) -> str:
    """Translate the running text. A paragraph that was wrapped comes back on one line."""
    front_matter = _FRONT_MATTER.match(text)
    start = front_matter.end() if front_matter else 0
    return text[:start] + in_one_batch(partial(_rewrite, text[start:]), translate)


def _rewrite(text: str, translate: TranslateOne) -> str:
    references: dict[str, object] = {}
    tokens = parser().parse(text, references)
    lines = [line.span() for line in _LINE.finditer(text)]
    edits, done, is_cell = [], 0, False
    for token in tokens:
        if token.type in ("inline", "html_block") and token.map and token.content.strip():
            source = token.content.strip()
            typed = source.replace("|", r"\|") if is_cell else source
            spans = list(_spans(text, typed, lines[token.map[0] : token.map[1]], done))
            if len(spans) <= source.count("\n"):
                continue
            done = spans[-1][1]
            if token.type == "inline":
                draft = rewrite_inline(source, references, translate, is_cell)
            else:
                draft = _html_block(source, translate)
            if draft != source:
                draft = _as_cell(draft) if is_cell else _with_margins(draft, source, text, spans)
                edits.append(Edit(spans[0][0], done, draft))
        is_cell = token.type in ("th_open", "td_open")
    return apply_edits(text, edits)


def _html_block(source: str, translate: TranslateOne) -> str:
    """Translate a block of HTML. A first tag keeps its own line, which makes it a block."""
    draft = rewrite_html(source, translate)
    if _LONE_TAG.match(source) and not _LONE_TAG.match(draft):
        return re.sub(r"\A(<[^<>]*>) ?", r"\1\n", draft)
    return draft


def _spans(
    text: str, content: str, lines: list[tuple[int, int]], done: int
) -> Iterator[tuple[int, int]]:
    """Yield the span in `text` of each line of a block's content."""
    for line, (start, end) in zip(content.split("\n"), lines, strict=False):
        line = line.lstrip(" \t")
        if (place := text.find(line, max(start, done), end)) >= 0:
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
