"""The running text of a Markdown block as a segment, and back.

Emphasis is written as `<em>` or `<strong>` where Markdown's markers would not count, as next to
Chinese quotation marks.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from markdown_it.token import Token

from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.html.file import html_outline, html_template
from chiasm.formats.html.templates import TEMPLATE, escape_braces, statements
from chiasm.formats.html.tokens import is_verbatim, tokenize
from chiasm.formats.markdown.anchors import ANCHORS
from chiasm.formats.markdown.parser import ATTRIBUTE_LIST, parser
from chiasm.formats.passages import Passages
from chiasm.formats.plain_text import unwrapped
from chiasm.formats.segments import SegmentBuilder
from chiasm.text.markup.nesting import nested_pairs

_SPECIAL = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;|$)|(?<![^\W_])_|_(?![^\W_])")
#: MkDocs shows a backslash before these.
_REFERENCES = {"<": "&lt;", "&": "&amp;"}
_BLOCK_MARKER = re.compile(
    r"(?m)^([ \t]*)(\d+(?=[.)](?:\s|$))|(?=[>=]|#+(?:\s|$)|[-+](?:[\s-]|$)))"
)
#: A dialect's marker. Not every dialect has a backslash escape for it.
_DIALECT_MARKER = re.compile(r"(?m)^(?:!(?=!!)|\?(?=\?\?)|:(?=::|[ \t])|/(?=//)|%(?=%))")
#: A task's box must stay first, and a block's id or attributes last.
_TASK_BOX = re.compile(r"\[[ xX]\][ \t]+")
_BLOCK_ID = re.compile(rf"(?<=\s)(?:{ATTRIBUTE_LIST}|\^[A-Za-z0-9-]+|\{{/\*[^{{}}]*\*/\}})\Z")
_TITLE = re.compile(r"""(?s)(?<=\s)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')(?=\s*\)$)""")
_HTML_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_EMPHASIS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "del", "==": "mark"}


def _parse(text: str, references: dict[str, Any]) -> list[Token]:
    return parser().inline.parse(text, parser(), references, [])


def _escape(text: str) -> str:
    return escape_braces(_SPECIAL.sub(lambda m: _REFERENCES.get(m[0], "\\" + m[0]), text))


def inline_outline(source: str, references: dict[str, Any]) -> list[str]:
    """List a text's code, link targets and tags, sorted, since they move with their words."""
    found = []
    for token in _parse(ANCHORS.sub("", source), references):
        if token.type in ("link_open", "image"):
            found.append(f"{token.type} {token.attrs.get('href', token.attrs.get('src'))}")
        elif token.type == "code_inline" or _is_reference_or_code(token):
            found.append(" ".join(token.content.split()))
        elif token.type == "html_inline" and token.content.strip("</>") not in _EMPHASIS.values():
            outline = html_outline(tokenize(token.content))
            found.append(" ".join("".join(map("".join, outline)).split()))
    return sorted(found)


def _is_reference_or_code(token: Token) -> bool:
    text = token.content
    return token.type == "dialect" and bool(text[0] in "![" or TEMPLATE.match(text))


def statement_order(text: str) -> list[list[str]]:
    return [code.split() for code in statements(text)]


def inline_template(
    source: str,
    line: int,
    references: dict[str, Any],
    passages: Passages,
    fits: Callable[[str], bool],
    is_cell: bool = False,
) -> str:
    """Add the passages of a block's running text. In a table's cell, the caller escapes the bars.

    `fits` tells whether another text can stand in the place of `source`.
    """
    box, block_id = _TASK_BOX.match(source) or ANCHORS.match(source), _BLOCK_ID.search(source)
    start = box.end() if box else 0
    end = max(start, len(source[: block_id.start()].rstrip())) if block_id else len(source)
    before, words, after = source[:start], source[start:end], source[end:]
    tokens = _parse(words, references)
    reader = _InlineReader(words, line, references, passages)
    reader.read(tokens)
    inline, emphasis, template = reader.inline, _emphasis(tokens), reader.template()

    def spell(target: str) -> str | None:
        if (parts := inline.parts(target)) is None:
            return None
        _escape_parts(parts, inline.markup, is_cell)
        draft = _joined(parts, inline.markup)
        if _emphasis(_parse(passages.filled(draft, {}), references)) != emphasis:
            # Markers count only beside certain characters, which tags need not mind.
            draft = _joined(parts, {t: _as_html(t, typed) for t, typed in inline.markup.items()})
        return draft if fits(before + passages.filled(draft, {}) + after) else None

    if segment := inline.segment:
        template = passages.add(segment, line, template, spell)
    return before + template + after


