"""HTML pages and fragments.

Only runs of inline content and the attribute values that a reader sees are rewritten.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape, unescape

from chiasm.documents.document import Document, Rewritten
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.html.attributes import shown_values
from chiasm.formats.html.encoding import read_page
from chiasm.formats.html.templates import escape_braces
from chiasm.formats.html.tokens import Token, break_between_texts, runs, split_at_code, tokenize
from chiasm.formats.plain_text import unwrapped
from chiasm.formats.segments import SegmentBuilder, Translate, TranslateOne, in_one_batch

_SPACE = re.compile(r"(?i)(?:\s|&(?:nbsp|ensp|emsp|thinsp|#160|#xa0);)+")


def rewrite_html_file(document: Document) -> Rewritten:
    """Translate an HTML file, and keep its encoding."""
    page = read_page(document)
    translated = translate_html(page.text, document.translate)
    content = document.content if translated == page.text else page.encoded(translated)
    return Rewritten(content, outline=lambda file: html_outline(read_page(file).text))


def html_outline(text: str) -> list[list[str]]:
    """List all that is not text. The markup of a run is sorted, as it moves with its words."""
    outline = []
    for run in runs(tokenize(text)):
        markup = [_without_text(token) for token in run if token.role != "text"]
        outline.append(markup if run[0].role == "break" else sorted(markup))
    return outline


def _without_text(token: Token) -> str:
    def code(value: str) -> str:
        return "".join(sorted(part.raw for part in split_at_code(value) if part.role != "text"))

    edits = (Edit(start, end, code(token.raw[start:end])) for start, end in shown_values(token))
    return apply_edits(token.raw, edits)


def translate_html(text: str, translate: Translate) -> str:
    """Translate a page's running text and its attributes, in one batch."""
    body = text.removeprefix("\ufeff")
    return text[: len(text) - len(body)] + in_one_batch(partial(rewrite_html, body), translate)


def rewrite_html(text: str, translate: TranslateOne) -> str:
    tokens = tokenize(text)
    break_between_texts(tokens)
    tokens = [
        replace(token, raw=_with_attributes(token, translate)) if token.attributes else token
        for token in tokens
    ]
    return _rewritten(tokens, translate, lambda words: escape_braces(escape(words, quote=False)))


def _with_attributes(tag: Token, translate: TranslateOne) -> str:
    edits = []
    for start, end in shown_values(tag):
        value = tag.raw[start:end]
        quote, source = (value[0], value[1:-1]) if value[0] in "\"'" else ('"', value)
        draft = _rewritten(split_at_code(source), translate, lambda s: escape_braces(escape(s)))
        if draft != source:
            edits.append(Edit(start, end, quote + draft + quote))
    return apply_edits(tag.raw, edits)


def _rewritten(tokens: list[Token], translate: TranslateOne, spell: Callable[[str], str]) -> str:
    return "".join(
        _run(run, translate, spell) or "".join(token.raw for token in run) for run in runs(tokens)
    )


def _run(tokens: list[Token], translate: TranslateOne, spell: Callable[[str], str]) -> str | None:
    """Translate a run, or return None if it is to stay. `spell` escapes text."""
    if tokens[0].role == "break":
        return None
    inline = SegmentBuilder()
    add_markup = {"open": inline.open, "close": inline.close, "atom": inline.add_atom}
    for token in tokens:
        if token.role == "text":
            inline.add_text(unwrapped(unescape(token.raw)), spell)
        else:
            add_markup[token.role](token.raw)
    parts = inline.translated(translate)
    if parts is None:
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
