"""Reading the sentences back, as a CAT tool has saved them."""

import re
from copy import deepcopy
from dataclasses import replace

from lxml import etree

from chiasm.formats.draft import Draft, origins_in
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.segments import collapsed
from chiasm.formats.unit import State, Unit
from chiasm.formats.xliff.notes import comments_on, is_own_note, notes_of
from chiasm.formats.xliff.reading import context_of, languages_of, plural_form_of
from chiasm.formats.xliff.review.sentence import (
    NO_LANGUAGE,
    OMISSION,
    SINGLE_SPACES,
    Header,
    Sentence,
    code_numbers,
    renumbered,
    text_digest,
)
from chiasm.formats.xliff.segments import XliffSegment, has_text, is_blank, segments_of
from chiasm.formats.xliff.states import Stage, is_from_trados
from chiasm.formats.xml.inline_codes import InlineCodes
from chiasm.formats.xml.parsing import Element, line_of
from chiasm.text.language_codes import standard_code

_SOURCE_DIGEST = re.compile(r"digest of the source is (\w+)")
_DRAFT_DIGEST = re.compile(r"\(draft (\w+)\)")
_CONFIDENCE = re.compile(r"\b[01]\.\d+(?:e-\d+)?")


def is_for_review(root: Element) -> bool:
    """Tell whether chiasm made an XLIFF file out of another file."""
    notes = (_text(note) for note in root.iter("{*}note") if is_own_note(note))
    return any(_SOURCE_DIGEST.search(note) or _DRAFT_DIGEST.search(note) for note in notes)


def header_of(root: Element) -> Header:
    file = next(root.iter("{*}file"), root)
    notes = " ".join(map(_text, file.iterfind("{*}header/{*}note")))
    source, target = (None if c == NO_LANGUAGE else standard_code(c) for c in languages_of(file))
    digest, datatype = _SOURCE_DIGEST.search(notes), file.get("datatype", "")
    return Header(
        file.get("original", ""),
        LanguagePair(source, target),
        datatype.removeprefix("x-chiasm-") if datatype.startswith("x-chiasm-") else "",
        digest[1] if digest else "",
        SINGLE_SPACES in notes,
    )


def sentences_of(root: Element, name: str) -> list[Sentence]:
    """Return one for each `trans-unit`, however a CAT tool has divided it."""
    is_trados, sentences = is_from_trados(root), []
    for element in root.iter("{*}trans-unit"):
        if element.find("{*}source") is not None:
            sentences.append(_sentence(element, list(segments_of(element, is_trados)), name))
    return sentences


def texts_in(element: Element) -> tuple[str, str]:
    """Return the source and the target of a `trans-unit`, with their codes numbered from 1."""
    codes, target = InlineCodes(_plain_source(element)), element.find("{*}target")
    return codes.segment, "" if target is None or is_blank(target) else codes.read(target)


def _sentence(element: Element, segments: list[XliffSegment], name: str) -> Sentence:
    source, target = texts_in(element)
    if segments:
        source, target = map(segments[0].unwrapped, (source, target))
    note = " ".join(_text(note) for note in notes_of(element) if is_own_note(note))
    drafted = found[1] if (found := _DRAFT_DIGEST.search(note)) else None
    state = _state(element, {segment.stage for segment in segments}, source, target, drafted)
    target = "" if state is State.EMPTY else target
    numbers = _numbers_by_ids(element, source)
    unit = Unit(
        renumbered(source, numbers),
        renumbered(target, numbers),
        context_of(element),
        plural_form_of(element),
        state=state,
        id=element.get("id", ""),
        file=name,
        line=line_of(element),
    )
    is_commented = comments_on(element) or element.find(".//{*}mrk[@comment]") is not None
    is_ours = state is (State.OUR_DRAFT if drafted else State.EMPTY)
    lacks_part = any(own.is_empty and has_text(own.source) for own in segments)
    return Sentence(
        unit,
        _draft(unit.target, note, element.get("extradata", "")),
        element,
        is_touched=bool(is_commented) or not is_ours,
        is_locked=element.get("translate") == "no",
        is_incomplete=bool(target) and lacks_part,
    )


def _state(
    element: Element, stages: set[Stage], source: str, target: str, drafted: str | None
) -> State:
    """An edit counts as a review. Tools that approve a draft may leave its qualifier on it."""
    own = element.find("{*}target")
    if own is None or not target.strip():
        return State.EMPTY
    if own.get("state-qualifier", "").startswith("rejected-"):
        return State.UNREVIEWED
    is_finished = stages.isdisjoint((Stage.NEW, Stage.DRAFT))
    if drafted == text_digest(target):
        is_stated = own.get("state") or Stage.APPROVED in stages or _has_trados_states(element)
        is_approved = (is_finished and is_stated) or own.get("state") == "translated"
        return State.REVIEWED if is_approved else State.OUR_DRAFT
    if stages == {Stage.NEW} and collapsed(source) == collapsed(target):
        return State.EMPTY
    is_written = drafted or stages == {Stage.NEW} or own.get("state") == "translated"
    return State.REVIEWED if is_finished or is_written else State.UNREVIEWED


def _has_trados_states(element: Element) -> bool:
    return element.find("{*}seg-defs") is not None


def _draft(text: str, note: str, extradata: str) -> Draft | None:
    """The note has the confidence rounded, and `extradata` has it exactly."""
    found = _CONFIDENCE.match(extradata) or _CONFIDENCE.search(note)
    if not found or not note:
        return None
    draft = Draft(text, float(found[0]), origins_in(note))
    return replace(draft, has_omission=extradata.endswith(OMISSION))


def _numbers_by_ids(element: Element, source: str) -> dict[str, str]:
    """Number the codes as their own file does, so that a memory has the very same text."""
    plain = _plain_source(element)
    codes, numbers = InlineCodes(plain), {}
    for number in code_numbers(source) if len(plain) else ():
        found = (codes.element_of(tag) for tag in (f"<g{number}>", f"<x{number}/>"))
        numbers[number] = next((e.get("id", "") for e in found if e is not None), number)
    are_ours = all(re.fullmatch("[0-9]{1,9}", number) for number in numbers.values())
    return numbers if are_ours and len(set(numbers.values())) == len(numbers) else {}


def _plain_source(element: Element) -> Element:
    """Return the source without the markers that a tool has added, as for terms."""
    source = next(element.iterchildren("{*}source"))
    if source.find(".//{*}mrk") is not None:
        source = deepcopy(source)
        etree.strip_tags(source, "{*}mrk")
    return source


def _text(note: Element) -> str:
    return collapsed(note.text or "")
