"""The passages of a document, each of which can spell a target in its place.

Reading a document gives a template: its text, with a mark in the place of each passage. A mark is
a number between NULs, which no text holds. The markup of one passage may have the marks of others,
as a sentence has a picture's description, so these move with it and are still written apart.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

_MARK = re.compile("\0([0-9]+)\0")

#: Returns the template for a target, or None if the target cannot stand in this place.
Spell = Callable[[str], str | None]


class Passage(NamedTuple):
    source: str
    line: int
    spell: Spell


class _Place(NamedTuple):
    #: The template for as long as none of its passages is written.
    typed: str
    passages: range
    #: Only a frame has these two.
    content: str | None = None
    finish: Callable[[str], str] = str


class Passages(list[Passage]):
    """In reading order, except that a passage comes after those that are inside it."""

    def __init__(self) -> None:
        self._places: list[_Place] = []

    def add(self, source: str, line: int, typed: str, spell: Spell) -> str:
        """Add a passage, and return its mark."""
        self.append(Passage(source, line, spell))
        return self._mark(_Place(typed, range(len(self) - 1, len(self))))

    def framed(
        self, first: int, typed: str, content: str, finish: Callable[[str], str] = str
    ) -> str:
        """Return the template of a frame around the passages from number `first` to the latest.

        It stays as `typed` until one of them is written. Then `finish` gets the filled `content`.
        """
        if first == len(self):
            return typed
        return self._mark(_Place(typed, range(first, len(self)), content, finish))

    def _mark(self, place: _Place) -> str:
        self._places.append(place)
        return f"\0{len(self._places) - 1}\0"

    def first_outermost(self, template: str) -> int | None:
        """Return the number of a template's first passage that is in no frame and no other."""
        places = (self._places[int(mark[1])] for mark in _MARK.finditer(template))
        return next((place.passages.start for place in places if place.content is None), None)

    def filled(self, template: str, spellings: Mapping[int, str]) -> str:
        """Replace each mark by its passage's spelling, or without one by what was typed."""

        def replacement(mark: re.Match[str]) -> str:
            typed, passages, content, finish = self._places[int(mark[1])]
            if content is None:
                return fill(spellings.get(passages.start, typed))
            return fill(typed) if spellings.keys().isdisjoint(passages) else finish(fill(content))

        def fill(text: str) -> str:
            return _MARK.sub(replacement, text) if "\0" in text else text

        return fill(template)
