"""A cell's string: a shared `si` or an inline `is`, which holds plain text or runs."""

import re
from html import escape

from chiasm.formats.xml.parsing import Element

#: Excel repairs a workbook that has a longer one. It counts as UTF-16 does.
_LONGEST = 32_767
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_SPECIAL = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def text_elements(string: Element) -> list[Element]:
    """Return the `t` elements, without those of a phonetic reading."""
    return [*string.iterchildren("{*}t"), *string.iterfind("{*}r/{*}t")]


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def plain_text(string: Element) -> str:
    return "".join(unescaped(own.text or "") for own in text_elements(string))


def spelled(text: str) -> str:
    return escape(_SPECIAL.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)


def fits_a_cell(text: str) -> bool:
    return len(text.encode("utf-16-le", "surrogatepass")) <= 2 * _LONGEST


def prefix_of(element: Element) -> str:
    return f"{element.prefix}:" if element.prefix else ""
