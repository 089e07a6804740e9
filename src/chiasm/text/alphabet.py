"""Changing the case of a word by the rules of its alphabet."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_DOTLESS_I_CODES = frozenset(["tr", "az"])
# Dotless i makes up about 4% of Turkish text.
_LEAST_DOTLESS_I_SHARE = 0.005
# Greek drops its accents in text that is all capitals.
_IN_CAPITALS = {ord("ẞ"): "SS"} | str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ")


@dataclass(frozen=True)
class Alphabet:
    #: Whether the pairs are i/İ and ı/I, as in Turkish.
    dotless_i: bool

    def lower(self, word: str) -> str:
        if self.dotless_i:
            word = word.replace("I", "ı")
        return word.replace("İ", "i").lower()

    def upper(self, word: str) -> str:
        if self.dotless_i:
            word = word.replace("i", "İ")
        word = word.replace("ΐ", "ϊ").replace("ΰ", "ϋ")
        return unicodedata.normalize("NFC", word.upper()).translate(_IN_CAPITALS)

    def capitalize(self, word: str) -> str:
        return ("İ" if self.dotless_i and word[0] == "i" else word[0].title()) + word[1:]


def alphabet_of(base_language: str | None, lines: Sequence[str]) -> Alphabet:
    """By the language's code, or without one by the letters of its text."""
    if base_language:
        return Alphabet(dotless_i=base_language in _DOTLESS_I_CODES)
    text = "".join(lines)
    return Alphabet(dotless_i=text.count("ı") > _LEAST_DOTLESS_I_SHARE * len(text))
