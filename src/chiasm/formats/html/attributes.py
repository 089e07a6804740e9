"""Which attributes of a start tag a reader sees or hears, and where their values are."""

import re
from collections.abc import Iterator

from chiasm.formats.html.templates import TEMPLATE, masked
from chiasm.formats.html.tokens import Token

_ATTRIBUTE = re.compile(r"""(?<![^\s"'/])([^\s"'<>/=]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_ANYWHERE = {"alt", "title", "placeholder"} | {
    f"aria-{name}"
    for name in ("label", "description", "placeholder", "roledescription", "valuetext")
}
_BY_ELEMENT = {"option": "label", "optgroup": "label", "track": "label", "th": "abbr"}
_SHOWN_META = re.compile(r"description|(?:og|twitter):(?:title|description|image:alt)")


def shown_values(tag: Token) -> Iterator[tuple[int, int]]:
    """Yield the span of each value to translate, with any quotation marks."""
    if not tag.has_attributes_to_translate or not tag.attributes:
        return
    own = _own_attribute(tag)
    for attribute in _ATTRIBUTE.finditer(masked(tag.raw)):
        name, (start, end) = attribute[1].lower(), attribute.span(2)
        if (name in _ANYWHERE or name == own) and not _is_bare_code(tag.raw, start, end):
            yield start, end


def _own_attribute(tag: Token) -> str | None:
    """Only a button's `value` is a caption. That of any other control is data for the server."""
    get = tag.attributes.get
    if tag.name == "input" and (get("type") or "").lower() in ("button", "reset", "submit"):
        return "value"
    if tag.name == "meta" and _SHOWN_META.fullmatch((get("name") or get("property") or "").lower()):
        return "content"
    return _BY_ELEMENT.get(tag.name)


def _is_bare_code(tag: str, start: int, end: int) -> bool:
    """Tell whether a value has code, and no quotation marks to say where it ends."""
    if end - start > 1 and tag[start] in "\"'" and tag[end - 1] == tag[start]:
        return False
    return tag[start] in "{<\"'" or bool(TEMPLATE.match(tag, end))
