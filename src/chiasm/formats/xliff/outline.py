"""The structure of an XLIFF file: all but the targets, and their marks."""

from collections.abc import Iterator

from chiasm.formats.xliff.notes import is_own_note
from chiasm.formats.xliff.trados import STATE_ATTRIBUTES
from chiasm.formats.xml.parsing import Element, local_name

_CHANGING_ATTRIBUTES = {
    "xliff": ("trgLang",),
    "trans-unit": ("approved",),
    "segment": ("state", "subState"),
    "seg": STATE_ATTRIBUTES,
}
#: Drafting may add these, so only what they hold counts.
_HOLDERS = ("notes", "seg-defs")


def nodes_of(element: Element, depth: int = 0) -> Iterator[object]:
    name = local_name(element)
    if name not in _HOLDERS:
        changing = _CHANGING_ATTRIBUTES.get(name, ())
        attributes = {key: value for key, value in element.items() if key not in changing}
        yield depth, element.tag, attributes, (element.text or "").strip()
    for child in element:
        if not _is_drafted(child, name):
            yield from nodes_of(child, depth + 1)
        if tail := (child.tail or "").strip():
            yield tail


def _is_drafted(element: Element, parent: str) -> bool:
    """Tell whether drafting may write this element."""
    if parent == "seg-defs":
        return not len(element) and set(element.keys()) <= {"id", *STATE_ATTRIBUTES}
    is_target = local_name(element) == "target" and parent in ("trans-unit", "segment")
    return is_target or is_own_note(element)
