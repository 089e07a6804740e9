"""Taking a segment apart into the text that a model reads, and the markup that it does not.

    Open <b>%s</b> now    →    Open ⓿ now

A placeholder leaves `PLACEHOLDER` behind, always as a token of its own. A pair of tags, or a line
break, leaves nothing: it is an element, which remembers the stretch of the text that it held.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import regex

from chiasm.text.characters import clusters
from chiasm.text.form.accelerators import MARKS, Accelerator
from chiasm.text.form.conventions import NO_BREAK_SPACES
from chiasm.text.form.split_words import tags_in_words
from chiasm.text.language import Language, Mode, Prepared
from chiasm.text.markup.emphasis import find_with_emphasis
from chiasm.text.markup.machine_values import strftime_patterns
from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.markup.placeholders import (
    PLACEHOLDER,
    MarkupKind,
    MarkupMatch,
    ends_style,
    find_markup,
    is_spelt,
    takes_next_argument,
)
from chiasm.text.span import Span

#: The parent of an element that is inside no other.
TOP = -1

_IN_WORD = regex.compile(r"[\p{L}\p{N}\p{M}\p{Cf}_]")
_TAG_NAME = re.compile(r"</?([\w:.-]*)")
_NO_BREAK_SPACE = re.compile(f"([{NO_BREAK_SPACES}])")
_STOPS = tuple(".!?。！？")
_STANDING_APART = (MarkupKind.CODE, MarkupKind.ADDRESS, MarkupKind.NAME)
_EMPHASIS = (MarkupKind.EMPHASIS, MarkupKind.END_OF_EMPHASIS)
_HALVES = (MarkupKind.TAG, MarkupKind.MASK, MarkupKind.ESCAPE, *_EMPHASIS)
_BREAK_TAG = re.compile(r"<br\s*/?>", re.IGNORECASE)


@dataclass(frozen=True)
class Placeholder:
    text: str
    #: It may not change places with another that is ordered.
    is_ordered: bool
    #: A letter that touched it would be read as a part of it, or would undo it.
    stands_apart: bool


@dataclass(frozen=True)
class Tag:
    #: With any spaces on its inner side.
    text: str
    #: Its place among the segment's markup.
    rank: int
    #: Its place in the masked text, by `measure`.
    offset: int
    #: It brings all the white space that belongs between the words around it.
    is_spacing: bool


@dataclass(frozen=True)
class Element:
    opening: Tag
    closing: Tag | None  # a break has none
    parent: int


@dataclass(frozen=True)
class Markup:
    placeholders: tuple[Placeholder, ...] = ()
    #: In the order of their openings.
    elements: tuple[Element, ...] = ()
    #: The offsets at which masking put a space between two words that had none.
    seams: tuple[int, ...] = ()
    leading_space: str = ""
    trailing_space: str = ""
    accelerator: Accelerator | None = None
    #: The kind of each no-break space, by its offset.
    no_break_spaces: Mapping[int, str] = field(default_factory=dict)

    @property
    def follows_words(self) -> bool:
        """Whether it takes a translation's links to put it back."""
        return bool(self.placeholders or self.elements or self.seams or self.no_break_spaces)


NO_MARKUP = Markup()


def measure(text: str) -> int:
    """Return a length that tokenising leaves as it is."""
    return len(unicodedata.normalize("NFD", "".join(text.split())))


def mode_of(language: Language) -> Mode:
    return language.mode


def masked(
    line: str,
    mode: Mode,
    is_word: Callable[[str], bool] | None = None,
    patterns: Sequence[re.Pattern[str]] = (),
) -> str:
    """Return the text that a model learns from."""
    return take_apart(line, mode, patterns, is_word)[0]


def prepare_masked(language: Language, line: str) -> Prepared:
    return language.prepare(read_apart(language, line)[0])


