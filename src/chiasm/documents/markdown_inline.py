"""The running text of a Markdown block as a segment, and back."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from chiasm.documents.edits import Edit, apply_edits
from chiasm.documents.html import VERBATIM, rewrite_attributes
from chiasm.documents.plain_text import unwrapped
from chiasm.documents.segments import SegmentBuilder, TranslateOne
from chiasm.text.markup.nesting import nested_pairs

_Rule = Callable[[StateInline, bool], bool]

#: Text to CommonMark, but markup to its common dialects: addresses, footnote marks, task boxes,
#: alerts, templates, heading ids and formulas.
_DIALECT = re.compile(
    r"""(?:https?://|www\.) [^\s<>\[\]`\u3000-\u303f]* [^\s<>\[\]`\u3000-\u303f.,;:!?)"'*_~]
    | \[\^[^\]\s]+\]:? | ^\[[ xX]\](?=[ ]) | ^\[![A-Z]+\]\n?
    | \{\{[^{}]*\}\} | \{%[^{}]*%\} | \{[\#:][^{}]*\}
    | \$\$[^$]+\$\$ | \$[^\s$\d`](?:[^$`]*[^\s$`])?\$(?!\w)""",
    re.VERBOSE,
)
_PLAIN = re.compile(r"(?:(?!https?://|www\.)[^\n!$&*<\[\\\]_`{~])+")
_SPECIAL = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;|$)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARKER = re.compile(
    r"(?m)^([ \t]*)(\d+(?=[.)](?:\s|$))|(?=[>=]|#+(?:\s|$)|[-+](?:[\s-]|$)))"
)
_TITLE = re.compile(r"""(?s)(?<=\s)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')(?=\s*\)$)""")
_HTML_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_NO_TRANSLATION = re.compile(r"""(?i)\stranslate\s*=\s*["']?no\b""")
_EMPHASIS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "del"}


@cache
def parser() -> MarkdownIt:
    """Return a Markdown parser whose inline tokens have their source span in `meta`."""
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.disable(["inline", "fragments_join"])
    ruler = markdown.inline.ruler
    ruler.at("text", _text_or_dialect)
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        ruler.at(name, _noting_spans(name, rule))
    return markdown


def _text_or_dialect(state: StateInline, silent: bool) -> bool:
    dialect = _DIALECT.match(state.src, state.pos, state.posMax)
    found = dialect or _PLAIN.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if dialect and not silent:
        state.push("dialect", "", 0)
    elif not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _noting_spans(name: str, rule: _Rule) -> _Rule:
    def noting(state: StateInline, silent: bool) -> bool:
        # Pending text becomes a token first, but a line break may trim all of it away.
        start, count = state.pos, len(state.tokens) + (bool(state.pending) and name != "newline")
        if not rule(state, silent):
            return False
        new = [] if silent else state.tokens[count:]
        if name in ("emphasis", "strikethrough"):
            for token in new:
                token.meta["span"] = start, start + len(token.content)
                start += len(token.content)
        elif name == "link" and new:
            label_end = state.md.helpers.parseLinkLabel(state, start, True)
            new[0].meta["span"] = start, start + 1
            new[-1].meta.update(span=(label_end, state.pos), opening=new[0])
        else:
            for token in new:
                token.meta["span"] = start, state.pos
        return True

    return noting


def _parse(text: str, references: dict[str, Any]) -> list[Token]:
    return parser().inline.parse(text, parser(), references, [])


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def rewrite_inline(
    source: str, references: dict[str, Any], translate: TranslateOne, is_cell: bool = False
) -> str:
    """Translate a block's running text. In a table's cell, the caller escapes the bars."""
    tokens = _parse(source, references)
    reader = _InlineReader(source, references, translate)
    reader.read(tokens)
    parts = reader.inline.translated(translate)
    if parts is None:
        return reader.with_new_markup()
    markup = reader.inline.markup
    _move_spaces_out(parts, markup)
    for index in range(0, len(parts), 2):
        text = _escape(parts[index]) if is_cell else _escape(parts[index]).replace("|", r"\|")
        following = markup[parts[index + 1]] if index + 1 < len(parts) else ""
        if following.startswith("[") and text.endswith("!"):
            text = text[:-1] + r"\!"
        if index and markup[parts[index - 1]].endswith("]") and text.startswith(("(", ":")):
            text = "\\" + text
        parts[index] = text
    draft = _joined(parts, markup)
    if _emphasis(_parse(draft, references)) != _emphasis(tokens):
        # Markers count only beside certain characters, which tags need not mind.
        draft = _joined(parts, {tag: _as_html(tag, typed) for tag, typed in markup.items()})
    return draft


def _move_spaces_out(parts: list[str], markup: dict[str, str]) -> None:
    tags = [i for i in range(1, len(parts), 2) if markup[parts[i]] in _EMPHASIS]
    for i in reversed(tags):
        if parts[i].startswith("<g") and parts[i + 1].startswith(" "):
            parts[i - 1], parts[i + 1] = parts[i - 1].rstrip(" ") + " ", parts[i + 1].lstrip(" ")
    for i in tags:
        if parts[i].startswith("</") and parts[i - 1].endswith(" "):
            parts[i - 1], parts[i + 1] = parts[i - 1].rstrip(" "), " " + parts[i + 1].lstrip(" ")


