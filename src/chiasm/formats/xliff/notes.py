"""Noting the confidence and origin of drafts in XLIFF, in place of any earlier such note."""

from collections.abc import Iterator, Mapping, Sequence

from chiasm.formats.draft import NOTE_START, Draft
from chiasm.formats.edits import Edit
from chiasm.formats.xliff.segments import has_text
from chiasm.formats.xml.edits import XmlText
from chiasm.formats.xml.parsing import Element, local_name

#: The authors and kinds of the notes that extraction writes.
_FROM_THE_SOURCE = ("developer", "description", "meaning", "location")


def note_edits(
    unit: Element, drafts: Mapping[Element, Draft | None], xml: XmlText
) -> Iterator[Edit]:
    """Write the notes on a `trans-unit`, or on the segments of a `unit`. None removes a note.

    These edits go after those of the targets.
    """
    notes, new, gone = notes_of(unit), [], []
    earlier = {(n.text or "").partition("confidence")[0]: n for n in notes if is_own_note(n)}
    author = ' category="chiasm"' if local_name(unit) == "unit" else ' from="chiasm"'
    for element, label in _labels(unit).items():
        if element not in drafts:
            continue
        if (draft := drafts[element]) is None:
            gone += [earlier[label]] if label in earlier else []
        elif label not in earlier:
            new.append(_element(unit, "note", author, label + draft.note))
        elif earlier[label].text != label + draft.note:
            yield xml.replacement(
                earlier[label], _element(unit, "note", author, label + draft.note)
            )
    holder = unit.find("{*}notes")
    if gone and not new and holder is not None and len(holder) == len(gone):
        yield xml.removal(holder)  # XLIFF 2 allows no empty one
    else:
        yield from map(xml.removal, gone)
    if new:
        yield added_notes(unit, new, xml)


def added_notes(unit: Element, notes: Sequence[str], xml: XmlText) -> Edit:
    """Return the edit that puts these elements after a unit's other notes."""
    if local_name(unit) != "unit":
        first, *others = unit.iterchildren("{*}source", "{*}seg-source", "{*}target", "{*}note")
        end, indent = xml.places[[first, *others][-1]].end, xml.indent_of(first)
    elif present := notes_of(unit):
        end, indent = xml.places[present[-1]].end, xml.indent_of(present[-1])
    else:
        whole = _element(unit, "notes", "", "".join(notes))
        if (holder := unit.find("{*}notes")) is not None:
            return xml.replacement(holder, whole)
        first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        return Edit(xml.places[first].start, xml.places[first].start, whole + xml.indent_of(first))
    return Edit(end, end, "".join(indent + note for note in notes))


def notes_of(unit: Element) -> list[Element]:
    return unit.findall("{*}notes/{*}note" if local_name(unit) == "unit" else "{*}note")


def comments_on(unit: Element) -> list[Element]:
    """Return the notes that a translator may have written."""
    return [
        note
        for note in notes_of(unit)
        if has_text(note)
        and not is_own_note(note)
        and note.get("from", note.get("category")) not in _FROM_THE_SOURCE
    ]


def is_own_note(element: Element) -> bool:
    return local_name(element) == "note" and (element.text or "").startswith(NOTE_START)


def _labels(unit: Element) -> dict[Element, str]:
    """Return how the note on each segment starts. XLIFF 2 has notes only for a whole unit."""
    segments = unit.findall("{*}segment") or [unit]
    return {
        segment: NOTE_START + (f"segment {number}, " if len(segments) > 1 else "")
        for number, segment in enumerate(segments, 1)
    }


def _element(parent: Element, name: str, attributes: str, content: str) -> str:
    name = f"{parent.prefix}:{name}" if parent.prefix else name
    return f"<{name}{attributes}>{content}</{name}>"
