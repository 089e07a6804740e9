"""The styles of a Word file whose text is code, and so is not translated."""

import re

from chiasm.formats.office.archive import Archive
from chiasm.formats.xml.parsing import Element, parse_xml

#: Word keeps its own styles' names in English. A font would not tell: scripts are set in Courier.
_CODE = re.compile(
    r"(?:source|inline|html|program) ?code|code(?: ?(?:block|sample|listing|example|snippet|text))?"
    r"|verbatim|(?:html )?preformatted(?: text)?|html (?:keyboard|sample|typewriter)|source text"
    r"|macro(?: text)?|(?:program ?)?listing|console|terminal|teletype",
    re.IGNORECASE,
)
_AFFIXES = re.compile(r"(?i)(?:[ _-]?(?:char|character|inline|paragraph|\d+))+$")


def code_styles(archive: Archive) -> frozenset[str]:
    """Return the ids of the styles that are named as code, or are based on one that is."""
    if (content := archive.parts.get("word/styles.xml")) is None:
        return frozenset()
    found, derived = [], dict[str, list[str]]()
    for style in parse_xml(content, archive.name, "styles").iterchildren("{*}style"):
        id = style.get(style.tag + "Id", "")
        derived.setdefault(style_value(style, "{*}basedOn"), []).append(id)
        if _CODE.fullmatch(_AFFIXES.sub("", style_value(style, "{*}name")[:100])):
            found.append(id)
    for id in found:
        found += derived.pop(id, [])
    return frozenset(filter(None, found))


def style_value(element: Element, path: str) -> str:
    """Return the `w:val` of the element at this path, or nothing."""
    found = element.find(path)
    return "" if found is None else found.get(found.tag.rpartition("}")[0] + "}val", "")
