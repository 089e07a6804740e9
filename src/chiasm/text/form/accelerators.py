"""Accelerators: the mark before the letter that opens a menu item, as in `_File` or `Pri&nt`.

Chinese and Japanese put the letter in brackets after the words: `開く(&O)`.
"""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from chiasm.text.markup.placeholders import MarkupKind, find_markup

MARKS = "_&~"
#: A text uses a mark for accelerators if it opens a word in this share of the lines.
_LEAST_SHARE = 0.004
#: In letters: a part of `file_name`, as opposed to one of `co_mpact`.
_SHORTEST_PART = 3

_ANY_MARK = re.compile(f"[{MARKS}]")
_IN_BRACKETS = re.compile(rf" ?\(([{MARKS}])([^\W_])\)(?![^\W_])")
_IN_WORD = re.compile(rf"(?<![\w{MARKS}])([^\W_]*)([{MARKS}])([^\W_]+)(?![\w{MARKS}])")
_OPENS_WORD = re.compile(rf"(?<![^\s(])([{MARKS}])[^\W\d_]+(?![\w;{MARKS}])")


class Accelerator(NamedTuple):
    mark: str
    letter: str


def usual_marks(lines: Sequence[str]) -> str:
    """Return the marks that these lines use for accelerators."""
    found = [
        match[1]
        for line in lines
        if _ANY_MARK.search(line) and (match := _OPENS_WORD.search(line))
        if line.count(match[1]) == 1
    ]
    return "".join(mark for mark in MARKS if found.count(mark) > _LEAST_SHARE * len(lines))


def prefers_brackets(lines: Iterable[str]) -> bool | None:
    """Say whether the lines write `開く(&O)`, or return None if they have no accelerators."""
    marked = [line for line in lines if _OPENS_WORD.search(line)]
    bracketed = sum(_IN_BRACKETS.search(line) is not None for line in marked)
    return 2 * bracketed > len(marked) if marked else None


def _is_accelerator(match: re.Match[str], marks: str, is_word: Callable[[str], bool]) -> bool:
    before, mark, after = match.groups()
    word, is_usual = before + after, mark in marks
    if not before:
        return is_usual or (after[0].isalpha() and (is_word(word) or word.istitle()))
    if word.isupper():  # R&D, MAX_PATH
        return is_usual and is_word(word)
    if mark != "_":
        return is_usual or is_word(word) or word.istitle()
    has_two_words = all(len(part) >= _SHORTEST_PART and is_word(part) for part in (before, after))
    if word.islower():
        return is_word(word) and not has_two_words
    return word.istitle() and (is_usual or is_word(word))


def take_accelerator(
    text: str, marks: str, is_word: Callable[[str], bool]
) -> tuple[str, Accelerator | None]:
    """Return the text without its accelerator, and the accelerator if it has just one.

    `marks` are those that the memory uses. Any other counts only where it is plainly no part of a
    name, which `is_word` helps to tell.
    """
    if not _ANY_MARK.search(text):
        return text, None
    if match := _IN_BRACKETS.search(text):
        return text[: match.start()] + text[match.end() :], Accelerator(match[1], match[2])
    markup = [
        item
        for item in find_markup(text)
        if item.kind is not MarkupKind.NAME or not _IN_WORD.fullmatch(text[item.start : item.end])
    ]
    held = {place for item in markup for place in range(item.start, item.end)}
    found = [
        match
        for match in _IN_WORD.finditer(text)
        if match.start(2) not in held and _is_accelerator(match, marks, is_word)
    ]
    if len(found) != 1 or _is_emphasis(text, found[0]):
        return text, None
    place = found[0].start(2)
    return text[:place] + text[place + 1 :], Accelerator(text[place], text[place + 1])


def _is_emphasis(text: str, match: re.Match[str]) -> bool:
    """Say whether the mark opens a stretch such as `_two words_`."""
    return not match[1] and re.search(rf"\S{match[2]}(?!\w)", text[match.end() :]) is not None


def with_accelerator(
    words: Sequence[str], held: Container[int], accelerator: Accelerator
) -> list[str] | None:
    """Put the mark before its own letter, or else before the first. Words in `held` take none.

    Return None if no word has a letter.
    """
    mark, letter = accelerator
    places = [
        (character.lower() != letter.lower(), offset > 0, index, offset)
        for index, word in enumerate(words)
        if index not in held
        for offset, character in enumerate(word)
        if character.isalnum() and unicodedata.east_asian_width(character) not in "WF"
    ]
    if not places:
        return None
    *_, index, offset = min(places)
    word = words[index]
    return [*words[:index], word[:offset] + mark + word[offset:], *words[index + 1 :]]
