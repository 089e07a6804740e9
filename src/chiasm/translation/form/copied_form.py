"""Giving what a draft shares with its source the source's case and spacing.

A model's tokens have the case and the joiners that were commonest in training, so by themselves
they would turn `GFLI` into `Gfli`, and `height > 3` into `Höhe>3`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from chiasm.text.case_pattern import sentence_shape, token_shape
from chiasm.text.form.notations import Notation, notations
from chiasm.text.language import Language, Spelling
from chiasm.text.segmentation import UNSPACED_LETTERS
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.form.restoring import Word

#: Finding a draft's links takes time, and few drafts need them here.
FindLinks = Callable[[], Collection[tuple[int, int]]]

_OPERATORS = frozenset("<>=+*/\\|^&#±×÷≤≥≠≈→←")
_IN_OPERATORS = _OPERATORS | frozenset("-!")
#: These follow the memory's conventions, unless the source has no space on either side.
_SEPARATORS = frozenset(",;:([")
_SYMBOLS = _OPERATORS | _SEPARATORS
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")


class CopiedForm:
    """Changes a draft's spelling in place."""

    def __init__(
        self, segment: Segment, words: Sequence[Word], spelling: Spelling, find_links: FindLinks
    ) -> None:
        self._segment, self._words, self._find_links = segment, words, find_links
        self._typed = segment.surfaces[: len(segment.body)]
        self._texts, self._spaces = spelling

    @cached_property
    def _links(self) -> set[tuple[int, int]]:
        return set(self._find_links())

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return _places_of(self._texts)

    def keep_acronyms(self) -> None:
        """Write `GFLI`, `FFmpeg` and `(https)` as they were typed. `UN` is not the French `un`."""
        typed, texts = self._typed, self._texts
        shape = sentence_shape(typed)
        if "U" not in shape and "m" not in shape and "(" not in typed:
            return
        acronyms = {i for i in range(len(typed)) if self._is_acronym(i)}
        respelt = (
            texts[j] != word
            for word in {typed[i] for i in acronyms}
            for j in self._places.get(word.lower(), ())
        )
        for i, j in sorted(self._links) if any(respelt) else ():
            if (
                i in acronyms
                and texts[j].lower() == typed[i].lower()
                and isinstance(self._words[j], str)
            ):
                texts[j] = typed[i]

    def _is_acronym(self, place: int) -> bool:
        word = self._typed[place]
        if token_shape(word) in "Um":
            return True
        is_enclosed = self._typed[max(place - 1, 0) : place + 2 : 2] == ["(", ")"]
        return is_enclosed and word.islower() and word.upper() in self._words

    def keep_symbols(self) -> None:
        """Space each operator, and each separator that touches both its words, as it was typed."""
        typed, spaces = self._typed, self._segment.spaces
        if _SYMBOLS.isdisjoint(typed) or _UNSPACED.search("".join(typed)):
            return  # a source in such a script has no spaces to follow
        places = _places_of(typed)
        for symbol in sorted(set(self._symbols()), key=lambda own: (len(own), own)):
            ours, theirs = _starts(symbol, typed, places), self._starts(symbol)
            for i, j in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
                if symbol[0] not in _SEPARATORS or not any(spaces[i : i + 2]):
                    self._space_alike(i, j, len(symbol))

    def keep_notations(self) -> None:
        """Write a formula or a name as it was typed, if the draft has all its tokens in a row."""
        rows = {
            tuple(word.lower() for word in self._typed[places.start : places.stop]): places
            for notation, places in notations(self._typed, self._segment.spaces)
            if notation is not Notation.BRACKETED
        }
        for row, places in rows.items():
            for start in self._starts(row):
                for j, i in enumerate(places, start):
                    self._texts[j] = self._typed[i]
                    if j > start:
                        self._spaces[j] = self._segment.spaces[i]

    def keep_openings(self, source: Language) -> None:
        """After a full stop inside a draft, start as the source does after its own."""
        if "." not in self._typed:
            return
        ours, theirs = _inner_stops(self._typed), _inner_stops(self._texts)
        if not (ours and theirs):
            return
        is_paired = len(ours) == len(theirs)
        for i, j in zip(ours, theirs, strict=True) if is_paired else sorted(self._links):
            if i in ours and j in theirs and isinstance(word := self._words[j + 1], str):
                opening, text = self._typed[i + 1], self._texts[j + 1]
                if opening.islower() and word.islower() and text.lower() == word:
                    self._texts[j + 1] = word
                elif opening.istitle() and text.islower() and self._ends_sentence(source, i):
                    self._texts[j + 1] = text.capitalize()

    def _ends_sentence(self, source: Language, stop: int) -> bool:
        before = self._typed[stop - 1]
        is_initial = len(before) == 1 and before.isalpha()
        return self._segment.spaces[stop + 1] and not (is_initial or source.is_abbreviation(before))

    def _symbols(self) -> Iterator[tuple[str, ...]]:
        """Yield the source's separators, and its operators, each whole, as `<=` and `->` are."""
        typed, spaces = self._typed, self._segment.spaces
        yield from ((word,) for word in _SEPARATORS.intersection(typed))
        marks = "".join(
            " " * space + (word if word in _IN_OPERATORS else " ")
            for word, space in zip(typed, spaces, strict=False)
        )
        yield from (tuple(symbol) for symbol in marks.split() if not _OPERATORS.isdisjoint(symbol))

    def _starts(self, row: Sequence[str]) -> list[int]:
        return _starts(row, self._texts, self._places)

    def _space_alike(self, source: int, target: int, length: int) -> None:
        """Copy the spaces in a symbol, and on each side where the neighbours are of one kind."""
        for offset in range(length + 1):
            i, j = source + offset, target + offset
            if 0 < i < len(self._typed) and 0 < j < len(self._texts):
                side = -1 if offset == 0 else 0
                ours, theirs = self._typed[i + side], self._texts[j + side]
                if ours == theirs or (ours[:1].isalnum() and theirs[:1].isalnum()):
                    self._spaces[j] = self._segment.spaces[i]


def _places_of(words: Sequence[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, word in enumerate(words):
        places[word.lower()].append(place)
    return places


def _starts(row: Sequence[str], words: Sequence[str], places: dict[str, list[int]]) -> list[int]:
    """Return where the words have this row, which is in lower case."""
    return [
        start
        for start in places.get(row[0], ())
        if start + len(row) <= len(words)
        and all(words[place].lower() == word for place, word in enumerate(row, start))
    ]


def _inner_stops(words: Sequence[str]) -> dict[int, None]:
    """Return the places of the full stops that have a word after them, as an ordered set."""
    return {j: None for j in range(1, len(words) - 1) if words[j] == "." and words[j + 1].isalpha()}
