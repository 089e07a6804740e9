"""Marks that a language uses as letters: `'` in Aymara `uñt'ayi`, and `+` in Wixarika `p+ta`.

The training text shows which they are: they are common inside words, and not in the ways of
`dog's`, `l'été`, `Ankara'da` or `Ctrl+C`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from typing_extensions import Self

from chiasm.text.form.apostrophes import is_contraction, with_plain_apostrophe
from chiasm.text.tokenizer import JOINER

_MARKS = "'+"
#: With any combining marks of the Latin script, which have no composed form in many alphabets.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_IS_LETTER = re.compile(_LETTER).match
#: A letter stands inside this many words, and inside this share of all words.
_FEWEST, _LEAST_SHARE = 5, 0.01
#: Quotation marks open and close alike. A letter is this many times as common at one edge.
_LEAST_IMBALANCE = 4
#: Of all apostrophes, the share that stand between letters where a tokeniser has set them apart.
_LEAST_DETACHED = 0.95
_DETACHED = re.compile(rf"(?<={_LETTER}) (['’]) ?(?={_LETTER})")
_FINAL_APOSTROPHE = re.compile(rf"{_LETTER}['’](?!{_LETTER})")


@dataclass(frozen=True)
class LetterMarks:
    """The marks that are letters inside a word, at its start and at its end."""

    inner: str = ""
    initial: str = ""
    final: str = ""
    #: The text has `ch ' ama` for `ch'ama`, as a tokeniser for another language has left it.
    is_detached: bool = False

    @classmethod
    def learn(cls, lines: Sequence[str]) -> Self:
        text = with_plain_apostrophe("\n".join(lines))
        if text.count("'") * _LEAST_DETACHED < len(_DETACHED.findall(text)):
            attached = _DETACHED.sub(r"\1", text)
            if _is_letter("'", attached):
                return cls("'" + "+" * _is_letter("+", attached), is_detached=True)
        inner = initial = final = ""
        for mark in (mark for mark in _MARKS if _is_letter(mark, text)):
            starts = len(re.findall(rf"(?<!{_LETTER})[{mark}]{_LETTER}", text))
            ends = len(re.findall(rf"{_LETTER}[{mark}](?!{_LETTER})", text))
            inner += mark
            initial += mark * (mark != "'" or starts > _LEAST_IMBALANCE * ends)
            final += mark * (mark != "'" or ends > _LEAST_IMBALANCE * starts)
        return cls(inner, initial, final)

    def attached(self, line: str) -> str:
        """Return the line with its detached apostrophes back in their words, unless it quotes."""
        if not self.is_detached or _FINAL_APOSTROPHE.search(line):
            return line
        return _DETACHED.sub(r"\1", line)

    def joined(self, tokens: list[str]) -> list[str]:
        """Return the tokens with each of these marks made part of the word that it touches."""
        if not self.inner or self._spellings.isdisjoint(tokens):
            return tokens
        words: list[str] = []
        goes_on = False  # the last word ends in a mark that touches this token
        for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
            if token not in self._spellings:
                if goes_on:
                    words[-1] += token
                else:
                    words.append(token)
                goes_on = False
                continue
            mark = token.strip(JOINER)
            ends_word = goes_on or bool(words and token[0] == JOINER and self._is_word(words[-1]))
            goes_on = token[-1] == JOINER and _IS_LETTER(following) is not None
            allowed = (
                (self.inner if goes_on else self.final) if ends_word else self.initial * goes_on
            )
            if with_plain_apostrophe(mark) not in allowed:
                words.append(token)
                goes_on = False
            elif ends_word:
                words[-1] += mark if goes_on else token.removeprefix(JOINER)
            else:
                words.append(token.removesuffix(JOINER))
        return words

    def _is_word(self, token: str) -> bool:
        return _IS_LETTER(with_plain_apostrophe(token).rstrip(self.inner)[-1:]) is not None

    @cached_property
    def _spellings(self) -> frozenset[str]:
        marks = self.inner.replace("'", "'’")
        sides = (JOINER, ""), ("", JOINER), (JOINER, JOINER)
        return frozenset(left + mark + right for mark in marks for left, right in sides)


def _is_letter(mark: str, text: str) -> bool:
    needed = max(_FEWEST, _LEAST_SHARE * len(text.split()))
    if text.count(mark) < needed:
        return False
    around = re.findall(rf"(?<!{_LETTER})({_LETTER}+)[{mark}](?=({_LETTER}+))", text)
    plain = sum(
        (before + after).islower() and not (mark == "'" and is_contraction(before, after))
        for before, after in around
    )
    return plain >= max(needed, len(around) / 2)


def is_spelt_out(token: str) -> bool:
    """Say whether a token has only letters, and marks that may be letters."""
    return token.isalpha() or token.replace("'", "").replace("+", "").isalpha()