def read_apart(
    language: Language, line: str, patterns: Sequence[re.Pattern[str]] = ()
) -> tuple[str, Markup]:
    """Split a line as `take_apart` does, and set its accelerator and no-break spaces aside too."""
    if language.conventions is None:
        return take_apart(line, mode_of(language), patterns)
    bare, accelerator = language.without_accelerator(line)
    if any(match[0] not in bare for pattern in patterns for match in pattern.finditer(line)):
        bare, accelerator = line, None  # what the user protects stays as it is
    copied = copied_patterns(language.copied.patterns, line, bare)
    text, markup = take_apart(bare, mode_of(language), (*patterns, *copied), language.knows)
    *pieces, _ = _NO_BREAK_SPACE.split(text)
    if accelerator or pieces:
        spaces = dict(zip(accumulate(map(measure, pieces[::2])), pieces[1::2], strict=True))
        markup = replace(markup, accelerator=accelerator, no_break_spaces=spaces)
    return text, markup


def copied_patterns(
    patterns: Sequence[re.Pattern[str]], line: str, bare: str
) -> Sequence[re.Pattern[str]]:
    """Leave out a learned pattern whose token has the accelerator, as no placeholder takes one."""
    if line == bare:
        return patterns
    return [
        pattern
        for pattern in patterns
        if all(
            token in line and not any(mark + token in line for mark in MARKS)
            for token in pattern.findall(bare)
        )
    ]


def take_apart(
    line: str,
    mode: Mode,
    patterns: Sequence[re.Pattern[str]] = (),
    is_word: Callable[[str], bool] | None = None,
) -> tuple[str, Markup]:
    """Split a line into the text that a model reads and its markup.

    In any mode but `auto`, the only markup is what `patterns` match. With `is_word`, a word
    that has tags inside it is kept whole.
    """
    built_in = mode == "auto"
    text = line.strip() if built_in else line
    if built_in:
        found = find_with_emphasis(text, (*patterns, *strftime_patterns(text)))
    else:
        found = find_markup(text, patterns, built_in)
    if not text or (not found and len(text) == len(line)):
        return line, NO_MARKUP
    leading = line[: len(line) - len(line.lstrip())] if built_in else ""
    plain, markup = _Masking(text, found, mode).finish(is_word)
    trailing = line[len(leading) + len(text) :]
    return plain, replace(markup, leading_space=leading, trailing_space=trailing)


def _would_merge(left: str, right: str, mode: Mode) -> bool:
    """Return whether two characters might end up in one token."""
    if mode == "auto":
        return _is_in_word(left) and _is_in_word(right)
    return len(clusters(left + right)) == 1 if mode == "char" else " " not in (left, right)


def _is_in_word(character: str) -> bool:
    """Ask the tokenizer's library, which may know newer letters than Python does."""
    return _IN_WORD.match(character) is not None


def _pair_name(text: str, item: MarkupMatch) -> tuple[str, bool] | None:
    """Return the name of a tag that may be half of a pair, and whether it closes."""
    piece = text[item.start : item.end]
    if item.kind is MarkupKind.MASK:
        before, after = text[item.start - 1 : item.start], text[item.end : item.end + 1]
        if is_spelt(after):
            return None if _is_in_word(before) else ("", False)
        return ("", True) if before.strip() else None
    if item.kind in _EMPHASIS:
        return "*", item.kind is MarkupKind.END_OF_EMPHASIS
    if item.kind is MarkupKind.ESCAPE:
        return None if piece[-1].isalpha() and piece[-1] != "m" else ("\x1b", ends_style(piece))
    name = _TAG_NAME.match(piece)
    if item.kind is not MarkupKind.TAG or name is None or not name[1] or piece.endswith("/>"):
        return None
    return name[1], piece.startswith("</")


def _pairs(text: str, found: Sequence[MarkupMatch]) -> dict[int, int]:
    """Pair the tags so that the pairs nest.

    Return the rank of each closing tag, by that of the opening one.
    """
    tags = (text[item.start : item.end] for item in found if item.kind is MarkupKind.TAG)
    if any(map(takes_next_argument, tags)):
        return {}  # they have to keep their turns, as only placeholders do
    names = (_pair_name(text, item) for item in found)
    pairs = nested_pairs((rank, *name) for rank, name in enumerate(names) if name)
    return _without_unsafe_masks(found, pairs)


def styled_spans(text: str) -> list[Span]:
    """Return the stretches that emphasis or a terminal's codes hold, with those marks."""
    found = find_with_emphasis(text)
    return [
        (found[first].start, found[last].end)
        for first, last in _pairs(text, found).items()
        if found[first].kind in (MarkupKind.EMPHASIS, MarkupKind.ESCAPE)
    ]


