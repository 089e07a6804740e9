"""HTML pages and fragments.

The text is cut into tokens that add up to it exactly, and only runs of inline content and the
values of `alt` and `title` are rewritten. No tree is built, so nothing is tidied or added.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from html import escape, unescape
from html.parser import HTMLParser
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.plain_text import unwrapped
from chiasm.documents.segments import (
    SegmentBuilder,
    Translate,
    TranslateOne,
    in_one_batch,
    split_outer_space,
)
from chiasm.errors import ChiasmError


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_INLINE = _names(
    "a abbr b bdi bdo big cite code data del dfn em font i img input ins kbd mark math q s samp "
    "small span strike strong sub sup time tt u var wbr"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
VERBATIM = _names("code kbd math pre samp script style svg textarea tt var")
#: The start tags that end an element whose end tag may be left out.
_ENDED_BY = {
    "p": _names(
        "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 "
        "h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul"
    ),
    "li": _names("li"),
    "option": _names("option optgroup"),
    "head": _names("body"),
    "tr": _names("tr tbody tfoot"),
    **dict.fromkeys(("dt", "dd"), _names("dt dd")),
    **dict.fromkeys(("td", "th"), _names("td th tr tbody tfoot")),
}
_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]+)(\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""")
_ENDLESS_REFERENCE = re.compile("&#[0-9]{4301}")

_escape_text = partial(escape, quote=False)


@dataclass
class _Token:
    start: int
    #: A break ends a run of inline content. An atom stands in one as a word does.
    role: Literal["text", "open", "close", "atom", "break"]
    has_attributes_to_translate: bool = False
    raw: str = ""


class _Element(NamedTuple):
    name: str
    token: _Token
    is_verbatim: bool


class _Tokenizer(HTMLParser):
    """Cuts HTML into tokens. A start tag is a break, unless it proves to hold only inline text."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._open: list[_Element] = []
        self._open_counts: Counter[str] = Counter()
        self._last_break = -1
        self._add("break")
        self.feed(text)
        self.close()
        ends = [token.start for token in self.tokens[1:]]
        for token, end in zip(self.tokens, [*ends, len(text)], strict=True):
            token.raw = text[token.start : end]

    def _add(self, role: Literal["text", "close", "atom", "break"]) -> _Token:
        line, column = self.getpos()
        self.tokens.append(_Token(self._line_starts[line - 1] + column, role))
        return self.tokens[-1]

    @property
    def _is_verbatim(self) -> bool:
        return bool(self._open) and self._open[-1].is_verbatim

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, dict(attrs), tag in _VOID)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, dict(attrs), True)

    def _start(self, name: str, attributes: dict[str, str | None], is_empty: bool) -> None:
        while self._open and name in _ENDED_BY.get(self._open[-1].name, ()):
            self._pop()
        wish = (attributes.get("translate") or "").lower()
        is_verbatim = name in VERBATIM or wish == "no" or (self._is_verbatim and wish != "yes")
        token = self._add("atom" if is_empty and name in _INLINE else "break")
        token.has_attributes_to_translate = not is_verbatim
        if name not in _INLINE or (self._is_verbatim and not is_verbatim):
            self._last_break = token.start
        if not is_empty:
            self._open.append(_Element(name, token, is_verbatim))
            self._open_counts[name] += 1

    def _pop(self) -> _Element:
        self._open_counts[self._open[-1].name] -= 1
        return self._open.pop()

    def handle_endtag(self, tag: str) -> None:
        token = self._add("break")
        if self._open_counts[tag]:
            while (element := self._pop()).name != tag:
                self._last_break = token.start
            if self._last_break < element.token.start:
                element.token.role = "atom" if element.is_verbatim else "open"
                token.role = "atom" if element.is_verbatim else "close"
                return
        self._last_break = token.start

    def handle_data(self, data: str) -> None:
        self._add("atom" if self._is_verbatim else "text")

    def handle_comment(self, data: str) -> None:
        self._add("atom")

    handle_pi = unknown_decl = handle_comment

    def parse_html_declaration(self, i: int) -> int:
        """Read any `<![` but CDATA as a comment, as browsers do. Older Pythons fail on most."""
        if self.rawdata.startswith("<![", i) and not self.rawdata.startswith("<![CDATA[", i):
            return self.parse_bogus_comment(i)
        return super().parse_html_declaration(i)

    def handle_decl(self, decl: str) -> None:
        self._last_break = self._add("break").start


def rewrite_html_file(document: Document) -> Rewritten:
    """Translate an HTML file, and keep its encoding, which the page may state."""
    text = document.text()
    check_references(text, document.name)
    translated = translate_html(text, document.translate)
    return Rewritten(translated.encode(document.encoding, "xmlcharrefreplace"))


def check_references(text: str, name: str) -> None:
    """Refuse a character reference of more digits than `int` reads, on which the parser fails."""
    if reference := _ENDLESS_REFERENCE.search(text):
        line = text.count("\n", 0, reference.start()) + 1
        raise ChiasmError(
            f"{name}, line {line}: a character reference has thousands of digits. "
            "Correct it, or write its & as &amp;."
        )


def translate_html(text: str, translate: Translate) -> str:
    """Translate a page's running text and its `alt` and `title` values, in one batch."""
    body = text.removeprefix("\ufeff")
    return text[: len(text) - len(body)] + in_one_batch(partial(rewrite_html, body), translate)


def rewrite_html(text: str, translate: TranslateOne) -> str:
    parts = []
    for is_break, run in groupby(_Tokenizer(text).tokens, lambda token: token.role == "break"):
        if is_break:
            parts += [_markup(token, translate) for token in run]
        else:
            parts.append(_run(list(run), translate))
    return "".join(parts)


def rewrite_attributes(tag: str, translate: TranslateOne) -> str:
    """Return a start tag with its `alt` and `title` translated."""

    def rewrite(attribute: re.Match[str]) -> str:
        name, equals, value = attribute.groups()
        if name.lower() not in ("alt", "title"):
            return attribute[0]
        quote = value[0] if value[0] in "\"'" else '"'
        source = unwrapped(unescape(value.strip(quote)))
        if not any(map(str.isalpha, source)) or (translation := translate(source)) == source:
            return attribute[0]
        return name + equals + quote + escape(translation) + quote

    return _ATTRIBUTE.sub(rewrite, tag)


def _markup(token: _Token, translate: TranslateOne) -> str:
    if token.has_attributes_to_translate:
        return rewrite_attributes(token.raw, translate)
    return token.raw


def _run(tokens: list[_Token], translate: TranslateOne) -> str:
    inline = SegmentBuilder()
    raws = [_markup(token, translate) for token in tokens]
    for token, raw in zip(tokens, raws, strict=True):
        if token.role == "text":
            inline.add_text(unwrapped(unescape(raw)), _escape_text)
        else:
            {"open": inline.open, "close": inline.close, "atom": inline.add_atom}[token.role](raw)
    whole = "".join(raws)
    parts = inline.translated(translate)
    if parts is None:
        return whole
    parts[::2] = map(_escape_text, parts[::2])
    parts[1::2] = [inline.markup[tag] for tag in parts[1::2]]
    before = split_outer_space(raws[0])[0] if tokens[0].role == "text" else ""
    after = raws[-1][len(raws[-1].rstrip()) :] if tokens[-1].role == "text" else ""
    return before + "".join(parts) + after
