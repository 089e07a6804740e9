"""How much it says that a word's translations are, or are not, on the other side of a pair.

A word is translated by each stem that it was linked to, or else in a new way or not at all. An
unrelated text has that stem only by chance. The word's evidence is the logarithm of

    P(new or none) + the sum, over the stems that are there, of P(stem | word) / P(by chance)

Counts are discounted, so that a word that was seen once says little, and an unknown one nothing.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from chiasm.checks.comparison import Word
from chiasm.kernels.arrays import Array
from chiasm.model.model import Side
from chiasm.text.corpus import UNKNOWN_WORD, Sentences
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.vocabulary import respell
from chiasm.translation.comparing.words import (
    STEM_LETTERS,
    UNSPACED,
    Token,
    folded,
    length_of,
    stem,
)

_DISCOUNT = 0.6
#: Every word is taken to have been translated in a new way so many times, and at least so often.
_NEW_COUNT, _LEAST_NEW = 0.5, 0.06
#: Texts of one field share words more often than their frequencies say.
_LEAST_CHANCE = 0.03
#: Of the new translations of a word, the share that are spelt like it.
_COGNATE_SHARE = 0.4
#: How often a placeholder is not copied.
_MARKUP_LOST = 0.2
_SHORTEST_PART = 4
_CACHED_WORDS = 1 << 14
_SOUNDS = str.maketrans("kzyjw", "csiiv", "h")


class Stems:
    """One side of a model's pairs, as stems."""

    def __init__(self, side: Side, text: Sentences) -> None:
        def spelt(token: str) -> str:
            return "" if PLACEHOLDER in token else folded(side.language.plain(token))

        words, self.text = respell(side.vocabulary, text, spelt)
        #: Of each word of the text. A mark or a placeholder has none.
        self.lengths = np.array(list(map(length_of, words.words())))[self.text.words]
        self.vocabulary, self.text = respell(words, self.text, stem)
        self.counts = np.bincount(self.text.words[self.lengths > 0], minlength=len(self.vocabulary))
        self._total = max(int(self.counts.sum()), 1)
        self.within = lru_cache(_CACHED_WORDS)(self._within)

    def id(self, letters: str) -> int:
        return self.vocabulary.id(stem(letters))

    def share(self, id: int) -> float:
        return int(self.counts[id]) / self._total

    def chance(self, id: int, length: int) -> float:
        """Return how likely any text of so many words is to have the stem."""
        return 1 - (1 - _LEAST_CHANCE) * (1 - self.share(id)) ** length

    def _within(self, letters: str) -> frozenset[int]:
        """Return a word's own stem, with those of its kin and of its parts if it is a compound."""
        if UNSPACED.match(letters):
            parts = [letters[n : n + size] for size in (1, 2) for n in range(len(letters))]
        else:
            starts = (0, *range(2, len(letters) - _SHORTEST_PART + 1))
            parts = [letters[n : n + size] for n in starts for size in (4, STEM_LETTERS)]
        return frozenset(map(self.vocabulary.id, (stem(letters), *parts))) - {UNKNOWN_WORD}


class StemLinks:
    """The links from one side's stems to the other's. `here` and `there` are their places."""

    def __init__(self, ours: Stems, theirs: Stems, here: Array, there: Array) -> None:
        self._ours, self._theirs = ours, theirs
        are_words = (ours.lengths[here] > 0) & (theirs.lengths[there] > 0)
        here, there = here[are_words], there[are_words]
        keys = (ours.text.words[here].astype(np.int64) << 32) | theirs.text.words[there]
        self._keys, pairs = np.unique(keys, return_inverse=True)
        self._counts = np.bincount(pairs, 1 / np.bincount(here)[here], len(self._keys))
        self._translations = lru_cache(_CACHED_WORDS)(self._look_up)

    def _look_up(self, id: int) -> tuple[dict[int, float], float]:
        """Return the probability of each of a stem's translations, and that of all else."""
        row = slice(*np.searchsorted(self._keys, [id << 32, (id + 1) << 32]))
        counts = self._counts[row] - _DISCOUNT * np.minimum(self._counts[row], 1)
        shares = (1 - _LEAST_NEW) * counts / (self._ours.counts[id] + _NEW_COUNT)
        ids = (self._keys[row] & 0xFFFFFFFF).tolist()
        return dict(zip(ids, shares.tolist(), strict=True)), 1 - float(shares.sum())

    def weigh(self, ours: Sequence[Token], theirs: Sequence[Token]) -> list[Word]:
        """Return the evidence of each of our words."""
        words = [token.letters for token in theirs if not token.is_markup]
        present = Counter(id for letters in words for id in self._theirs.within(letters))
        alike = {_sound(token.letters): token.letters for token in theirs}
        # An unknown word may be a new translation of any of ours.
        unknown = sum(not self._theirs.within(letters) for letters in words) / max(len(words), 1)
        repeats = Counter(stem(token.letters) for token in ours)

        def weighed(token: Token) -> Word:
            id = UNKNOWN_WORD if token.is_markup else self._ours.id(token.letters)
            shares, new = self._translations(id)
            found = {other: shares[other] for other in shares.keys() & present.keys()}
            odds = sum(p / self._theirs.chance(other, len(words)) for other, p in found.items())
            if cognate := alike.get(_sound(token.letters)):
                chance = self._theirs.chance(self._theirs.id(cognate), len(words))
                odds += _COGNATE_SHARE * new / chance
            rest = _MARKUP_LOST if token.is_markup else new + (1 - new) * unknown
            evidence = math.log(rest + odds)
            if found and evidence > 0:  # one counterpart does not vouch for two of our words
                evidence *= min(
                    sum(map(present.__getitem__, found)) / repeats[stem(token.letters)], 1
                )
            return Word(token.span, evidence, bool(cognate) or odds > rest / 2, token.is_markup)

        return list(map(weighed, ours))


@lru_cache(_CACHED_WORDS)
def _sound(letters: str) -> str:
    """Return what cognates share, such as `correct` and `korrekt`. Numbers must be equal."""
    if len(letters) < _SHORTEST_PART or not letters.isalpha():
        return letters
    return stem(re.sub(r"(.)\1+", r"\1", letters.replace("ph", "f").translate(_SOUNDS)))
