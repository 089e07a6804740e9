"""Cutting HTML into tokens that add up to it exactly. No tree is built, so nothing is tidied."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from chiasm.formats.html.templates import TEMPLATE, is_statement, masked

Attributes = Mapping[str, str | None]
#: A break ends a run of inline content. An atom stands in one as a word does.
Role = Literal["text", "open", "close", "atom", "break"]


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_INLINE = _names(
    "a abbr b bdi bdo big cite code data del dfn em font i img input ins kbd mark math q s samp "
    "small span strike strong sub sup svg time tt u var wbr acronym nobr"
)
#: Like custom elements, these may be words of a sentence, or each a text of its own.
_AMBIGUOUS = _names("button label meter output progress slot")
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_VERBATIM = _names("code kbd math pre samp script style svg textarea tt var")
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


@dataclass
class Token:
    role: Role
    raw: str = ""
    #: Only a start tag has these three.
    name: str = ""
    attributes: Attributes = field(default_factory=dict)
    has_attributes_to_translate: bool = False


class _Element(NamedTuple):
    name: str
    place: int
    is_verbatim: bool


def tokenize(text: str) -> list[Token]:
    """Cut a page into tokens. Code between tags is an atom or a break, and in a tag part of it."""
    tokens = []
    for token in _Tokenizer(text).tokens:
        tokens += split_at_code(token.raw) if token.role == "text" else [token]
    for run in runs(tokens):
        _break_unpaired(run)
    return tokens


def split_at_code(text: str) -> list[Token]:
    """Cut text that has no tags into its words and its templates' code."""
    tokens, done = [], 0
    for code in TEMPLATE.finditer(text):
        role: Role = "break" if is_statement(code[0]) else "atom"
        tokens += [Token("text", text[done : code.start()]), Token(role, code[0])]
        done = code.end()
    return [token for token in (*tokens, Token("text", text[done:])) if token.raw]


def runs(tokens: list[Token]) -> list[list[Token]]:
    """Group tokens into runs of breaks and runs of inline content."""
    return [list(run) for _, run in groupby(tokens, lambda token: token.role == "break")]


def break_between_texts(tokens: list[Token]) -> None:
    """Make a break of each label, button or custom element that has no words beside it."""
    for run in runs(tokens):
        for token in list(_standing_alone(run)):
            token.role = "break"
        _break_unpaired(run)


def _standing_alone(run: list[Token]) -> Iterator[Token]:
    """Yield both tags of each ambiguous element that is in no sentence."""
    # Each scope is the run or an ambiguous element, and is known by its start tag's place.
    scopes, opened, with_words = [-1], [], set()
    elements: list[tuple[int, int, int]] = []
    for place, token in enumerate(run):
        if token.role == "text" and any(map(str.isalpha, unescape(token.raw))):
            with_words.add(scopes[-1])
        elif token.role == "open":
            opened.append(place)
            scopes += [place] * _is_ambiguous(token.name)
        elif token.role == "close" and opened.pop() == scopes[-1]:
            elements.append((scopes.pop(), place, scopes[-1]))
    for start, end, scope in sorted(elements):
        if scope in with_words:
            with_words.add(start)
        else:
            yield from (run[start], run[end])


def _break_unpaired(run: list[Token]) -> None:
    """Make a break of each inline tag that a break has parted from its partner."""
    opened: list[Token] = []
    for token in (*run, Token("break")):
        if token.role == "open":
            opened.append(token)
        elif token.role == "close" and opened:
            opened.pop()
        elif token.role in ("close", "break"):
            for parted in (*opened, token):
                parted.role = "break"
            opened.clear()


def _is_ambiguous(name: str) -> bool:
    return name in _AMBIGUOUS or "-" in name


def _is_marked(attributes: Attributes) -> bool | None:
    """Tell whether an element asks not to be translated, or None if it does not say."""
    if "notranslate" in (attributes.get("class") or "").split():
        return True
    wish = (attributes.get("translate", "inherit") or "").lower()
    return {"no": True, "yes": False, "": False}.get(wish)


def is_verbatim(start_tag: Token) -> bool:
    """Tell whether this tag, by itself, keeps its element's content from being translated."""
    return start_tag.name in _VERBATIM or bool(_is_marked(start_tag.attributes))


class _Tokenizer(HTMLParser):
    """A start tag is a break, unless it proves to hold only inline text."""

    def __init__(self, text: str) -> None:
        super().__init__()
        page = masked(text)
        self.tokens: list[Token] = []
        self._starts: list[int] = []
        self._line_starts = [0, *accumulate(len(line) + 1 for line in page.split("\n"))]
        self._open: list[_Element] = []
        self._open_counts: Counter[str] = Counter()
        self._last_break = -1
        self._add("break")
        self.feed(page)
        self.close()
        ends = [*self._starts[1:], len(text)]
        for token, start, end in zip(self.tokens, self._starts, ends, strict=True):
            token.raw = text[start:end]

    def _add(self, role: Role) -> int:
        line, column = self.getpos()
        self._starts.append(self._line_starts[line - 1] + column)
        self.tokens.append(Token(role))
        return len(self.tokens) - 1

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
        is_marked = _is_marked(attributes)
        is_kept = self._is_verbatim if is_marked is None else is_marked
        is_inline = is_kept if self._is_verbatim else name in _INLINE or _is_ambiguous(name)
        place = self._add("atom" if is_empty and is_inline else "break")
        token = self.tokens[place]
        token.name, token.attributes = name, attributes
        token.has_attributes_to_translate = not is_kept and name not in ("script", "style")
        if not is_inline:
            self._last_break = place
        if not is_empty:
            self._open.append(_Element(name, place, is_kept or name in _VERBATIM))
            self._open_counts[name] += 1

    def _pop(self) -> _Element:
        self._open_counts[self._open[-1].name] -= 1
        return self._open.pop()

    def handle_endtag(self, tag: str) -> None:
        place = self._add("break")
        if self._open_counts[tag]:
            while (element := self._pop()).name != tag:
                self._last_break = place
            if self._last_break < element.place:
                self.tokens[element.place].role = "atom" if element.is_verbatim else "open"
                self.tokens[place].role = "atom" if element.is_verbatim else "close"
                return
        self._last_break = place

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
        self._last_break = self._add("break")
