"""One XLIFF segment as the texts of a unit, and back, within what its markers and codes allow.

A segment is handled as a list of pieces: the tags of `InlineCodes`, and the texts between them.
A protected stretch becomes one tag. If such a stretch is a marker with its content, in a segment
that is to be translated, it may move. Otherwise all of them keep their order, and those at either
end are left out of the unit.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from lxml import etree

from chiasm.formats.xliff.order import in_allowed_order, is_balanced, with_order
from chiasm.formats.xliff.segments import XliffSegment, translate_mark
from chiasm.formats.xml.inline_codes import InlineCodes, split_at_tags
from chiasm.formats.xml.parsing import Element, local_name

#: Consecutive pieces, and whether they are to be translated.
_Run = tuple[bool, list[str]]


class SegmentTexts:
    def __init__(self, segment: XliffSegment) -> None:
        self.segment = segment
        #: What each tag for a protected stretch stands for.
        self._hidden: dict[str, str] = {}
        self._before = self._after = ""
        self._is_fixed = False
        if len(segment.source):
            self.source = self._whole = segment.unwrapped(self._codes.segment)
            self.has_words = self._hide_protected()
        else:
            self.source = self._whole = segment.unwrapped(segment.source.text or "")
            self.has_words = bool(self.source.strip()) and segment.is_to_translate
        self.target = self._read_target()

    def as_xml(self, target: str) -> str | None:
        """Return the content of a `target` element, or None if the text has other codes."""
        pieces, codes = split_at_tags(target), self._codes
        if sorted(piece for piece in pieces if piece in self._hidden) != sorted(self._hidden):
            return None
        pieces = with_order(pieces, list(self._hidden)) if self._is_fixed else pieces
        text = "".join(self._hidden.get(piece, piece) for piece in pieces)
        sides = split_at_tags(self._whole), split_at_tags(self._before + text + self._after)
        own, given = ([p for p in side if codes.element_of(p) is not None] for side in sides)
        if sorted(own) != sorted(given) or not is_balanced(given):
            return None
        source = self.segment.source
        holder = etree.Element(source.tag, nsmap=source.nsmap)  # type: ignore[arg-type]
        codes.write("".join(in_allowed_order(*sides, codes) if own else sides[1]), holder)
        whole = etree.tostring(holder, encoding="unicode")
        return whole[whole.index(">") + 1 : whole.rindex("<")]

    @cached_property
    def _codes(self) -> InlineCodes:
        return InlineCodes(self.segment.source, cp_is_code=True)

    def _read_target(self) -> str:
        target = self.segment.target
        if target is None or self.segment.is_empty:
            return ""
        text = self.segment.unwrapped(
            self._codes.read(target) if len(target) else target.text or ""
        )
        text = text.removeprefix(self._before).removesuffix(self._after)
        for tag, stretch in self._hidden.items():
            text = text.replace(stretch, tag, 1)
        return text

    def _hide_protected(self) -> bool:
        """Put tags for the protected stretches of `source`, and tell whether any text is left."""
        pieces = split_at_tags(self._whole)
        marked = list(zip(self._translate_marks(pieces), pieces, strict=True))
        if not any(mark and self._is_text(piece) for mark, piece in marked):
            return False
        runs = _runs(marked)
        self._is_fixed = not self.segment.is_to_translate or not all(
            mark or _is_pair(run) for mark, run in runs
        )
        if self._is_fixed:  # a tag whose partner is in another run cannot move either
            runs = _runs([one for run in runs for one in self._pinned(*run)])
            self._before = "" if runs[0][0] else "".join(runs.pop(0)[1])
            self._after = "" if runs[-1][0] else "".join(runs.pop()[1])
        text = []
        for is_open, run in runs:
            if not is_open:
                self._hidden[tag := self._codes.unused_tag()] = "".join(run)
            text += run if is_open else [tag]
        self.source = "".join(text)
        return True

    def _pinned(self, is_open: bool, run: list[str]) -> list[tuple[bool, str]]:
        is_whole = is_balanced(run) and any(map(self._is_text, run))
        return [(is_open and (is_whole or self._is_text(piece)), piece) for piece in run]

    def _is_text(self, piece: str) -> bool:
        return self._codes.element_of(piece) is None and not piece.isspace()

    def _translate_marks(self, pieces: list[str]) -> Iterator[bool]:
        """Tell of each piece whether it is to be translated. The marker that opened last decides.

        A marker's own tags are to be translated only if the text on both sides of them is.
        """
        outside = replace(self.segment, open_spans=()).is_to_translate
        opened: dict[object, Element] = {span.get("id"): span for span in self.segment.open_spans}

        def current() -> bool:
            return bool(translate_mark(next(reversed(opened.values())))) if opened else outside

        for piece in pieces:
            before, element = current(), self._codes.element_of(piece)
            if element is not None:
                name = local_name(element)
                if name == "em" or piece.startswith("</"):
                    opened.pop(element.get("startRef", element), None)
                elif name in ("sm", "mrk") and translate_mark(element) is not None:
                    opened[element.get("id") if name == "sm" else element] = element
            yield before and current()


def _runs(marked: list[tuple[bool, str]]) -> list[_Run]:
    groups = groupby(marked, lambda pair: pair[0])
    return [(mark, [piece for _, piece in group]) for mark, group in groups]


def _is_pair(run: list[str]) -> bool:
    return run[0].startswith("<g") and run[-1].startswith("</g") and is_balanced(run)
