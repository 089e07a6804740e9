""".NET's `.resx` and Windows' `.resw`: strings, among pictures and a designer's settings."""

import re
from collections.abc import Iterable
from html import escape

from lxml import etree
from typing_extensions import Self

from chiasm.formats.edits import Edit
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.nodes import Node
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.messages.values import dotnet_syntaxes
from chiasm.formats.xml.edits import XmlText, with_content
from chiasm.formats.xml.parsing import Element, parse_xml

#: Microsoft's comment for a string that must stay.
_LOCKED = re.compile(r"\{Locked\}", re.IGNORECASE)
#: Properties of controls whose values look like words, and are read by programs.
_SETTING = re.compile(
    r"\.(?:(?:Selected)?ImageKey|Mask|Visibility|Font(?:Family|Weight|Style)|Orientation"
    r"|(?:Horizontal|Vertical|Text)Alignment|TextWrapping|(?:Min|Max)?(?:Width|Height))$"
)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class ResxTree(Tree):
    """A string's value is its whole `value` element, as an empty one may close itself."""

    marks_plurals, has_icu = True, False

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        self._element = parse_xml(content, name, "root")
        self._xml = XmlText(content, name, self._element)
        self.text = self._xml.text
        start, tag, end = self._xml.places[self._element]
        first = start + len(tag)
        for header in self._element.iterchildren(etree.Element):
            if header.tag == "data":
                break
            first = self._xml.places[header].end
        inner = first, max(first, self.text.rfind("<", start, end))
        self.root = Node("", (start, end), (start, start), inner, children=[])
        for data in self._element.iterchildren("data"):
            self.root.add(self._resource(data))

    def encoded_with(self, edits: Iterable[Edit]) -> bytes:
        return self._xml.encoded_with(edits)

    def syntaxes(self, string: Node) -> list[FormatSyntax]:
        return dotnet_syntaxes(string.text or "")

    def fits(self, message: str, source: Self, original: Node) -> bool:
        return not _NOT_IN_XML.search(message)

    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        tag = old[: old.index(">") + 1] if old.startswith("<value") else "<value>"
        spelled = escape(text, quote=False).replace("\r", "&#13;")
        return with_content(tag, spelled.replace("\n", self.newline))

    def ready_for(self, source: Self, code: str | None) -> bytes | None:
        """An empty root gets the source's headers, without which .NET refuses a file."""
        if not self._xml.places[self._element].start_tag.endswith("/>") or not source.root.children:
            return None
        return source.only([])

    def only(self, kept: Iterable[Node]) -> bytes:
        """Return the file with its headers, and with no resources but these."""
        starts = {node.span[0] for node in kept}
        members = self._element.iterchildren("data", "metadata", "assembly")
        gone = (own for own in members if self._xml.places[own].start not in starts)
        return self.encoded_with(map(self._xml.removal, gone))

    def _resource(self, data: Element) -> Node:
        start, tag, end = self._xml.places[data]
        node = Node(name := data.get("name", ""), (start, end), (start, start), (end, end))
        if data.get("type") or data.get("mimetype") or name.startswith(">>"):
            return node
        if (value := data.find("value")) is not None:
            place = self._xml.places[value]
            node.value, node.text = (place.start, place.end), "".join(map(str, value.itertext()))
        elif data.text and not len(data):
            node.value, node.text = (start + len(tag), self.text.rindex("<", start, end)), data.text
        node.is_locked = bool(_LOCKED.search(data.findtext("comment", "")) or _SETTING.search(name))
        return node


class ResxFile(KeyedFile):
    tree_class = ResxTree

    def as_template(self) -> Self:
        """Keep only the strings. .NET takes what a translation lacks from the source."""
        assert isinstance(self.tree, ResxTree)
        strings = (node for node in self.tree.root.leaves() if node.text is not None)
        return self._reread(self.tree.only(strings))
