"""Java's `.properties`, by the rules of `java.util.Properties.load`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.layout import line_finder
from chiasm.formats.keyed.nodes import Node
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.messages.values import java_syntaxes

_JOIN = r"\\(?:\r\n?|\n)[ \t\f]*"
_BLANKS = rf"(?:[ \t\f]|{_JOIN})*"
_LINE = re.compile(
    rf"\A\ufeff|[ \t\f\r\n]+|{_JOIN}|[#!](?P<comment>[^\r\n]*)"
    rf"|(?P<key>(?:{_JOIN}|\\.|[^\\=: \t\f\r\n])*){_BLANKS}[=:]?{_BLANKS}"
    rf"(?P<value>(?:{_JOIN}|\\.|[^\\\r\n])*)"
)
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|(.))")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


@dataclass
class _Directives:
    """The Okapi Framework's comments: `#_skip` or `#_text` for one entry, `#_bskip` to `#_eskip`
    and `#_btext` to `#_etext` for many."""

    blocks: list[bool] = field(default_factory=list)
    once: bool | None = None

    def read(self, comment: str) -> None:
        if comment in ("_skip", "_text"):
            self.once = comment == "_text"
        elif comment in ("_bskip", "_btext"):
            self.blocks.append(comment == "_btext")
        elif comment in ("_eskip", "_etext"):
            del self.blocks[-1:]

    def admits_next(self) -> bool:
        once, self.once = self.once, None
        return all(self.blocks[-1:]) if once is None else once


class PropertiesTree(Tree):
    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        whole = 0, len(self.text)
        self.root = Node("", whole, (0, 0), whole, children=[])
        for node in _strings(self.text, name):
            self.root.add(node)

    def syntaxes(self, string: Node) -> list[FormatSyntax]:
        return java_syntaxes(string.text or "")

    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        return re.sub(r"\A[ =:]", r"\\\g<0>", self._special.sub(_escape, text))

    def gap_in(self, parent: Node) -> str:
        return self.newline

    @cached_property
    def _special(self) -> re.Pattern[str]:
        """A file in ASCII stays so, which Java 8's Latin-1 and Java 9's UTF-8 both read."""
        is_ascii = self.text.lstrip("\ufeff").isascii() or not self.decoded.is_unicode
        return re.compile(r"[^ -~]|\\" if is_ascii else r"[\0-\x1f\\\ud800-\udfff]")


class PropertiesFile(KeyedFile):
    tree_class = PropertiesTree


def _strings(text: str, name: str) -> Iterator[Node]:
    directives = _Directives()
    for found in _LINE.finditer(text):
        if found["comment"]:
            directives.read(found["comment"].strip())
        elif found[0] and found["key"] is not None:
            key, value = _unescaped(found, "key", name), _unescaped(found, "value", name)
            spans = found.span(), found.span("key"), found.span("value")
            yield Node(key, *spans, value, is_locked=not directives.admits_next())


def _unescaped(found: re.Match[str], part: str, name: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[2] == "u":
            raise ChiasmError(
                f"{name}, line {line_finder(found.string)(found.start())}: \\u is not followed by "
                "four hexadecimal digits. For a backslash, write two."
            )
        return chr(int(escape[1], 16)) if escape[1] else _CONTROLS.get(escape[2], escape[2])

    return with_pairs_joined(_ESCAPE.sub(character, re.sub(_JOIN, "", found[part])))


def _escape(found: re.Match[str]) -> str:
    """Java has JSON's escapes, but for that of a backspace."""
    return "\\u0008" if found[0] == "\b" else json.dumps(found[0])[1:-1]


def with_pairs_joined(text: str) -> str:
    """Join the surrogates by which Java's escapes spell a character such as an emoji."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