def _escape_parts(parts: list[str], markup: dict[str, str], is_cell: bool) -> None:
    _move_spaces_out(parts, markup)
    for index in range(0, len(parts), 2):
        text = _escape(parts[index]) if is_cell else _escape(parts[index]).replace("|", r"\|")
        following = markup[parts[index + 1]] if index + 1 < len(parts) else ""
        if following.startswith("[") and text.endswith("!"):
            text = text[:-1] + r"\!"
        if index and markup[parts[index - 1]].endswith("]") and text.startswith(("(", ":")):
            text = "\\" + text
        if not index or markup[parts[index - 1]].endswith("\n"):
            text = _escape_line_start(text)
        parts[index] = text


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
    return re.sub(r"(?<=\s)#+$", r"\\\g<0>", text.removesuffix("\\\n").strip())


def _escape_line_start(text: str) -> str:
    text = _DIALECT_MARKER.sub(lambda mark: f"&#{ord(mark[0])};", text.lstrip(" "))
    return _BLOCK_MARKER.sub(r"\1\2\\", text)


def _emphasis(tokens: list[Token]) -> list[str]:
    return sorted(token.type for token in tokens if token.tag in ("em", "strong", "s"))


def _as_html(tag: str, typed: str) -> str:
    if typed not in _EMPHASIS or tag.startswith("<x"):
        return typed
    return f"<{'/' * tag.startswith('</')}{_EMPHASIS[typed]}>"


class _InlineReader:
    """Turns tokens into text and tags. Titles and pictures' descriptions become passages here."""

    def __init__(
        self, source: str, line: int, references: dict[str, Any], passages: Passages
    ) -> None:
        self.inline = SegmentBuilder()
        self._source, self._references, self._passages = source, references, passages
        #: The line of the latest markup, and where in the source that starts.
        self._line, self._counted = line, 0
        self._text = ""
        self._changes: list[Edit] = []

    def template(self) -> str:
        """Return the source, with marks for its titles and descriptions."""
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
                attributes = _attribute_list(tokens[index + 1 : index + 2])
                self._flush().close(self._markup(token) + attributes)
                index += bool(attributes)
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
        start, end = token.meta["span"]
        self._line += self._source.count("\n", self._counted, start)
        self._counted = start
        if token.type == "html_inline":
            markup = html_template(tokenize(typed), self._line, self._passages)
        elif token.type == "image":
            markup = self._image(token, typed)
        elif token.type == "link_close":
            markup = self._titled(typed, token.meta["opening"])
        self._changes.append(Edit(start, end, markup))
        if token.type == "link_close":
            return _with_label(markup, self._source[token.meta["opening"].meta["span"][1] : start])
        return markup

    def _image(self, token: Token, typed: str) -> str:
        label, first = token.content, len(self._passages)
        ending = typed[len("![" + label) :]
        fits = partial(_has_same_statements, label)
        content = inline_template(label, self._line, self._references, self._passages, fits)
        if (labelled := _with_label(ending, label)) != ending:
            # The last bracket stays outside the frame, for the text after it to see.
            return (
                f"![{self._passages.framed(first, label + ending[:-1], content + labelled[:-1])}]"
            )
        return "![" + content + self._titled(ending, token)

    def _titled(self, ending: str, opening: Token) -> str:
        title = unwrapped(str(opening.attrs.get("title", "")))
        if not any(map(str.isalpha, title)) or not (typed := _TITLE.search(ending)):
            return ending
        mark = self._passages.add(title, self._line, typed[0], partial(_spelled_title, typed[0]))
        return ending[: typed.start()] + mark + ending[typed.end() :]


def _spelled_title(typed: str, target: str) -> str | None:
    title = '"' + re.sub(r'["\\&]', r"\\\g<0>", re.sub(r"[\r\n]+", " ", target)) + '"'
    return title if _has_same_statements(typed, title) else None


def _has_same_statements(source: str, draft: str) -> bool:
    return statement_order(source) == statement_order(draft)


def _with_label(ending: str, label: str) -> str:
    """Spell out the label of `[label]` or `[label][]`, since the link's text is about to change."""
    return f"][{label}]" if ending in ("]", "][]") else ending


def _attribute_list(following: list[Token]) -> str:
    """Return the attributes that follow a link or a span, which must not be parted from it."""
    typed = "".join(token.content for token in following if token.type == "dialect")
    return typed if re.fullmatch(ATTRIBUTE_LIST, typed) else ""


def _is_verbatim(tag: str) -> bool:
    return any(map(is_verbatim, tokenize(tag)))


def _html_pairs(tokens: list[Token]) -> dict[int, int]:
    """Map the index of each HTML start tag to that of its end tag in the same Markdown element."""
    partners: dict[int, int] = {}
    levels: list[list[tuple[int, str, bool]]] = [[]]
    highlights = 0
    for index, token in enumerate(tokens):
        if token.nesting > 0:
            levels.append([])
        elif token.nesting < 0:
            partners |= nested_pairs(levels.pop())
        elif token.type == "html_inline" and (tag := _HTML_TAG.match(token.content)):
            levels[-1].append((index, tag[2].lower(), bool(tag[1])))
        elif token.type == "dialect" and token.content == "==":
            levels[-1].append((index, "==", highlights % 2 == 1))
            highlights += 1
    return partners | nested_pairs(levels[0])