def _without_unsafe_masks(found: Sequence[MarkupMatch], pairs: dict[int, int]) -> dict[int, int]:
    """Drop the pairs that cannot be masked safely.

    Masks must keep their order, which is certain of a pair only when there is no other.
    """
    masks = [rank for rank, item in enumerate(found) if item.kind is MarkupKind.MASK]
    if len(masks) == 2:
        return pairs
    return {
        first: last for first, last in pairs.items() if found[first].kind is not MarkupKind.MASK
    }


def _is_break(text: str, item: MarkupMatch) -> bool:
    """Return whether this markup is a break, which stands for no word.

    So is a tag that touches a sentence from outside.
    """
    if item.kind not in _HALVES:
        return item.kind is MarkupKind.BREAK
    opens = item.start == 0 and text[item.end : item.end + 1].isupper()
    ends = item.end == len(text) and text.endswith(_STOPS, 0, item.start)
    return opens or ends or _BREAK_TAG.match(text, item.start) is not None


def _placeholder(text: str, kind: MarkupKind) -> Placeholder:
    is_half = kind in _HALVES and not text.endswith("/>")
    return Placeholder(text, is_half or takes_next_argument(text), kind in _STANDING_APART)


class _Masking:
    """One pass over a text, from one piece of markup to the next."""

    def __init__(self, text: str, found: Sequence[MarkupMatch], mode: Mode) -> None:
        self._text, self._found, self._mode = text, found, mode
        self._pieces: list[str] = []
        self._offset = self._done = 0
        self._placeholders: list[Placeholder] = []
        self._elements: list[Element] = []
        self._seams: list[int] = []
        self._open = [TOP]
        self._is_inside_word = False

    def finish(self, is_word: Callable[[str], bool] | None) -> tuple[str, Markup]:
        pairs = _pairs(self._text, self._found)
        closings = set(pairs.values())
        paired = closings.union(pairs)
        inner = tags_in_words(self._text, self._found, paired, is_word) if is_word else set()
        for rank, item in enumerate(self._found):
            piece = self._text[item.start : item.end]
            self._write(self._text[self._done : item.start])
            self._is_inside_word = rank in inner
            if rank in pairs:
                self._add_element(self._tag(rank, before=False, after=True))
                self._open.append(len(self._elements) - 1)
            elif rank in closings:
                closing, index = self._tag(rank, before=True, after=False), self._open.pop()
                self._elements[index] = replace(self._elements[index], closing=closing)
            elif rank in inner:
                self._add_element(self._tag(rank, before=False, after=False))
            elif _is_break(self._text, item):
                self._add_element(self._tag(rank, before=True, after=True))
                self._write(" ")
            else:
                self._placeholders.append(_placeholder(piece, item.kind))
                self._write(PLACEHOLDER)
                self._done = item.end
        self._write(self._text[self._done :])
        markup = Markup(tuple(self._placeholders), tuple(self._elements), tuple(self._seams))
        return "".join(self._pieces), markup

    def _write(self, piece: str) -> None:
        if not piece:
            return
        left, right = self._pieces[-1][-1] if self._pieces else " ", piece[0]
        if not self._is_inside_word and _would_merge(left, right, self._mode):
            self._pieces.append(" ")
            if self._mode != "auto" or all(c == PLACEHOLDER or is_spelt(c) for c in left + right):
                self._seams.append(self._offset)
        self._pieces.append(piece)
        self._offset += measure(piece)

    def _add_element(self, opening: Tag) -> None:
        self._elements.append(Element(opening, None, self._open[-1]))

    def _tag(self, rank: int, before: bool, after: bool) -> Tag:
        """Return the tag of this rank, with the spaces on the sides that are named."""
        text, found = self._text, self._found
        start, end = found[rank].start, found[rank].end
        limit = found[rank + 1].start if rank + 1 < len(found) else len(text)
        if before:
            start = self._done + len(text[self._done : start].rstrip(" "))
        if after:
            end = limit - len(text[end:limit].lstrip(" "))
        has_spaces = (start, end) != (found[rank].start, found[rank].end)
        if has_spaces:
            self._write(" ")
        outside = text[end : end + 1] if before else text[start - 1 : start]
        self._done = end
        is_spacing = (before and after) or (has_spaces and outside != " ")
        return Tag(text[start:end], rank, self._offset, is_spacing)
