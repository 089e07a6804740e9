"""What the keyed formats differ in: how a text is parsed, and how its members are spelled."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from typing_extensions import Self

from chiasm.formats.decoding import Decoded, decode
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.layout import gap_before, newline_of
from chiasm.formats.keyed.nodes import Node
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.messages.values import is_language, is_setting, web_syntaxes


class Tree(ABC):
    """A parsed file. Its methods spell a source's strings as this file, their target, needs."""

    #: Whether the syntax says which strings are the forms of a plural.
    marks_plurals: ClassVar[bool] = False
    #: Whether an empty string stands for a missing one, as the tools of most formats write it.
    has_empty_stand_ins: ClassVar[bool] = True
    #: Whether a string may be an ICU message.
    has_icu: ClassVar[bool] = True

    text: str
    #: Holds the strings. The keys of every language's file are the same from here down.
    root: Node
    #: Where the file names its own language.
    locale: Node | None = None

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        self.decoded: Decoded = decode(content, name, options.encoding)
        self.text = self.decoded.text

    @abstractmethod
    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        """Spell the translation of a source's string in the style of `old`."""

    def spelled(self, node: Node) -> str:
        return self.text[slice(*node.value)]

    def encoded_with(self, edits: Iterable[Edit]) -> bytes:
        return self.decoded.encoded(apply_edits(self.text, edits))

    def syntaxes(self, string: Node) -> list[FormatSyntax]:
        return web_syntaxes(string.text or "")

    def message(self, string: Node) -> str:
        """Return a string with tags for its markup, and with the escapes of its directives."""
        return string.text or ""

    def message_beside(self, string: Node, source: Self, original: Node) -> str:
        """Do as `message`, for the translation of a source's string."""
        return string.text or ""

    def has_words(self, string: Node) -> bool:
        text = string.text or ""
        return is_language(text) and not is_setting(string.dotted_path, text)

    def fits(self, message: str, source: Self, original: Node) -> bool:
        """Tell whether a message has the markup of the string that it translates."""
        return True

    def comment_in(self, string: Node) -> str:
        """Return any comment that is inside a string's own span."""
        return ""

    def identity(self, string: Node) -> str:
        """Return what changes if a person edits a string, and not if a tool only respells it."""
        return string.text or ""

    def context(self, names: Sequence[str]) -> str:
        return ".".join(names)

    def locale_edits(self, code: str) -> list[Edit]:
        """Return the edits by which the file names this language as its own."""
        return []

    def member(
        self, source: Self, node: Node, name: str, value: str, gap: str, is_in_commas: bool
    ) -> str:
        """Spell a source's scalar with another value, and perhaps another plural category."""
        around = source.head(node, name), source.text[node.value[1] : node.span[1]]
        return value.join(re.sub(r"\r\n?|\n", self.newline, part) for part in around)

    def container(
        self,
        source: Self,
        node: Node,
        members: Sequence[str],
        gap: str,
        inner: str,
        is_in_commas: bool,
    ) -> str:
        """Spell a source's container with other members. They start with `inner`, and it `gap`."""
        body = ("," * node.has_commas + inner).join(members)
        if members and "\n" in inner:
            body = inner + body + gap
        return self.member(source, node, node.name, body, gap, is_in_commas)

    def head(self, node: Node, name: str) -> str:
        """Return all of a member that is before its value, with the category that ends `name`."""
        start, end = node.span[0], node.value[0]
        if name == node.name or not node.category:
            return self.text[start:end]
        place = self.text.rindex(node.category, *node.key)
        category = name.removeprefix(node.stem)
        return self.text[start:place] + category + self.text[place + len(node.category) : end]

    def holds_in_commas(self, node: Node, is_in_commas: bool) -> bool:
        """Tell whether a new container like this one parts its members by commas."""
        return node.has_commas

    def gap_in(self, parent: Node) -> str:
        """Return the white space before a new member of a container."""
        if not parent.children:
            own = gap_before(self.text, parent.span[0]) if parent.parent else self.newline
            return self.deeper(own)
        return gap_before(self.text, parent.children[-1].span[0]) or " " * parent.has_commas

    def deeper(self, gap: str) -> str:
        return gap + self._step if gap.strip(" \t") else gap

    def preamble(self, source: Self, members: Sequence[str]) -> list[Edit]:
        """Return the edits that the file needs before it can hold these new members."""
        return []

    def ready_for(self, source: Self, code: str | None) -> bytes | None:
        """Return the file with a place for members, if it has none yet."""
        return None

    @cached_property
    def newline(self) -> str:
        return newline_of(self.text)

    @cached_property
    def _step(self) -> str:
        """The indentation of one level."""
        first = next(iter(self.root.children or ()), None)
        return (first and gap_before(self.text, first.span[0]).lstrip("\r\n")) or "  "
