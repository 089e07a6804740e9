"""The inline elements of XLIFF and TMX as tags in a plain string, and back.

    Page <x id="7"/> of <g id="8">this book</g>    →    Page <x1/> of <g2>this book</g2>

An element that encloses text becomes `<gN>…</gN>`, and so do two that open and close a span (`bpt`
and `ept`, `bx` and `ex`, `sc` and `ec`, `sm` and `em`) where they nest well. Any other becomes
`<xN/>`, whatever native code it holds. Numbers follow the source, and leave out those that its text
already spells in such a tag.
"""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import count

from chiasm.formats.xml.parsing import Element, local_name
from chiasm.text.markup.nesting import nested_pairs

_ENCLOSING = {"g", "pc", "mrk", "hi"}
_ANNOTATING = {"mrk", "sm", "em"}
_CLOSER_OF = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
_TAG = re.compile(r"(</?[gx]\d{1,9}/?>)")
_NOT_XML = re.compile("([\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")

#: An element's name, its id, and how many like it came before.
_Identity = tuple[str, str | None, int]


@dataclass(frozen=True)
class _Code:
    element: Element
    encloses: bool = False


class InlineCodes:
    """The inline elements of one source. `segment` is its text, with tags for them.

    A `cp` element is read as its character, or with `cp_is_code` as a tag, which survives
    translation.
    """

    def __init__(self, source: Element, *, cp_is_code: bool = False) -> None:
        self._cp_is_code = cp_is_code
        spelt = {int(tag.strip("</gx>")) for tag in _TAG.findall(_all_text(source))}
        self._free = (number for number in count(1) if number not in spelt)
        self._numbers: dict[_Identity, int] = {}
        self._codes: dict[str, _Code] = {}
        self._source = source
        self.segment = "".join(self._spell(source, Counter(), self._codes))

    def element_of(self, tag: str) -> Element | None:
        """Return the source's element that a tag stands for, or None for any other text."""
        return self._codes[tag].element if tag in self._codes else None

    def unused_tag(self) -> str:
        return f"<x{next(self._free)}/>"

    def read(self, target: Element) -> str:
        """Return a translation's segment, in which each element has the tag that it has here."""
        return "".join(self._spell(target, Counter(), None))

    def write(self, segment: str, target: Element) -> None:
        """Make `segment` the content of `target`, with copies of the source's elements."""
        target.text = None
        del target[:]
        parents = [("", target)]
        for piece in _TAG.split(segment):
            closing_tag, parent = parents[-1]
            if piece and piece == closing_tag:
                parents.pop()
            elif piece not in self._codes:
                self._append_text(parent, piece)
            elif not (code := self._codes[piece]).encloses:
                parent.append(_copy(code.element))
            elif not piece.startswith("</"):
                parent.append(_emptied(code.element))
                parents.append((piece.replace("<", "</"), parent[-1]))

    def _spell(
        self, parent: Element, seen: Counter[tuple[str, str | None]], codes: dict[str, _Code] | None
    ) -> Iterator[str]:
        """Yield `parent`'s text and tags. `codes` collects a source's, and is None for a target."""
        yield parent.text or ""
        closers, closing_tags = _spans(parent), dict[Element, str]()
        found = {} if codes is None else codes
        for child in parent:
            name = local_name(child)
            if name == "cp" and not self._cp_is_code:
                yield _character(child)
            elif codes is None and child.get("mtype") == "x-sdl-deleted":
                pass  # a tracked deletion in Trados
            elif child in closing_tags:
                found[closing_tags[child]] = _Code(child)
                yield closing_tags[child]
            elif name:
                key = name, _id_of(child)
                identity = (*key, seen[key])
                seen[key] += 1
                if codes is None and name in _ANNOTATING and identity not in self._numbers:
                    yield from self._spell(child, seen, codes)
                elif name in _ENCLOSING:
                    opening, closing = self._tags(identity, "<g{}>", "</g{}>")
                    found[opening] = found[closing] = _Code(child, encloses=True)
                    yield from (opening, *self._spell(child, seen, codes), closing)
                elif child in closers:
                    opening, closing_tags[closers[child]] = self._tags(identity, "<g{}>", "</g{}>")
                    found[opening] = _Code(child)
                    yield opening
                else:
                    [tag] = self._tags(identity, "<x{}/>")
                    found[tag] = _Code(child)
                    yield tag
            yield child.tail or ""

    def _tags(self, identity: _Identity, *forms: str) -> list[str]:
        if identity not in self._numbers:
            self._numbers[identity] = next(self._free)
        return [form.format(self._numbers[identity]) for form in forms]

    def _append_text(self, parent: Element, text: str) -> None:
        """Append text. A character that XML cannot hold becomes the `cp` element that it was."""
        for place, piece in enumerate(_NOT_XML.split(text)):
            if place % 2:
                originals = (cp for cp in self._source.iter("{*}cp") if _character(cp) == piece)
                parent.extend([_copy(cp) for cp in originals][:1])
            elif piece and len(parent):
                parent[-1].tail = (parent[-1].tail or "") + piece
            elif piece:
                parent.text = (parent.text or "") + piece


def split_at_tags(segment: str) -> list[str]:
    """Return a segment's tags and the texts between them, in order."""
    return [piece for piece in _TAG.split(segment) if piece]


def is_locked_content(element: Element) -> bool:
    """Tell whether a code stands for text that Trados has locked, and keeps in another unit."""
    return element.get("xid", "").startswith("lockTU_")


def _id_of(element: Element) -> str | None:
    """Return what a code shares with its copy in a target. Locked content gets a new id there."""
    ids = map(element.get, ("id", "mid", "x", "hex"))
    return "locked" if is_locked_content(element) else next(filter(None, ids), None)


def _spans(parent: Element) -> dict[Element, Element]:
    """Map each child that opens a well-nested span to the child that closes it."""

    def mark(child: Element) -> tuple[Element, tuple[str, str | None], bool]:
        name = local_name(child)
        span = next(filter(None, map(child.get, ("startRef", "rid", "i", "id"))), None)
        return child, (_CLOSER_OF.get(name, name), span), name not in _CLOSER_OF

    return nested_pairs(map(mark, parent))


def _character(code_point: Element) -> str:
    digits = code_point.get("hex", "")
    is_valid = re.fullmatch("[0-9A-Fa-f]{1,6}", digits) and 0 < int(digits, 16) <= 0x10FFFF
    return chr(int(digits, 16)) if is_valid and not 0xD800 <= int(digits, 16) < 0xE000 else "\ufffd"


def _all_text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _copy(element: Element) -> Element:
    copy = deepcopy(element)
    copy.tail = None
    return copy


def _emptied(element: Element) -> Element:
    copy = _copy(element)
    copy.text = None
    del copy[:]
    return copy
