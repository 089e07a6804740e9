"""The words of a text as a model reads them, each with its place among the typed characters."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chiasm.text.language import Language
from chiasm.text.markup.masking import read_apart
from chiasm.text.markup.placeholders import PLACEHOLDER, MarkupKind, find_markup
from chiasm.text.segmentation import UNSPACED_LETTERS
from chiasm.text.span import Span

STEM_LETTERS = 5
#: In letters, how far from the last word the next is looked for.
_REACH = 200
UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")
_ACCENTS = re.compile("[\u0300-\u036f]")


class Token(NamedTuple):
    #: As the model's vocabulary spells it, or `PLACEHOLDER`.
    spelling: str
    #: What was typed, folded.
    letters: str
    span: Span

    @property
    def is_markup(self) -> bool:
        return self.spelling == PLACEHOLDER


def folded(text: str) -> str:
    """Return the letters and digits, without case or accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return "".join(c for c in bare if unicodedata.category(c)[0] in "LNM")


def length_of(letters: str) -> int:
    """A character of Chinese or Japanese says as much as three letters of a name beside it."""
    return len(letters) + 2 * len(UNSPACED.findall(letters))


def stem(letters: str) -> str:
    """Return what a word's forms mostly share. A short word loses a final vowel or `s`."""
    if len(letters) < STEM_LETTERS or not letters.isalpha():
        return letters
    if len(letters) <= STEM_LETTERS + 1:
        letters = letters[:4] + letters[4:].rstrip("aeiouys")
    return letters[:STEM_LETTERS]


def tokens_of(language: Language, text: str, patterns: Sequence[re.Pattern[str]]) -> list[Token]:
    """Return the words and placeholders of a text. Marks say too little, and are left out."""
    bare, markup = read_apart(language, text, patterns)
    sentence, placeholders = language.prepare(bare), iter(markup.placeholders)
    located = list(_located_letters(text))
    typed = "".join(letter for letter, _ in located)
    tokens, done = [], 0
    for spelling, surface in zip(sentence.tokens, sentence.surfaces, strict=True):
        if surface == PLACEHOLDER and (placeholder := next(placeholders, None)):
            spelling, surface = PLACEHOLDER, placeholder.text
        letters = folded(surface)
        if letters and (start := typed.find(letters, done, done + len(letters) + _REACH)) >= 0:
            done = start + len(letters)
            tokens.append(Token(spelling, letters, (located[start][1], located[done - 1][1] + 1)))
    return tokens


def _located_letters(text: str) -> Iterator[tuple[str, int]]:
    """Yield the folded letters outside tags, each with its place in the text."""
    tags = (item for item in find_markup(text) if item.kind is MarkupKind.TAG)
    hidden = {place for tag in tags for place in range(tag.start, tag.end)}
    for place, character in enumerate(text):
        if place not in hidden:
            yield from ((letter, place) for letter in folded(character))
