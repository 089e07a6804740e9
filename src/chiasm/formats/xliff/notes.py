"""Noting the confidence and origin of drafts in XLIFF, in place of any earlier such note."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from chiasm.documents.draft import NOTE_START, Draft
from chiasm.formats.edits import Edit
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import Element, local_name


def note_edits(drafts: Mapping[Element, Draft], xml: XmlText) -> Iterator[Edit]:
    """Yield the edits for each `trans-unit` or `segment`. They go after those of the targets."""
    by_unit: dict[Element, dict[Element, str]] = defaultdict(dict)
    for element, draft in drafts.items():
        unit = element.getparent()
        if unit is None or local_name(element) != "segment":
            yield _version_1(element, draft, xml)
        else:
            by_unit[unit][element] = draft.note
    for unit, notes in by_unit.items():
        yield from _version_2(unit, _labelled(notes, unit), xml)


def is_own_note(element: Element) -> bool:
    return local_name(element) == "note" and (element.text or "").startswith(NOTE_START)


def _labelled(notes: Mapping[Element, str], unit: Element) -> dict[str, str]:
    """Key each segment's note by how it starts. XLIFF 2 has notes only for a whole unit."""
    segments = unit.findall("{*}segment")
    return {
        NOTE_START + (f"segment {number}, " if len(segments) > 1 else ""): notes[segment]
        for number, segment in enumerate(segments, 1)
        if segment in notes
    }


def _version_1(unit: Element, draft: Draft, xml: XmlText) -> Edit:
    note = _element(unit, "note", ' from="chiasm"', NOTE_START + draft.note)
    if (earlier := _earlier(unit).get(NOTE_START)) is not None:
        return _replacing(earlier, note, xml)
    first, *others = unit.iterchildren("{*}source", "{*}seg-source", "{*}target", "{*}note")
    end = xml.places[[first, *others][-1]].end
    return Edit(end, end, xml.indent_of(first) + note)


def _version_2(unit: Element, texts: Mapping[str, str], xml: XmlText) -> Iterator[Edit]:
    notes, new = unit.find("{*}notes"), []
    earlier = {} if notes is None else _earlier(notes)
    for label, text in texts.items():
        note = _element(unit, "note", ' category="chiasm"', label + text)
        if label in earlier:
            yield _replacing(earlier[label], note, xml)
        else:
            new.append(note)
    whole = _element(unit, "notes", "", "".join(new))
    if notes is None:
        first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        yield Edit(xml.places[first].start, xml.places[first].start, whole + xml.indent_of(first))
    elif present := notes.findall("{*}note"):
        end, indent = xml.places[present[-1]].end, xml.indent_of(present[-1])
        yield Edit(end, end, "".join(indent + note for note in new))
    else:
        yield _replacing(notes, whole, xml)


def _earlier(parent: Element) -> dict[str, Element]:
    """Return the notes of earlier runs, by what stands before their confidence."""
    return {(n.text or "").partition("confidence")[0]: n for n in parent if is_own_note(n)}


def _element(parent: Element, name: str, attributes: str, content: str) -> str:
    name = f"{parent.prefix}:{name}" if parent.prefix else name
    return f"<{name}{attributes}>{content}</{name}>"


def _replacing(element: Element, text: str, xml: XmlText) -> Edit:
    return Edit(xml.places[element].start, xml.places[element].end, text)
