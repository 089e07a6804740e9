"""Segments: what a format hands to a translator.

A segment is a string in which inline markup is spelled as tags, `<g1>…</g1>` around words and
`<x2/>` among them. A translator returns each tag once and well nested.
"""

import re
from collections.abc import Callable, Sequence

_TAG = re.compile(r"(</?g\d+>|<x\d+/>)")
#: A lone space needs no replacing.
_BLANKS = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")


def collapsed(text: str) -> str:
    """Strip a text, and make one space of each row of blanks in it."""
    return _BLANKS.sub(" ", text).strip()


def split_outer_space(text: str) -> tuple[str, str, str]:
    """Split `text` into its leading white space, what is between, and its trailing white space."""
    start = len(text) - len(text.lstrip())
    end = start + len(text.strip())
    return text[:start], text[start:end], text[end:]


class SegmentBuilder:
    """Builds a segment from running text and markup. Any white space counts as one space."""

    def __init__(self) -> None:
        #: What each tag stands for.
        self.markup: dict[str, str] = {}
        self._parts: list[str] = []
        self._open: list[str] = []
        self._count = 0

    def add_text(self, text: str, escape: Callable[[str], str]) -> None:
        for index, part in enumerate(_TAG.split(text)):
            if index % 2:  # text that would be taken for one of the tags
                self.add_atom(escape(part))
            elif part:
                self._parts.append(part)

    def add_atom(self, markup: str) -> None:
        last = f"<x{self._count}/>"
        if self._parts[-1:] == [last]:
            self.markup[last] += markup
        else:
            self._count += 1
            self._add_tag(f"<x{self._count}/>", markup)

    def open(self, markup: str) -> None:
        self._count += 1
        self._open.append(f"</g{self._count}>")
        self._add_tag(f"<g{self._count}>", markup)

    def close(self, markup: str) -> None:
        self._add_tag(self._open.pop(), markup)

    def _add_tag(self, tag: str, markup: str) -> None:
        self.markup[tag] = markup
        self._parts.append(tag)

    @property
    def segment(self) -> str:
        """What is to be translated, or nothing if it has no letters."""
        segment = collapsed("".join(self._parts))
        return segment if any(map(str.isalpha, _TAG.sub("", segment))) else ""

    def parts(self, translation: str) -> list[str] | None:
        """Return a translation's texts at even places and its tags at odd ones.

        Return None if it has lost or tangled a tag.
        """
        parts = _TAG.split(collapsed(translation))
        tags = parts[1::2]
        return parts if sorted(tags) == sorted(self.markup) and _is_well_nested(tags) else None


def _is_well_nested(tags: Sequence[str]) -> bool:
    expected: list[str] = []
    for tag in tags:
        if tag.startswith("<g"):
            expected.append("</" + tag[1:])
        elif tag.startswith("</") and (not expected or expected.pop() != tag):
            return False
    return not expected