def _joined(parts: list[str], markup: dict[str, str]) -> str:
    text = "".join(markup[part] if index % 2 else part for index, part in enumerate(parts))
    text = re.sub(r"(?<=\s)#+$", r"\\\g<0>", text.removesuffix("\\\n").strip())
    return _BLOCK_MARKER.sub(r"\1\2\\", text)


def _emphasis(tokens: list[Token]) -> list[str]:
    return sorted(token.type for token in tokens if token.tag in ("em", "strong", "s"))


def _as_html(tag: str, typed: str) -> str:
    if typed not in _EMPHASIS or tag.startswith("<x"):
        return typed
    return f"<{'/' * tag.startswith('</')}{_EMPHASIS[typed]}>"


class _InlineReader:
    """Turns tokens into text and tags. Titles and pictures' descriptions are translated here."""

    def __init__(self, source: str, references: dict[str, Any], translate: TranslateOne) -> None:
        self.inline = SegmentBuilder()
        self._source, self._references, self._translate = source, references, translate
        self._text = ""
        self._changes: list[Edit] = []

    def with_new_markup(self) -> str:
        """Return the source with only its titles and descriptions translated."""
        return apply_edits(self._source, self._changes)

    def read(self, tokens: list[Token]) -> None:
        partners = _html_pairs(tokens)
        closers = set(partners.values())
        index = 0
        while index < len(tokens):
            token = tokens[index]
            if token.type in ("text", "text_special", "softbreak"):
                self._text += "\n" if token.type == "softbreak" else token.content
            elif token.markup == "autolink":
                self._flush().add_atom(self._typed(token))
                index += 2
            elif index in partners and _is_verbatim(token.content):
                index = partners[index]
                start, end = token.meta["span"][0], tokens[index].meta["span"][1]
                self._flush().add_atom(self._source[start:end])
            elif token.nesting > 0 or index in partners:
                self._flush().open(self._markup(token))
            elif token.nesting < 0 or index in closers:
                self._flush().close(self._markup(token))
            else:
                self._flush().add_atom(self._markup(token))
            index += 1
        self._flush()

    def _flush(self) -> SegmentBuilder:
        self.inline.add_text(unwrapped(self._text), _escape)
        self._text = ""
        return self.inline

    def _typed(self, token: Token) -> str:
        start, end = token.meta["span"]
        return self._source[start:end]

    def _markup(self, token: Token) -> str:
        if token.type == "hardbreak":
            return "\\\n" if self._typed(token).startswith("\\") else "  \n"
        if token.tag in ("em", "strong", "s"):
            return token.markup
        markup = typed = self._typed(token)
        if token.type == "html_inline" and not _is_verbatim(typed):
            markup = rewrite_attributes(typed, self._translate)
        elif token.type == "image":
            markup = self._image(token, typed)
        elif token.type == "link_close":
            markup = self._titled(typed, token.meta["opening"])
        start, end = token.meta["span"]
        self._changes.append(Edit(start, end, markup))
        if token.type == "link_close":
            return _with_label(markup, self._source[token.meta["opening"].meta["span"][1] : start])
        return markup

    def _image(self, token: Token, typed: str) -> str:
        label = token.content
        ending = self._titled(typed[len("![" + label) :], token)
        draft = rewrite_inline(label, self._references, self._translate)
        return "![" + draft + (ending if draft == label else _with_label(ending, label))

    def _titled(self, ending: str, opening: Token) -> str:
        title = unwrapped(str(opening.attrs.get("title", "")))
        if not any(map(str.isalpha, title)) or not _TITLE.search(ending):
            return ending
        if (draft := self._translate(title)) == title:
            return ending
        return _TITLE.sub(lambda _: '"' + re.sub(r'["\\&]', r"\\\g<0>", draft) + '"', ending)


def _with_label(ending: str, label: str) -> str:
    """Spell out the label of `[label]` or `[label][]`, since the link's text is about to change."""
    return f"][{label}]" if ending in ("]", "][]") else ending


def _is_verbatim(tag: str) -> bool:
    name = _HTML_TAG.match(tag)
    return bool((name and name[2].lower() in VERBATIM) or _NO_TRANSLATION.search(tag))


def _html_pairs(tokens: list[Token]) -> dict[int, int]:
    """Map the index of each HTML start tag to that of its end tag in the same Markdown element."""
    partners: dict[int, int] = {}
    levels: list[list[tuple[int, str, bool]]] = [[]]
    for index, token in enumerate(tokens):
        if token.nesting > 0:
            levels.append([])
        elif token.nesting < 0:
            partners |= nested_pairs(levels.pop())
        elif token.type == "html_inline" and (tag := _HTML_TAG.match(token.content)):
            levels[-1].append((index, tag[2].lower(), bool(tag[1])))
    return partners | nested_pairs(levels[0])
