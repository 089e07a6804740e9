"""Compounds of a target language that writes them as one word (Koehn and Knight 2003).

`Ebenenmaske` is learned as `ebenen￭ Maske`: a *modifier*, in lower case and with a joiner, and then
the word that it modifies. Drafts can then make compounds that the memory never had.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from typing_extensions import Self

from chiasm.kernels.arrays import Array, Int32s
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.tokenizer import JOINER
from chiasm.text.vocabulary import Vocabulary, encode

_SHORTEST_PART = 4
_LONGEST_LINK = 2  # letters after a modifier's own word, such as the `s` of `Arbeitsplatz`
_LONGEST_WORD = 60
#: A language makes compounds if this share of its words can be split.
_LEAST_SHARE = 0.04


def is_modifier(token: str) -> bool:
    return token.endswith(JOINER) and token[:-1].isalpha()


@dataclass(frozen=True)
class Compounds:
    words: Vocabulary
    parts: Vocabulary  # of each word, with spaces between them
    part_ids: Int32s  # by word
    heads: Vocabulary  # all that can end a compound

    @classmethod
    def learn(cls, counts: Mapping[str, int]) -> Self | None:
        """Find the compounds among words with these counts, or return None if there are few."""
        words = {
            w: n
            for w, n in counts.items()
            if w.isalpha() and w[1:].islower() and len(w) < _LONGEST_WORD
        }
        splitter = _Splitter(words)
        found = {
            word: parts for word in words if len(parts := splitter.best(word.lower(), word)) > 1
        }
        if len(found) <= _LEAST_SHARE * len(words):
            return None
        heads = {parts[-1] for parts in found.values()}
        heads |= {word for word in words if len(word) >= _SHORTEST_PART and word.istitle()}
        splits, ids = encode([list(map(" ".join, found.values()))])
        return cls(
            Vocabulary.from_words(found), splits, ids.words, Vocabulary.from_words(sorted(heads))
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self | None:
        if "compound_parts" not in arrays:
            return None
        words, parts, heads = (
            Vocabulary.from_arrays(arrays, name) for name in ("compounds_", "parts_", "heads_")
        )
        return cls(words, parts, arrays["compound_parts"], heads)

    def arrays(self) -> dict[str, Array]:
        parts = {"compound_parts": self.part_ids} | self.parts.arrays("parts_")
        return parts | self.words.arrays("compounds_") | self.heads.arrays("heads_")

    def split(self, token: str) -> list[str]:
        id = self.words.id(token)
        if id == UNKNOWN_WORD:
            return [token]
        return self.parts.word(int(self.part_ids[id - FIRST_WORD])).split(" ")

    def split_all(self, tokens: Sequence[str], typed: Sequence[str]) -> tuple[list[str], list[str]]:
        """Split a sentence's tokens, and the same tokens as they were typed at the same places."""
        parts: list[str] = []
        typed_parts: list[str] = []
        for token, rest in zip(tokens, typed, strict=True):
            *modifiers, head = self.split(token) if len(token) == len(rest) else [token]
            for modifier in modifiers:
                typed_parts.append(rest[: len(modifier) - 1] + JOINER)
                rest = rest[len(modifier) - 1 :]
            parts += [*modifiers, head]
            typed_parts.append(rest)
        return parts, typed_parts

    def joined(self, tokens: Sequence[str]) -> list[str]:
        """Return the tokens cased for writing, with joiners only where a compound is made."""
        words = list(tokens)
        for place in reversed(range(len(words))):
            if not is_modifier(words[place]):
                continue
            following = tokens[place + 1] if place + 1 < len(tokens) else " "
            if is_modifier(following) or following in self.heads:
                if words[place + 1][0].isupper():
                    words[place] = words[place].capitalize()
                words[place + 1] = words[place + 1].lower()
            else:
                alone = words[place].removesuffix(JOINER)
                is_noun = alone.capitalize() in self.heads
                alone = alone.capitalize() if is_noun else alone
                words[place] = alone + ("-" + JOINER) * following[0].isupper()
        return words


class _Splitter:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._folded: dict[str, int] = {}
        for word, count in counts.items():
            self._folded[word.lower()] = self._folded.get(word.lower(), 0) + count

    def _modifier_count(self, text: str) -> int:
        stems = (text[: len(text) - link] for link in range(_LONGEST_LINK + 1))
        return max(self._folded.get(stem, 0) for stem in stems if len(stem) >= _SHORTEST_PART)

    def best(self, text: str, word: str) -> list[str]:
        """Return the parts of a word, if they are on average at least as common as it is."""
        best_count, best = self._counts.get(word, 0) - 0.5, [word]
        for cut in range(_SHORTEST_PART, len(text) - _SHORTEST_PART + 1):
            head = text[cut:].capitalize() if word[0].isupper() else text[cut:]
            count = math.sqrt(self._modifier_count(text[:cut]) * self._counts.get(head, 0))
            if count > best_count:
                best_count, best = (
                    count,
                    [*self._modifiers(text[:cut]), *self.best(text[cut:], head)],
                )
        return best

    def _modifiers(self, text: str) -> list[str]:
        best_count, best = float(self._folded.get(text, 0)), [text + JOINER]
        for cut in range(_SHORTEST_PART, len(text) - _SHORTEST_PART + 1):
            count = math.sqrt(self._modifier_count(text[:cut]) * self._modifier_count(text[cut:]))
            if count > best_count:
                best_count, best = count, [text[:cut] + JOINER, text[cut:] + JOINER]
        return best
