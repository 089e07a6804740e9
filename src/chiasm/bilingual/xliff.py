"""The units of XLIFF 1.2 and 2, to read them as memories and to fill them."""

from collections.abc import Iterator
from pathlib import Path

from chiasm.bilingual.inline_codes import InlineCodes
from chiasm.bilingual.units import Unit, Variant
from chiasm.bilingual.xml_file import XML_LANG, Element, line_of, open_xml
from chiasm.text.language_codes import standard_code

_DRAFT_STATES = ("new", "needs-", "initial")
_LOCATIONS = ("sourcefile", "linenumber")


def read_xliff(path: Path) -> Iterator[Unit]:
    """Yield the units to translate. Suggestions (`alt-trans`, `mtc:match`) are not read."""
    for file in open_xml(path, "xliff").iterchildren("{*}file"):
        source_code, target_code = map(standard_code, languages_of(file))
        for unit in filter(is_to_translate, units_of(file)):
            use = context_of(unit), plural_form_of(unit)
            for source, target in _sides(unit):
                codes = InlineCodes(source)
                text = "" if target is None else codes.read(target)
                variants = Variant(source_code, codes.segment), Variant(target_code, text)
                yield Unit(line_of(source), variants, _is_draft(unit), *use)


def units_of(parent: Element) -> Iterator[Element]:
    """Yield the elements that hold a source and its target, in either version of XLIFF."""
    return parent.iter("{*}trans-unit", "{*}segment")


def languages_of(file: Element) -> tuple[str | None, str | None]:
    """Return the source and the target language of a `file` element, as they are spelled."""
    root = file.getroottree().getroot()
    return (
        file.get("source-language") or root.get("srcLang"),
        file.get("target-language") or root.get("trgLang") or _language_of_targets(file),
    )


def context_of(unit: Element) -> str:
    """Return a unit's resource name, or else its first context, or else its group's name.

    A context that only says where the string is in the code changes too often to serve.
    """
    contexts = unit.iterfind("{*}context-group/{*}context")
    names = (
        unit.get("resname"),
        *(context.text for context in contexts if context.get("context-type") not in _LOCATIONS),
        *(e.get("resname") or e.get("name") for e in unit.iterancestors("{*}unit", "{*}group")),
    )
    return next(filter(None, names), "")


def plural_form_of(unit: Element) -> int | None:
    """Return a unit's place in a group of plurals, as XLIFF 1.2 represents those of gettext."""
    group = unit.getparent()
    if group is None or group.get("restype") != "x-gettext-plurals":
        return None
    return sum(1 for _ in unit.itersiblings("{*}trans-unit", preceding=True))


def sentence_markers(side: Element | None) -> list[Element]:
    """Return the `mrk` elements with which XLIFF 1.2 divides a source or a target."""
    marks = () if side is None else side.iter("{*}mrk")
    return [mark for mark in marks if mark.get("mtype") == "seg"]


def _language_of_targets(file: Element) -> str | None:
    targets = file.iterfind(".//{*}trans-unit/{*}target")
    return next(filter(None, (target.get(XML_LANG) for target in targets)), None)


def is_to_translate(unit: Element) -> bool:
    """Tell whether the nearest `translate` attribute allows a unit, and it is no PO header."""
    marks = (element.get("translate") for element in (unit, *unit.iterancestors()))
    is_header = unit.get("restype") == "x-gettext-domain-header"
    return next(filter(None, marks), "yes") != "no" and not is_header


def _sides(unit: Element) -> Iterator[tuple[Element, Element | None]]:
    """Yield the source and the target, by sentence where XLIFF 1.2 marks sentences in both."""
    source, target = unit.find("{*}source"), unit.find("{*}target")
    sources, targets = _sentences(unit.find("{*}seg-source")), _sentences(target)
    if sources and targets:
        yield from ((sentence, targets.get(mid)) for mid, sentence in sources.items())
    elif source is not None:
        yield source, target


def _sentences(side: Element | None) -> dict[str | None, Element]:
    return {mark.get("mid"): mark for mark in sentence_markers(side)}


def _is_draft(unit: Element) -> bool:
    states = (element.get("state", "") for element in (unit, *unit.iterchildren("{*}target")))
    return unit.get("approved") != "yes" and any(s.startswith(_DRAFT_STATES) for s in states)
