"""Filling the empty targets of XLIFF 1.2 and 2.

The file is parsed to be understood, but changed as text: a serialiser would also respell quotes,
character references, empty elements and line ends.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from chiasm.bilingual.inline import InlineCodes
from chiasm.bilingual.xml_file import Element, local_name, parse_xml
from chiasm.documents.bilingual import Filled
from chiasm.documents.edits import Edit, edited
from chiasm.documents.segments import Translate, TranslateOne, in_one_batch
from chiasm.errors import ChiasmError

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_MARKUP = re.compile(
    rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<![^\"'\[>]*(?:{_QUOTED}[^\"'\[>]*)*"
    rf"|(?P<tag><[^\"'>]*(?:{_QUOTED}[^\"'>]*)*>)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_QUOTED})")
#: An XML declaration that says UTF-16 does not say which byte order to write back.
_UNICODE_FORMS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_REVIEW_1 = {"state": "needs-review-translation"}
_REVIEW_2 = {"state": "initial", "subState": "chiasm:needs-review-translation"}
_SETTLED = ("final", "signed-off", "reviewed")


class _Place(NamedTuple):
    start: int
    start_tag: str
    end: int


def fill_xliff(
    content: bytes, name: str, translate: Translate, target_language: str | None = None
) -> Filled:
    """XLIFF 2 allows targets only if it names their language, so a file may be given that too."""
    root = parse_xml(content, name, "xliff")
    encoding = _unicode_form(content) or root.getroottree().docinfo.encoding or "utf-8"
    try:
        text = content.decode(encoding)
        places = dict(zip(root.iter(etree.Element), _places(text), strict=True))
    except (LookupError, ValueError):  # Python reads this encoding otherwise, or not at all
        raise ChiasmError(f"{name}: {encoding} cannot be written. Save it as UTF-8.") from None
    units = list(root.iter("{*}trans-unit", "{*}segment"))
    wanted = list(filter(_wants_draft, units))
    edits = in_one_batch(
        lambda one: [edit for unit in wanted for edit in _fill(unit, text, places, one)], translate
    )
    if root.get("version", "").startswith("2"):
        languages = [(root.get("srcLang"), root.get("trgLang"))]
        if wanted and target_language and not root.get("trgLang"):
            edits.append(_retagging(places[root], {"trgLang": target_language.replace("_", "-")}))
    else:
        files = root.iter("{*}file")
        languages = [(file.get("source-language"), file.get("target-language")) for file in files]
    content = edited(text, edits).encode(encoding, "xmlcharrefreplace")
    return Filled(content, len(wanted), len(units) - len(wanted), list(dict.fromkeys(languages)))


def _unicode_form(content: bytes) -> str | None:
    starts = ((form, start.encode(form)) for form in _UNICODE_FORMS for start in "\ufeff<")
    return next((form for form, start in starts if content.startswith(start)), None)


def _places(text: str) -> list[_Place]:
    """Of each element of a well-formed document, in document order."""
    places: list[_Place] = []
    open_indices: list[int] = []
    for markup in _MARKUP.finditer(text):
        tag = markup["tag"]
        if tag and tag.startswith("</"):
            index = open_indices.pop()
            places[index] = places[index]._replace(end=markup.end())
        elif tag:
            if not tag.endswith("/>"):
                open_indices.append(len(places))
            places.append(_Place(markup.start(), tag, markup.end()))
    return places


def _is_blank(element: Element) -> bool:
    """Some tools write a target's segment markers before there is any text."""
    inner = element.iterdescendants(etree.Element)
    has_codes = any(local_name(child) not in ("mrk", "g") for child in inner)
    return not has_codes and not "".join(map(str, element.itertext())).strip()


def _wants_draft(unit: Element) -> bool:
    source, target = unit.find("{*}source"), unit.find("{*}target")
    wishes = (element.get("translate") for element in (unit, *unit.iterancestors()))
    if source is None or _is_blank(source) or next(filter(None, wishes), "yes") == "no":
        return False
    if unit.get("restype") == "x-gettext-domain-header":
        return False
    if unit.get("approved") == "yes" or unit.get("state") in _SETTLED:
        return False
    return target is None or (_is_blank(target) and target.get("state") not in _SETTLED)


def _fill(
    unit: Element, text: str, places: dict[Element, _Place], translate: TranslateOne
) -> Iterator[Edit]:
    *_, source = unit.iterchildren("{*}source", "{*}seg-source")
    target = unit.find("{*}target")
    if target is None:
        start = end = places[source].end
        gap = text[places[unit].start : places[source].start]
        indent = gap[len(gap.rstrip()) :]
        tag = f"<{source.prefix}:target>" if source.prefix else "<target>"
        if space := source.get("{http://www.w3.org/XML/1998/namespace}space"):
            tag = _with_attributes(tag, {"xml:space": space})
    else:
        indent, (start, tag, end) = "", places[target]
    if local_name(unit) == "segment":
        yield _retagging(places[unit], _REVIEW_2)
    else:
        tag = _with_attributes(tag, _REVIEW_1)
    tag = tag.removesuffix(">").removesuffix("/").rstrip()
    draft = _content(_drafted(source, translate))
    if "\r\n" in text[places[unit].start : places[unit].end]:
        draft = draft.replace("\n", "\r\n")
    yield Edit(start, end, f"{indent}{tag}>{draft}</{tag.split()[0][1:]}>")


def _drafted(source: Element, translate: TranslateOne) -> Element:
    draft = etree.Element(source.tag, nsmap=source.nsmap)  # type: ignore[arg-type]
    draft.text = source.text
    draft.extend(map(deepcopy, source))
    # Under a name that is not XLIFF's, a marker is one code, and its text is not translated.
    for marker in list(draft.iter("{*}mrk")):
        if marker.get("translate") == "no" or marker.get("mtype") == "protected":
            marker.tag += "-protected"
    segments = [marker for marker in draft.iter("{*}mrk") if marker.get("mtype") == "seg"]
    for segment in segments or [draft]:
        codes = InlineCodes(segment)
        codes.write(translate(codes.segment), segment)
    for marker in list(draft.iter("{*}mrk-protected")):
        marker.tag = marker.tag.removesuffix("-protected")
    return draft


def _content(element: Element) -> str:
    whole = etree.tostring(element, encoding="unicode")
    return whole[whole.index(">") + 1 : whole.rindex("<")]


def _retagging(place: _Place, attributes: dict[str, str]) -> Edit:
    end = place.start + len(place.start_tag)
    return Edit(place.start, end, _with_attributes(place.start_tag, attributes))


def _with_attributes(tag: str, attributes: dict[str, str]) -> str:
    """An attribute that the tag has keeps its place and its quotes."""
    present = {found[1]: found for found in _ATTRIBUTE.finditer(tag)}
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    edits = [
        Edit(present[name].start(2) + 1, present[name].end(2) - 1, value)
        if name in present
        else Edit(end, end, f' {name}="{value}"')
        for name, value in attributes.items()
    ]
    return edited(tag, edits)
