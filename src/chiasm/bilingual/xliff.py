"""XLIFF 1.2 and 2 as a memory. Suggestions (`alt-trans`, `mtc:match`) are not read."""

from collections.abc import Iterator
from pathlib import Path

from chiasm.bilingual.inline import InlineCodes
from chiasm.bilingual.language_pair import standard_code
from chiasm.bilingual.units import Unit, Variant
from chiasm.bilingual.xml_file import XML_LANG, Element, line_of, open_xml

_DRAFT_STATES = ("new", "needs-", "initial")


def read_xliff(path: Path) -> Iterator[Unit]:
    root = open_xml(path, "xliff")
    for file in root.iterchildren("{*}file"):
        source_code = standard_code(file.get("source-language") or root.get("srcLang"))
        units = [u for u in file.iter("{*}trans-unit", "{*}segment") if _is_to_translate(u)]
        target_code = standard_code(
            file.get("target-language") or root.get("trgLang") or _language_of_targets(file)
        )
        for unit in units:
            for source, target in _sides(unit):
                codes = InlineCodes(source)
                text = "" if target is None else codes.read(target)
                variants = Variant(source_code, codes.segment), Variant(target_code, text)
                yield Unit(line_of(source), variants, _is_draft(unit))


def _language_of_targets(file: Element) -> str | None:
    targets = file.iterfind(".//{*}trans-unit/{*}target")
    return next(filter(None, (target.get(XML_LANG) for target in targets)), None)


def _is_to_translate(unit: Element) -> bool:
    """The nearest `translate` attribute decides. The header of a converted PO file is no text."""
    marks = (element.get("translate") for element in (unit, *unit.iterancestors()))
    is_header = unit.get("restype") == "x-gettext-domain-header"
    return next(filter(None, marks), "yes") != "no" and not is_header


def _sides(unit: Element) -> Iterator[tuple[Element, Element | None]]:
    """The source and the target, sentence by sentence where XLIFF 1.2 marks those in both."""
    source, target = unit.find("{*}source"), unit.find("{*}target")
    sources, targets = _sentences(unit.find("{*}seg-source")), _sentences(target)
    if sources and targets:
        yield from ((sentence, targets.get(mid)) for mid, sentence in sources.items())
    elif source is not None:
        yield source, target


def _sentences(side: Element | None) -> dict[str | None, Element]:
    marks = () if side is None else side.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _is_draft(unit: Element) -> bool:
    states = (element.get("state", "") for element in (unit, *unit.iterchildren("{*}target")))
    return unit.get("approved") != "yes" and any(s.startswith(_DRAFT_STATES) for s in states)
