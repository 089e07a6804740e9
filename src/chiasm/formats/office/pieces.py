"""What a paragraph is made of, in Word and in DrawingML alike.

A paragraph is read into a flat list of pieces. Writing them in any order that keeps each `Start`
and `End` nested gives valid XML, because every text and code brings its own run.
"""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from html import escape
from itertools import groupby
from typing import NamedTuple

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_text(text: str) -> bool:
    """Tell whether anything would show if this were written."""
    return bool(_NOT_IN_XML.sub("", text).strip())


@dataclass(frozen=True)
class Look:
    """A run's formatting. Two looks are equal if nothing visible tells them apart."""

    properties: frozenset[Hashable]
    #: The XML around the run's text.
    start: str = field(compare=False)
    end: str = field(compare=False)
    #: As `start`, with the target's proofing language.
    translated_start: str = field(compare=False)
    #: Whether it says something that the words do not, as a link or a subscript does.
    has_meaning: bool = field(compare=False)

    def run(self, text: str, is_translated: bool = False) -> str:
        escaped = escape(_NOT_IN_XML.sub("", text), quote=False).replace("\r", "&#13;")
        return (self.translated_start if is_translated else self.start) + escaped + self.end


class Text(NamedTuple):
    """A word, white space, or what else lies between words."""

    text: str
    look: Look


class Role(Enum):
    #: Is read as a part of the sentence, as a page number or a formula is.
    WORD = auto()
    #: Stands among the words, but stays at the edge if it is there, as a footnote's mark does.
    MARK = auto()
    #: Takes no room in the line, and may go further to the front.
    LEADING = auto()
    #: Takes no room in the line, and may go further to the back.
    TRAILING = auto()
    #: No word crosses it: a tab or a break.
    BARRIER = auto()


class Code(NamedTuple):
    """Whatever is not to be translated."""

    xml: str
    role: Role


class Start(NamedTuple):
    xml: str
    #: The same as its `End` has.
    key: Hashable
    #: That of the whole, if it holds no text.
    role: Role
    #: Whether it is of a bookmark or the like, which may overlap anything.
    is_range: bool = False


class End(NamedTuple):
    xml: str
    key: Hashable
    is_range: bool = False


Piece = Text | Code | Start | End


class Group(NamedTuple):
    """A link, field, bookmark or the like, around text."""

    start: str
    nodes: "list[Node]"
    end: str
    #: Whether it is of no use without words, as a link is.
    needs_text: bool


Node = Text | Code | Group


def written(nodes: Iterable[Node]) -> str:
    """Return the XML of nodes that are not translated."""
    xml = []
    for look, alike in groupby(nodes, lambda node: node.look if isinstance(node, Text) else None):
        content = "".join(map(_content, alike))
        xml.append(look.run(content) if look else content)
    return "".join(xml)


def _content(node: Node) -> str:
    if isinstance(node, Group):
        return node.start + written(node.nodes) + node.end
    return node.text if isinstance(node, Text) else node.xml


def text_of(nodes: Iterable[Node]) -> str:
    return "".join(
        node.text if isinstance(node, Text) else text_of(node.nodes)
        for node in nodes
        if not isinstance(node, Code)
    )
