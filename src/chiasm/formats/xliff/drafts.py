"""Drafting one XLIFF segment, within what its markers and codes allow.

A segment is handled as a list of pieces: the tags of `InlineCodes`, and the texts between them.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from lxml import etree

from chiasm.documents.draft import Draft, DraftOne, combined
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import Unit
from chiasm.formats.xliff.order import in_allowed_order, is_balanced
from chiasm.formats.xliff.reading import context_of, plural_form_of
from chiasm.formats.xliff.segments import XliffSegment, translate_mark
from chiasm.formats.xml.inline_codes import InlineCodes, split_at_tags
from chiasm.formats.xml.parsing import Element, local_name

#: Consecutive pieces, and whether they are to be translated.
_Run = tuple[bool, list[str]]


def draft_segment(segment: XliffSegment, draft_one: DraftOne) -> Draft | None:
    """Return a draft whose text is XML, or None if there is nothing to translate or to use."""
    codes, drafts = InlineCodes(segment.source, cp_is_code=True), []
    use = context_of(segment.unit), plural_form_of(segment.unit)

    def translate(text: str) -> str:
        before, core, after = split_outer_space(text)
        drafts.append(draft_one(Unit(core, *use)))
        return before + drafts[-1].text.strip() + after

    source = split_at_tags(segment.unwrapped(codes.segment))
    marks = list(_translate_marks(source, codes, segment))
    if not any(mark and _is_text(piece, codes) for mark, piece in zip(marks, source, strict=True)):
        return None
    groups = groupby(zip(marks, source, strict=True), lambda pair: pair[0])
    runs = [(mark, [piece for _, piece in group]) for mark, group in groups]
    is_sentence = segment.is_to_translate and all(mark or _is_pair(run) for mark, run in runs)
    target = split_at_tags((_as_sentence if is_sentence else _in_place)(runs, codes, translate))
    if not _has_same_codes(source, target, codes):
        logging.getLogger("chiasm").warning(
            f"Left as it is, because its translation has other markup: {codes.segment.strip()}"
        )
        return None
    return combined(drafts, _as_xml(in_allowed_order(source, target, codes), codes, segment.source))


def _is_text(piece: str, codes: InlineCodes) -> bool:
    return codes.element_of(piece) is None and not piece.isspace()


def _is_pair(run: list[str]) -> bool:
    return run[0].startswith("<g") and run[-1].startswith("</g") and is_balanced(run)


def _translate_marks(
    pieces: list[str], codes: InlineCodes, segment: XliffSegment
) -> Iterator[bool]:
    """Tell of each piece whether it is to be translated. The marker that opened last decides.

    A marker's own tags are to be translated only if the text on both sides of them is.
    """
    outside = replace(segment, open_spans=()).is_to_translate
    opened: dict[object, Element] = {span.get("id"): span for span in segment.open_spans}

    def current() -> bool:
        return bool(translate_mark(next(reversed(opened.values())))) if opened else outside

    for piece in pieces:
        before, element = current(), codes.element_of(piece)
        if element is not None:
            name = local_name(element)
            if name == "em" or piece.startswith("</"):
                opened.pop(element.get("startRef", element), None)
            elif name in ("sm", "mrk") and translate_mark(element) is not None:
                opened[element.get("id") if name == "sm" else element] = element
        yield before and current()


def _as_sentence(runs: list[_Run], codes: InlineCodes, translate: Callable[[str], str]) -> str:
    """Translate the whole, with one tag in place of each protected span, so that it may move."""
    hidden, text = {}, []
    for is_open, run in runs:
        if not is_open:
            hidden[tag := codes.unused_tag()] = "".join(run)
        text += run if is_open else [tag]
    return "".join(hidden.get(piece, piece) for piece in split_at_tags(translate("".join(text))))


def _in_place(runs: list[_Run], codes: InlineCodes, translate: Callable[[str], str]) -> str:
    """Translate each stretch that may be translated where it stands."""
    text = []
    for is_open, run in runs:
        for part in [run] if is_balanced(run) else [[piece] for piece in run]:
            is_wanted = is_open and any(_is_text(piece, codes) for piece in part)
            text.append(translate("".join(part)) if is_wanted else "".join(part))
    return "".join(text)


def _has_same_codes(source: list[str], target: list[str], codes: InlineCodes) -> bool:
    own, drafted = (
        [p for p in side if codes.element_of(p) is not None] for side in (source, target)
    )
    return sorted(own) == sorted(drafted) and is_balanced(drafted)


def _as_xml(pieces: list[str], codes: InlineCodes, source: Element) -> str:
    holder = etree.Element(source.tag, nsmap=source.nsmap)  # type: ignore[arg-type]
    codes.write("".join(pieces), holder)
    whole = etree.tostring(holder, encoding="unicode")
    return whole[whole.index(">") + 1 : whole.rindex("<")]
