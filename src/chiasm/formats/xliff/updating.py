"""Bringing an XLIFF file up to date with its source, a `trans-unit` or a `unit` at a time."""

from collections.abc import Container, Iterator

from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit
from chiasm.formats.xliff.notes import added_notes, comments_on, notes_of
from chiasm.formats.xliff.states import TRADOS
from chiasm.formats.xml.merging import Merge, UnitTree
from chiasm.formats.xml.parsing import Element, local_name


def updating_edits(
    target: UnitTree, source: UnitTree, free: Container[Element], drafted: Container[Element]
) -> Iterator[Edit]:
    """Yield the edits. The `free` units hold no person's translation, and `drafted` ones ours."""
    merge = Merge(target, source, name_of)
    yield from merge.insertions()
    for name, old in target.units.items():
        if old not in free:
            continue
        if (new := source.units.get(name)) is None:
            if old in drafted and not comments_on(old):
                yield target.xml.removal(old)
        elif _original(old) != _original(new):
            present = {note.text for note in notes_of(new)}
            kept = [target.xml.spelling_of(n) for n in comments_on(old) if n.text not in present]
            edits = [added_notes(new, kept, source.xml)] if kept else []
            yield target.xml.replacement(old, merge.copied(new, next(old.iterancestors()), edits))


def check_compatible(target: Element, source: Element, names: tuple[str, str]) -> None:
    """Refuse to move units between two files that do not give them the same meaning."""
    if target.get("version", "1")[:1] != source.get("version", "1")[:1]:
        cause = "are in different versions of XLIFF"
    elif _skeleton(target) != _skeleton(source):
        cause = "were made by Trados from different documents"
    else:
        return
    raise ChiasmError(
        f"{names[0]} and {names[1]} {cause}, so the first cannot be updated. Choose another name, "
        "and teach the model its translations with train --add."
    )


def name_of(holder: Element) -> str | None:
    """Name a file, a body or a group."""
    match local_name(holder):
        case "file":
            return holder.get("id") or holder.get("original", "")
        case "group":
            return holder.get("id") or holder.get("resname")
    return ""


def _original(unit: Element) -> tuple[str, list[object]]:
    """Return a unit's source text and its codes, however it is divided into segments."""
    sources = unit.findall("{*}source") or unit.findall("{*}*/{*}source")
    text = "".join(str(text) for source in sources for text in source.itertext())
    codes = (code for source in sources for code in source.iterdescendants("*"))
    return text, [(local_name(code), dict(code.items()), bool(code.tail)) for code in codes]


def _skeleton(root: Element) -> list[object]:
    """Return what the units of an SDLXLIFF file refer to: its document, and its tags."""
    tags = list(root.iter(f"{{{TRADOS}}}tag"))
    parts = [*root.iter("{*}internal-file"), *tags] if f"{{{TRADOS}}}version" in root.attrib else []
    return [(part.get("id"), "".join(map(str, part.itertext())).split()) for part in parts]
