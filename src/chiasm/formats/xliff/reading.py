"""What an XLIFF file says of its units: their texts, their languages and their use."""

from chiasm.formats.tmx.reading import PLURAL_FORM
from chiasm.formats.xliff.segments import XliffSegment
from chiasm.formats.xml.inline_codes import InlineCodes
from chiasm.formats.xml.parsing import XML_LANG, Element

_NO_CONTEXTS = ("sourcefile", "linenumber", PLURAL_FORM)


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
        *(context.text for context in contexts if context.get("context-type") not in _NO_CONTEXTS),
        *(e.get("resname") or e.get("name") for e in unit.iterancestors("{*}unit", "{*}group")),
    )
    return next(filter(None, names), "")


def plural_form_of(unit: Element) -> int | None:
    """Return a unit's place in a group of plurals, as XLIFF 1.2 represents those of gettext."""
    stated = unit.findtext(f"{{*}}context-group/{{*}}context[@context-type='{PLURAL_FORM}']", "")
    if len(stated := stated.strip()) == 1 and stated.isdecimal():
        return int(stated)
    group = unit.getparent()
    if group is None or group.get("restype") != "x-gettext-plurals":
        return None
    return sum(1 for _ in unit.itersiblings("{*}trans-unit", preceding=True))


def _language_of_targets(file: Element) -> str | None:
    targets = file.iterfind(".//{*}trans-unit/{*}target")
    return next(filter(None, (target.get(XML_LANG) for target in targets)), None)
