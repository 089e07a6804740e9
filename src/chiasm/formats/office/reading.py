"""Reading a paragraph's XML into pieces.

Each alternative of an `mc:AlternateContent` is translated. One inside a sentence is translated
apart from that sentence.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import regex
from lxml import etree

from chiasm.formats.office.code_styles import style_value
from chiasm.formats.office.fields import OpenFields, has_prose
from chiasm.formats.office.looks import Proofing, bare_look, is_word, look_of, source_of
from chiasm.formats.office.pieces import Code, End, Look, Piece, Role, Start, Text
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import Element, local_name

#: Word's notes to itself on spelling and layout, which do not hold for other words.
STALE = {"proofErr", "lastRenderedPageBreak", "softHyphen"}

#: The same content in several forms, of which a program shows the first that it knows.
ALTERNATIVES = {"AlternateContent", "Choice", "Fallback"}

_CONTAINERS = {
    **dict.fromkeys(("hyperlink", "sdt", "sdtContent", "fldSimple"), Role.WORD),
    **dict.fromkeys(("smartTag", "customXml", "dir", "bdo", "ins", "moveTo"), Role.MARK),
    **dict.fromkeys(("del", "moveFrom"), Role.LEADING),
}
_RANGE_EDGE = regex.compile(r"(bookmark|perm|\w+Range)(Start|End)")
_ROLES = {
    **dict.fromkeys(("pPr", "endParaRPr", "tab", "ptab", "br", "cr", "oMathPara"), Role.BARRIER),
    **dict.fromkeys(("fld", "oMath", "object", "pgNum", "ruby", "sdt", "fldSimple"), Role.WORD),
    "commentReference": Role.TRAILING,
}
#: Content controls that show one of a fixed set of values.
_VALUE_CONTROLS = {"dropDownList", "date", "checkbox", "citation"}
#: Tabs and rows of spaces lay text out, so they stay where they are.
_TOKEN = regex.compile(r"(?P<layout> *[\t\r\n][ \t\r\n]*| {3,})|\s|\w+|[^\w\s]+")


@dataclass(frozen=True)
class ParagraphReader:
    xml: XmlText
    proofing: Proofing | None
    fields: OpenFields
    #: Returns the template of an element, which may have paragraphs in it, as a text box has.
    #: The flag says that it is a set of alternatives whose own text is prose.
    template: Callable[[Element, bool], str]
    code_styles: frozenset[str]

    def content(self, element: Element) -> Iterator[Piece]:
        """Read a paragraph, or an alternative for some of a paragraph or for some of a run."""
        host = next(
            e
            for e in chain([element], element.iterancestors())
            if local_name(e) not in ALTERNATIVES
        )
        if local_name(host) == "r":
            return self._run_content(element, bare_look(host), "", "", True)
        return self._pieces(element, not self._is_code(element, "{*}pPr/{*}pStyle"))

    def _is_code(self, element: Element, style: str) -> bool:
        return bool(self.code_styles) and style_value(element, style) in self.code_styles

    def _pieces(self, parent: Element, is_prose: bool = True) -> Iterator[Piece]:
        for child in parent.iterchildren(etree.Element):
            name = local_name(child)
            if name == "r" and len(child):
                yield from self._run(child, is_prose)
            elif name in _CONTAINERS and len(child) and not _shows_a_value(child):
                yield from self._container(child, is_prose)
            elif edge := _RANGE_EDGE.fullmatch(name):
                xml, key = source_of(child, self.xml), (edge[1], _attribute(child, "id"))
                is_start = edge[2] == "Start"
                yield Start(xml, key, Role.LEADING, True) if is_start else End(xml, key, True)
            elif name not in STALE and name != "r":
                yield Code(self._kept(child, is_prose), _role(child))

    def _container(self, element: Element, is_prose: bool) -> Iterator[Piece]:
        role = _CONTAINERS[local_name(element)]
        is_deleted = role is Role.LEADING
        if not self.fields.is_in_prose or element.find("{*}r/{*}fldChar") is not None:
            role = Role.MARK  # it must not pass any other piece of a field
        yield Start(self.xml.places[element].start_tag, element, role)
        yield from self._pieces(element, is_prose and not is_deleted)
        yield End(end_tag(element), element)

    def _run(self, run: Element, is_prose: bool) -> Iterator[Piece]:
        is_code = is_prose and self.fields.is_in_prose and self._is_code(run, "{*}rPr/{*}rStyle")
        if is_code and run.find("{*}t") is not None and run.find("{*}fldChar") is None:
            return iter([Code(source_of(run, self.xml), Role.WORD)])
        look = look_of(run, self.xml, self.proofing)
        start = self.xml.places[run].start_tag + source_of(run.find("{*}rPr"), self.xml)
        return self._run_content(run, look, start, end_tag(run), is_prose and not _is_hidden(run))

    def _run_content(
        self, parent: Element, look: Look, start: str, end: str, is_prose: bool
    ) -> Iterator[Piece]:
        for child in parent.iterchildren(etree.Element):
            name = local_name(child)
            if name in ("t", "noBreakHyphen") and is_prose and self.fields.is_in_prose:
                text = "".join(map(str, child.itertext())) if name == "t" else "-"
                yield from text_pieces(text, look)
            elif name not in STALE and name != "rPr":
                yield self._code(child, start + self._kept(child, is_prose) + end)

    def _kept(self, element: Element, is_prose: bool) -> str:
        is_prose = is_prose and self.fields.is_in_prose
        return self.template(element, is_prose and local_name(element) in ALTERNATIVES)

    def _code(self, element: Element, xml: str) -> Piece:
        if local_name(element) in ("instrText", "delInstrText"):
            self.fields.add_code(element.text or "")
        match _attribute(element, "fldCharType"):
            case "begin":
                field = self.fields.begin()
                return Start(xml, field, Role.WORD if field.is_in_prose else Role.MARK)
            case "separate":
                self.fields.separate()
            case "end":
                return End(xml, self.fields.end())
        role = _role(element)
        is_fixed = role is Role.BARRIER or self.fields.is_in_prose
        return Code(xml, role if is_fixed else Role.MARK)


def end_tag(element: Element) -> str:
    return f"</{element.prefix + ':' if element.prefix else ''}{local_name(element)}>"


def text_pieces(text: str, look: Look) -> Iterator[Piece]:
    for token in _TOKEN.finditer(text):
        yield Code(look.run(token[0]), Role.BARRIER) if token["layout"] else Text(token[0], look)


def _attribute(element: Element, name: str) -> str | None:
    return element.get(element.tag.removesuffix(local_name(element)) + name)


def _role(element: Element) -> Role:
    name = local_name(element)
    if name in ("drawing", "AlternateContent") and element.find(".//{*}anchor") is not None:
        return Role.LEADING  # it floats beside the paragraph
    return _ROLES.get(name, Role.MARK)


def _is_hidden(run: Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish") if is_word(run) else None
    return vanish is not None and _attribute(vanish, "val") not in ("0", "false", "off")


def _shows_a_value(element: Element) -> bool:
    if local_name(element) == "fldSimple":
        return not has_prose(_attribute(element, "instr") or "")
    return not _VALUE_CONTROLS.isdisjoint(map(local_name, element.iterfind("{*}sdtPr/*")))
