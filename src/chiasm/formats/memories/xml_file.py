"""XML from strangers: no entity is expanded, and no other file or address is opened."""

import io
import re
from pathlib import Path
from typing import TypeAlias, cast

from lxml import etree

from chiasm.runtime.errors import ChiasmError
from chiasm.text.reading import read_bytes

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def open_xml(path: Path, *roots: str) -> Element:
    """The root element, which must have one of the names `roots`. The file may be compressed."""
    return parse_xml(read_bytes(path), str(path), *roots)


def parse_xml(content: bytes, name: str, *roots: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
    try:
        root = etree.parse(io.BytesIO(content), parser).getroot()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+.*", "", " ".join(str(error.msg).split()))
        raise ChiasmError(
            f"{name}, line {error.lineno or 1}: this is not well-formed XML ({cause}). "
            "Mend that line, or export the file again."
        ) from None
    for entity in root.iter(etree.Entity):
        raise ChiasmError(
            f"{name}, line {line_of(entity)}: the entity {entity.text} is not expanded, for "
            "safety. Write its text in its place."
        )
    if local_name(root) not in roots:
        raise ChiasmError(
            f"{name}, line {line_of(root)}: the root element is <{local_name(root)}>, and not "
            f"<{roots[0]}>. Check that the file's suffix matches its format."
        )
    return root


def local_name(element: Element) -> str:
    """Without its namespace. A comment or a processing instruction has the empty name."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: Element) -> int:
    return cast(int | None, element.sourceline) or 1
