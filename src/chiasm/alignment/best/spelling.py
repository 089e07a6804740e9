"""What spelling says about words that are too rare to have statistics of their own."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from chiasm.kernels.arrays import Int32s

_WIDE_LETTERS = 3  # a Chinese character or a Korean syllable says about as much as three letters


def stem_ids(
    source_words: Sequence[str], target_words: Sequence[str], letters: int | None
) -> tuple[Int32s, Int32s]:
    """Number each word by its first `letters` letters, or by all of them, ignoring case.

    The two languages share the numbers, so stems that are spelled alike are equal.
    """
    ids: dict[str, int] = {}

    def number(words: Sequence[str]) -> Int32s:
        stems = (_stem(word, letters) for word in words)
        return np.array([ids.setdefault(stem, len(ids)) for stem in stems], np.int32)

    return number(source_words), number(target_words)


def stem_spellings(
    source_words: Sequence[str], target_words: Sequence[str], letters: int | None
) -> list[str]:
    """Return the stems' spellings, by the numbers that `stem_ids` gives."""
    return list(dict.fromkeys(_stem(word, letters) for word in (*source_words, *target_words)))


def _stem(word: str, letters: int | None) -> str:
    word = word.casefold()
    if letters is None or word.isascii():
        return word[:letters]
    for position, character in enumerate(word):
        if letters <= 0:
            return word[:position]
        letters -= _WIDE_LETTERS if unicodedata.east_asian_width(character) == "W" else 1
    return word
