"""Apple's `.strings`: `"key" = "value";`, as in an old-style property list."""

import re
from collections.abc import Iterable

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.apple.directives import apple_syntaxes, has_words
from chiasm.formats.edits import Edit
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.layout import line_finder
from chiasm.formats.keyed.nodes import Node
from chiasm.formats.keyed.properties import with_pairs_joined
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.messages.format_strings import FormatSyntax

_COMMENT = r"//[^\r\n]*(?![^\r\n])|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/"
_GAP = rf"(?:[\s\ufeff]|{_COMMENT})*"
_STRING = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|[\w$/:.-]+(?![\w$/:.-])"""
_ENTRY = re.compile(rf"(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;", re.DOTALL)
_BETWEEN = re.compile(_GAP)
_COMMENT_ABOVE = re.compile(rf"(?P<comment>{_COMMENT})(?P<last>(?:\r\n?|\n)[ \t]*\Z)?")
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9A-Fa-f]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_SPELLINGS = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_SPECIAL = re.compile(r'["\\\0-\x1f\ud800-\udfff]')


class StringsTree(Tree):
    has_icu = False

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        text, done = self.text, 0
        self.root = Node("", (0, len(text)), (0, 0), (0, len(text)), children=[])
        #: By the start of each entry, that of the comment right above it, or else its own.
        self._tops: dict[int, int] = {}
        while (start := _after_gap(text, done)) < len(text):
            if not (entry := _ENTRY.match(text, start)):
                raise ChiasmError(
                    f'{name}, line {line_finder(text)(start)}: this is not "key" = "value"; as a '
                    ".strings file has it. Look for a missing semicolon or quotation mark."
                )
            self.root.add(_node(entry))
            self._tops[start], done = _top(text, done, start), entry.end()

    def syntaxes(self, string: Node) -> list[FormatSyntax]:
        return apple_syntaxes(string.text or "")

    def has_words(self, string: Node) -> bool:
        return has_words(string.text or "")

    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        spelled = _SPECIAL.sub(lambda c: _SPELLINGS.get(c[0], f"\\U{ord(c[0]):04X}"), text)
        return f'"{spelled}"'

    def head(self, node: Node, name: str) -> str:
        """A new entry brings its comment, which is there for translators."""
        return self.text[self._tops[node.span[0]] : node.value[0]]

    def gap_in(self, parent: Node) -> str:
        """Entries that have comments are parted by blank lines, as `genstrings` writes them."""
        return self.newline * (1 + any(top < start for start, top in self._tops.items()))

    def encoded_with(self, edits: Iterable[Edit]) -> bytes:
        """What goes before an entry goes before its comment too."""
        tops = self._tops
        return super().encoded_with(
            Edit(tops[e.start], tops[e.start], e.text) if e.start == e.end in tops else e
            for e in edits
        )


class StringsFile(KeyedFile):
    tree_class = StringsTree


def _after_gap(text: str, place: int) -> int:
    return found.end() if (found := _BETWEEN.match(text, place)) else place


def _top(text: str, previous: int, start: int) -> int:
    """A comment on the line of the previous entry is that one's."""
    for found in _COMMENT_ABOVE.finditer(text, previous, start):
        if found["last"] and (not previous or "\n" in text[previous : found.start()]):
            return found.start()
    return start


def _node(entry: re.Match[str]) -> Node:
    """A key that stands alone is its own value. It has no room for another, and so stays."""
    key, end = _unescaped(entry["key"]), entry.end("key")
    if entry["value"] is None:
        return Node(key, entry.span(), entry.span("key"), (end, end))
    value = _unescaped(entry["value"])
    return Node(key, entry.span(), entry.span("key"), entry.span("value"), value)


def _unescaped(spelled: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[3]:
            return _CONTROLS.get(escape[3], escape[3])
        return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))

    if spelled[0] not in "\"'":
        return spelled
    return with_pairs_joined(_ESCAPE.sub(character, spelled[1:-1].replace("\r\n", "\n")))
