"""XML from strangers: no entity is expanded in text, and no other file or address is opened."""

import io
import re
from pathlib import Path
from typing import TypeAlias, cast

from lxml import etree

from chiasm.errors import ChiasmError
from chiasm.text.reading import read_bytes

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
MAX_DEPTH = 256

_TOO_DEEP = f"elements are nested more than {MAX_DEPTH} deep. Look for end tags that are misplaced."
#: XLIFF may embed its original, as a text beyond libxml2's usual 10 MB. Older versions allow that
#: only by giving up their bound on the growth of entities too.
_BOUNDS_ENTITIES = etree.LIBXML_VERSION >= (2, 11)


def open_xml(path: Path, *roots: str) -> Element:
    """Parse a file, perhaps compressed, and return its root, whose name must be among `roots`."""
    return parse_xml(read_bytes(path), str(path), *roots)


def parse_xml(content: bytes, name: str, *roots: str) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, strip_cdata=False, huge_tree=_BOUNDS_ENTITIES
    )
    try:
        root = etree.parse(io.BytesIO(content), parser).getroot()
    except etree.XMLSyntaxError as error:
        raise ChiasmError(f"{name}, line {error.lineno or 1}: {_fault(error)}") from None
    for element in cast(list[Element], root.xpath("/*" * (MAX_DEPTH + 1))):
        raise ChiasmError(f"{name}, line {line_of(element)}: {_TOO_DEEP}")
    for entity in root.iter(etree.Entity):
        raise ChiasmError(
            f"{name}, line {line_of(entity)}: the entity {entity.text:.40} is not expanded, for "
            "safety. Write its text in its place."
        )
    if local_name(root) not in roots:
        raise ChiasmError(
            f"{name}, line {line_of(root)}: the root element is <{local_name(root):.40}>, and not "
            f"<{roots[0]}>. Check that the file's suffix matches its format."
        )
    return root


def _fault(error: etree.XMLSyntaxError) -> str:
    cause = re.sub(r",? line \d+, column \d+.*", "", " ".join(str(error.msg).split()))
    if cause.startswith("Excessive depth"):
        return _TOO_DEEP
    if re.search("amplification|entity nesting|entity reference loop", cause):
        return "its entities expand to many times its size. Write their text in their place."
    return f"this is not well-formed XML ({cause:.200}). Mend that line, or export the file again."


def local_name(element: Element) -> str:
    """Return the name without its namespace, or "" for a comment or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: Element) -> int:
    return cast(int | None, element.sourceline) or 1
