"""Translating Android's `strings.xml`."""

import re
from dataclasses import dataclass, replace
from html import escape

from lxml import etree

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.draft import Draft, DraftOne
from chiasm.documents.strings.keyed import KeyedRewriter, outline_of
from chiasm.formats.keyed.android import AndroidEntry, Inline, android_entries, parse_resources
from chiasm.formats.keyed.entries import Member, PlacedEntry, Span, StringsFile
from chiasm.formats.messages.fitting import NOT_XML, draft_message
from chiasm.formats.messages.values import android_syntaxes
from chiasm.formats.segments import SegmentBuilder
from chiasm.formats.unit import Unit
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import local_name

_QUANTITY = re.compile(r"""\squantity\s*=\s*["'](\w+)["']""")
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"})
_BREAK = re.compile(r"([ \n\t\r\f]{2,}|[\n\t\r\f])")
_CDATA = re.compile(r'"?<!\[CDATA\[(?:(?!\]\]>).)*\]\]>"?', re.DOTALL)


def rewrite_android(document: Document) -> Rewritten:
    resources = _Resources.read(document)
    rewriter = KeyedRewriter(document, resources.file, resources.draft, marks_plurals=True)
    edits, counts = rewriter.edits()
    return Rewritten(resources.xml.encoded_with(edits), counts, outline=_outline)


def _outline(document: Document) -> object:
    return outline_of(_Resources.read(document).file)


@dataclass(frozen=True)
class _Resources:
    xml: XmlText
    entries: dict[PlacedEntry, AndroidEntry]

    @classmethod
    def read(cls, document: Document) -> "_Resources":
        root = parse_resources(document.content, document.name)
        xml = XmlText(document.content, document.name, root)
        return cls(xml, {_placed(entry, xml): entry for entry in android_entries(root)})

    @property
    def file(self) -> StringsFile:
        return StringsFile(self.xml.text, list(self.entries))

    def draft(self, placed: PlacedEntry, query: Unit, one: DraftOne) -> Draft:
        entry, old = self.entries[placed], self.xml.text[slice(*placed.span)]
        if len(entry.element):
            return self._draft_with_markup(entry, query, one, old)
        draft = _draft(entry, query, one)
        return replace(draft, text=old if draft.text == entry.text else _spelled(draft.text, old))

    def _draft_with_markup(
        self, entry: AndroidEntry, query: Unit, one: DraftOne, old: str
    ) -> Draft:
        builder, drafts = SegmentBuilder(), [Draft("")]
        for piece in entry.pieces:
            self._add(piece, builder)

        def translate(segment: str) -> str:
            drafts.append(_draft(entry, replace(query, source=segment), one))
            return drafts[-1].text

        parts = builder.translated(translate)
        if parts is None:
            return replace(drafts[-1], text=old)
        spelled = _joined(parts, builder.markup)
        before, after = str(entry.pieces[0]).startswith(" "), str(entry.pieces[-1]).endswith(" ")
        return replace(drafts[-1], text=_held_ends(" " * before + spelled + " " * after))

    def _add(self, piece: str | Inline, builder: SegmentBuilder) -> None:
        if isinstance(piece, str):
            for index, part in enumerate(_BREAK.split(piece)):
                if index % 2:  # a segment would make one space of it
                    builder.add_atom(_xml_text(part))
                else:
                    builder.add_text(part, _xml_text)
        elif not local_name(piece.element):
            builder.add_atom(etree.tostring(piece.element, encoding="unicode", with_tail=False))
        else:
            start, tag, end = self.xml.places[piece.element]
            if piece.kind == "whole":
                builder.add_atom(self.xml.text[start:end])
            elif piece.kind == "open":
                builder.open(tag)
            else:
                builder.close(self.xml.text[self.xml.text.rindex("<", start, end) : end])


def _joined(parts: list[str], markup: dict[str, str]) -> str:
    """Spell a translated segment. A line break has its own spaces, and gets no more."""
    spelled = [markup[part] if index % 2 else _xml_text(part) for index, part in enumerate(parts)]
    for index in range(1, len(parts), 2):
        if spelled[index].startswith(("\\", " ")):
            spelled[index - 1] = spelled[index - 1].rstrip(" ")
        if not spelled[index].endswith((">", "&gt;")):
            spelled[index + 1] = spelled[index + 1].lstrip(" ")
    return "".join(spelled)


def _draft(entry: AndroidEntry, query: Unit, one: DraftOne) -> Draft:
    syntaxes = android_syntaxes(entry.text)
    return draft_message(query, syntaxes, one) or Draft(query.source)


def _placed(entry: AndroidEntry, xml: XmlText) -> PlacedEntry:
    start, tag, end = xml.places[entry.element]
    member = None
    if entry.category and (quantity := _QUANTITY.search(tag)):
        member = Member((start, end), (start + quantity.start(1), start + quantity.end(1)))
    return PlacedEntry(
        key=entry.key,
        text=entry.text,
        line=entry.line,
        category=entry.category,
        is_translatable=entry.is_translatable,
        span=_content_span(xml.text, start + len(tag), end),
        member=member,
    )


def _content_span(text: str, start: int, end: int) -> Span:
    """Return the place of an element's content, without the white space around it."""
    content = text[start : max(start, text.rfind("<", start, end))]
    core = content.strip(" \t\r\n")
    start += content.index(core)
    return start, start + len(core)


def _spelled(text: str, old: str) -> str:
    """Spell a text as the old one was: in CDATA, in double quotes, or bare."""
    if _CDATA.fullmatch(old):
        return "<![CDATA[" + _held_ends(_escaped(text)).replace("]]>", "]]\\u003e") + "]]>"
    if old.startswith('"') and old.endswith('"'):
        return f'"{_xml_text(text)}"'
    return _held_ends(_xml_text(text))


def _escaped(text: str) -> str:
    text = NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", text.translate(_ESCAPES))
    return re.sub("(?<= ) ", r"\\u0020", text)


def _xml_text(text: str) -> str:
    return escape(_escaped(text), quote=False)


def _held_ends(spelled: str) -> str:
    """Escape the spaces that would be trimmed, and a first character that makes a reference."""
    return re.sub(r"\A[@?]", r"\\\g<0>", re.sub(r"\A | \Z", r"\\u0020", spelled))
