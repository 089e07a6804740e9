"""Android's `strings.xml`: strings, string arrays and plurals."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from lxml import etree
from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.android_strings import (
    Inline,
    Pieces,
    pieces_of,
    spelled_like,
    text_of,
    with_held_ends,
    xml_text,
)
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.nodes import Node, mark_plural_forms
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.messages.values import android_syntaxes, is_language
from chiasm.formats.segments import SegmentBuilder
from chiasm.formats.xml.edits import XmlText, set_attributes, with_content
from chiasm.formats.xml.parsing import Element, local_name, parse_xml
from chiasm.text.span import Span

_QUANTITY = re.compile(r"""\squantity\s*=\s*["'](\w+)["']""")
_BREAK = re.compile(r"([ \n\t\r\f]{2,}|[\n\t\r\f])")
_TAG = re.compile(r"<(/?[gx])(\d+)(/?)>")
#: A string, a plural and an array may share a name, so the last two get these before theirs.
_PREFIXES = {"plurals": "plurals:", "string-array": "array:"}


class AndroidTree(Tree):
    marks_plurals, has_empty_stand_ins, has_icu = True, False, False

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        self._element = _parse_resources(content, name)
        self._xml = XmlText(content, name, self._element)
        self.text = self._xml.text
        #: Of the strings that have markup.
        self._marked_up: dict[Node, tuple[Pieces, SegmentBuilder]] = {}
        self.root = self._container(self._element, "")
        for resource in self._element.iterchildren(etree.Element):
            kind, key = local_name(resource), resource.get("name", "")
            key += f"@{product}" if (product := resource.get("product")) else ""
            if kind == "string" or (kind == "item" and resource.get("type") == "string"):
                self.root.add(self._string(resource, key))
            elif kind in _PREFIXES:
                self._add_items(
                    resource, self.root.add(self._container(resource, _PREFIXES[kind] + key))
                )

    def encoded_with(self, edits: Iterable[Edit]) -> bytes:
        return self._xml.encoded_with(edits)

    def syntaxes(self, string: Node) -> list[FormatSyntax]:
        return android_syntaxes(string.text or "")

    def has_words(self, string: Node) -> bool:
        is_all_markup = string in self._marked_up and not self._marked_up[string][1].segment
        return is_language(string.text or "") and not is_all_markup

    def message(self, string: Node) -> str:
        segment = self._marked_up[string][1].segment if string in self._marked_up else ""
        return segment or string.text or ""

    def message_beside(self, string: Node, source: Self, original: Node) -> str:
        """Each tag gets the number of the source's like markup, or else of one that is left."""
        if string not in self._marked_up or original not in source._marked_up:
            return self.message(string)
        ours, theirs = self._marked_up[string][1].markup, source._marked_up[original][1].markup
        free = {tag: markup for tag, markup in theirs.items() if not tag.startswith("</")}
        numbers: dict[str, str] = {}
        for must_be_equal in True, False:
            for kind, number, _ in _TAG.findall("".join(tag for tag in ours if tag[1] != "/")):
                markup = ours[f"<{kind}{number}{'/' * (kind == 'x')}>"]
                like = (
                    t for t in free if t[1] == kind and (free[t] == markup or not must_be_equal)
                )
                if number not in numbers and (tag := next(like, None)):
                    numbers[number] = tag.strip("<gx/>")
                    del free[tag]

        def renumbered(tag: re.Match[str]) -> str:
            return f"<{tag[1]}{numbers.get(tag[2]) or int(tag[2]) + len(theirs)}{tag[3]}>"

        return _TAG.sub(renumbered, self.message(string))

    def identity(self, string: Node) -> str:
        markup = self._marked_up[string][1].markup.values() if string in self._marked_up else ()
        return self.message(string) + "".join(markup)

    def context(self, names: Sequence[str]) -> str:
        return ".".join([names[0].rpartition(":")[2], *names[1:]])

    def fits(self, message: str, source: Self, original: Node) -> bool:
        if original not in source._marked_up or message == source.message(original):
            return True
        return source._marked_up[original][1].parts(message) is not None

    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        if text == source.message(string):
            return re.sub(r"\r\n?|\n", self.newline, source.spelled(string))
        if string not in source._marked_up:
            return spelled_like(text, old)
        pieces, builder = source._marked_up[string]
        before, after = str(pieces[0]).startswith(" "), str(pieces[-1]).endswith(" ")
        joined = _joined(builder.parts(text) or [], builder.markup)
        return with_held_ends(" " * before + joined + " " * after)

    def preamble(self, source: Self, members: Sequence[str]) -> list[Edit]:
        """Declare the source's prefixes, such as `xliff:`, that the new members use."""
        lacking = {
            f"xmlns:{prefix}": escape(uri)
            for prefix, uri in source._element.nsmap.items()
            if prefix
            and prefix not in self._element.nsmap
            and any(re.search(rf"[<\s]{re.escape(prefix)}:", member) for member in members)
        }
        return [set_attributes(self._xml.places[self._element], lacking)] if lacking else []

    def ready_for(self, source: Self, code: str | None) -> bytes | None:
        start, tag, end = self._xml.places[self._element]
        return (
            self.encoded_with([Edit(start, end, with_content(tag, ""))])
            if tag.endswith("/>")
            else None
        )

    def _container(self, element: Element, name: str) -> Node:
        start, tag, end = self._xml.places[element]
        inner = start + len(tag), max(start + len(tag), self.text.rfind("<", start, end))
        is_list, is_blank = local_name(element) == "string-array", tag.endswith("/>")
        return Node(
            name, (start, end), (start, start), inner, None, [], is_list=is_list, is_blank=is_blank
        )

    def _add_items(self, resource: Element, container: Node) -> None:
        for index, item in enumerate(resource.iterchildren("item")):
            name = str(index) if container.is_list else item.get("quantity", "")
            container.add(self._string(item, name))
        mark_plural_forms(container)

    def _string(self, element: Element, name: str) -> Node:
        """An element that closes itself has no room for a text, and so stays as it is."""
        start, tag, end = self._xml.places[element]
        quantity = _QUANTITY.search(tag)
        key = (start + quantity.start(1), start + quantity.end(1)) if quantity else (start, start)
        node = Node(name, (start, end), key, _content_span(self.text, start + len(tag), end))
        pieces = pieces_of(element)
        node.text = None if tag.endswith("/>") else text_of(pieces)
        is_reference = (element.text or "").lstrip().startswith(("@", "?"))
        around = (element, *element.iterancestors())
        node.is_locked = is_reference or any(own.get("translatable") == "false" for own in around)
        if len(element):
            self._marked_up[node] = pieces, (builder := SegmentBuilder())
            for piece in pieces:
                self._add(piece, builder)
        return node

    def _add(self, piece: str | Inline, builder: SegmentBuilder) -> None:
        if isinstance(piece, str):
            for index, part in enumerate(_BREAK.split(piece)):
                if index % 2:  # a segment would make one space of it
                    builder.add_atom(xml_text(part))
                else:
                    builder.add_text(part, xml_text)
        elif not local_name(piece.element):
            builder.add_atom(etree.tostring(piece.element, encoding="unicode", with_tail=False))
        else:
            start, tag, end = self._xml.places[piece.element]
            if piece.kind == "whole":
                builder.add_atom(self.text[start:end])
            elif piece.kind == "open":
                builder.open(tag)
            else:
                builder.close(self.text[self.text.rindex("<", start, end) : end])


class AndroidFile(KeyedFile):
    tree_class = AndroidTree


def _parse_resources(content: bytes, name: str) -> Element:
    try:
        return parse_xml(content, name, "resources")
    except ChiasmError as error:
        if "and not <resources>" not in str(error):
            raise
        raise ChiasmError(
            f"{str(error).rpartition('. ')[0]}. Of XML files, only Android's strings are "
            "translated. For XLIFF give --format xliff. Convert any other to XLIFF first, for "
            "example with the Okapi Framework's `tikal -x`."
        ) from None


def _joined(parts: list[str], markup: dict[str, str]) -> str:
    """Spell a translated segment. A line break has its own spaces, and gets no more."""
    spelled = [markup[part] if index % 2 else xml_text(part) for index, part in enumerate(parts)]
    for index in range(1, len(parts), 2):
        if spelled[index].startswith(("\\", " ")):
            spelled[index - 1] = spelled[index - 1].rstrip(" ")
        if not spelled[index].endswith((">", "&gt;")):
            spelled[index + 1] = spelled[index + 1].lstrip(" ")
    return "".join(spelled)


def _content_span(text: str, start: int, end: int) -> Span:
    """Return the place of an element's content, without the white space around it."""
    content = text[start : max(start, text.rfind("<", start, end))]
    core = content.strip(" \t\r\n")
    start += content.index(core)
    return start, start + len(core)
