"""Writing units as TMX 1.4b, so that `read_tmx` gives the same units back."""

import logging
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from types import MappingProxyType
from typing import TextIO

from lxml import etree

from chiasm.formats.tmx.reading import CONTEXT, CONTROL_PICTURES, PICTURES, PLURAL_FORM
from chiasm.formats.unit import Unit
from chiasm.formats.xml.inline_codes import InlineCodes, split_at_tags
from chiasm.formats.xml.parsing import XML_LANG, Element

_TAG = re.compile(r"<(g|/g)(\d+)>|<(x)(\d+)/>")
_NO_CHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")


def write_tmx(
    file: TextIO,
    units: Iterable[Unit],
    source: str,
    target: str,
    notes: Mapping[int, str] = MappingProxyType({}),
) -> None:
    """Write the units in order. `source` and `target` are language codes; `notes` go by place."""
    header = {
        "creationtool": "chiasm",
        "creationtoolversion": version("chiasm"),
        "segtype": "sentence",
        "o-tmf": "chiasm",
        "adminlang": "en",
        "srclang": source,
        "datatype": "unknown",
    }
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
    file.write(f"{_spelt(etree.Element('header', header))}\n<body>\n")
    for number, unit in enumerate(units, 1):
        element = _element(_writable(unit, number), (source, target))
        if note := notes.get(number - 1):
            element.insert(0, etree.Element("note"))
            element[0].text = _NO_CHARACTER.sub("\ufffd", note).translate(PICTURES)
        file.write(f"{_spelt(element)}\n")
    file.write("</body>\n</tmx>\n")


def _spelt(element: Element) -> str:
    return etree.tostring(element, encoding="unicode")


def _texts(unit: Unit) -> tuple[str, str, str]:
    return unit.source, unit.target, unit.context


def _writable(unit: Unit, number: int) -> Unit:
    source, target, context = (_NO_CHARACTER.sub("\ufffd", text) for text in _texts(unit))
    if (source, target, context) != _texts(unit):
        logging.getLogger("chiasm").warning(
            f"Unit {number} has a code point that is no character. It is written as U+FFFD."
        )
    file = _NO_CHARACTER.sub("\ufffd", unit.file).translate(PICTURES)
    return Unit(source, target, context, unit.plural_form, file=file)


def _element(unit: Unit, codes: tuple[str, str]) -> Element:
    source, target, context = (text.translate(PICTURES) for text in _texts(unit))
    properties = {
        CONTEXT: context,
        PLURAL_FORM: "" if unit.plural_form is None else str(unit.plural_form),
        "x-file": unit.file,
        CONTROL_PICTURES: "yes" * ((source, target, context) != _texts(unit)),
    }
    element = etree.Element("tu")
    for name, value in properties.items():
        if value:
            etree.SubElement(element, "prop", type=name).text = value
    for code, segment in zip(codes, _segments(source, target), strict=True):
        etree.SubElement(element, "tuv", {XML_LANG: code}).append(segment)
    return element


def _segments(source: str, target: str) -> tuple[Element, Element]:
    """Return both `seg` elements, with inline elements for the tags that reading made of such.

    Reading numbers its tags in order from 1. Any others were typed, and stay text.
    """
    typed = _typed_numbers(source)
    ours, theirs = _segment(source, typed), _segment(target, typed)
    codes = InlineCodes(ours)
    if (codes.segment, codes.read(theirs)) == (source, target):
        return ours, theirs
    typed = set(map(_number, _TAG.finditer(source + target)))
    return _segment(source, typed), _segment(target, typed)


def _number(tag: re.Match[str]) -> int:
    return int((tag[2] or tag[4])[:10])


def _typed_numbers(source: str) -> set[int]:
    typed, expected = set[int](), 1
    for number in dict.fromkeys(map(_number, _TAG.finditer(source))):
        while expected in typed:
            expected += 1
        if number == expected:
            expected += 1
        else:
            typed.add(number)
    return typed


def _segment(text: str, typed: set[int]) -> Element:
    segment, last = etree.Element("seg"), None
    for piece in split_at_tags(text):
        if (tag := _TAG.fullmatch(piece)) and _number(tag) not in typed:
            n = str(_number(tag))
            forms = {"g": ("bpt", {"i": n, "x": n}), "/g": ("ept", {"i": n}), "x": ("ph", {"x": n})}
            last = etree.SubElement(segment, *forms[tag[1] or tag[3]])
        elif last is None:
            segment.text = (segment.text or "") + piece
        else:
            last.tail = (last.tail or "") + piece
    return segment
