"""XLIFF 1.2, XLIFF 2 and SDLXLIFF as memories, and what a file says of its units' use."""

from collections.abc import Iterator
from pathlib import Path

from chiasm.formats.variants import Variant, VariantSet
from chiasm.formats.xliff.segments import XliffSegment, segments_of
from chiasm.formats.xliff.states import Stage, is_from_trados
from chiasm.formats.xml.inline_codes import InlineCodes
from chiasm.formats.xml.parsing import XML_LANG, Element, line_of, open_xml
from chiasm.text.language_codes import standard_code

_LOCATIONS = ("sourcefile", "linenumber")


def read_xliff(path: Path) -> Iterator[VariantSet]:
    """Yield the units to translate. Suggestions (`alt-trans`, `mtc:match`) are not read."""
    root = open_xml(path, "xliff")
    is_trados = is_from_trados(root)
    for file in root.iterchildren("{*}file"):
        source_code, target_code = map(standard_code, languages_of(file))
        units = file.iter("{*}trans-unit", "{*}unit")
        for segment in (one for unit in units for one in segments_of(unit, is_trados)):
            if segment.is_to_translate:
                source, target = texts_of(segment)
                yield VariantSet(
                    line_of(segment.source),
                    (Variant(source_code, source), Variant(target_code, target)),
                    segment.stage in (Stage.NEW, Stage.DRAFT),
                    context_of(segment.unit),
                    plural_form_of(segment.unit),
                    is_locked=segment.stage is Stage.LOCKED,
                )


def texts_of(segment: XliffSegment) -> tuple[str, str]:
    """Return a segment's source and target, with tags for their inline elements."""
    codes = InlineCodes(segment.source)
    target = "" if segment.target is None else codes.read(segment.target)
    return segment.unwrapped(codes.segment), segment.unwrapped(target)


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


def _language_of_targets(file: Element) -> str | None:
    targets = file.iterfind(".//{*}trans-unit/{*}target")
    return next(filter(None, (target.get(XML_LANG) for target in targets)), None)
