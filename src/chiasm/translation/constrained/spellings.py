"""Finding target tokens by their letters, whatever their case, joiners and style of quotes."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Int32s

_ALIKE = str.maketrans(dict.fromkeys("“”„«»'‘’‚`‹›「」『』", '"') | {"İ": "i", "ı": "i"})
_LAST_CHARACTER = chr(0x10FFFF)


def folded(text: str) -> str:
    """Return the text as it is compared. It keeps its length."""
    return text.translate(_ALIKE).lower().replace("ς", "σ")


class Spelt(NamedTuple):
    key: str  # `text`, folded
    id: int
    text: str
    leans_right: bool = False  # as the first part of a compound does
    leans_left: bool = False


class Spellings:
    """Tokens in the order of their keys, so that those which open alike are a run."""

    def __init__(self, tokens: Iterable[Spelt]) -> None:
        self.tokens = sorted(token for token in tokens if token.key)
        self._keys = [token.key for token in self.tokens]
        self.longest = max(map(len, self._keys), default=0)
        self.ids: Int32s = np.array([token.id for token in self.tokens], np.int32)
        #: The first character of each token's text, or 0 where its case may yet change.
        self.initials: Int32s = np.array(
            [0 if token.leans_right else ord(token.text[0]) for token in self.tokens], np.int32
        )

    def opening_with(self, key: str) -> slice:
        first = bisect_left(self._keys, key)
        return slice(first, bisect_left(self._keys, key + _LAST_CHARACTER, first))

    def in_front_of(self, letters: str) -> list[Spelt]:
        """List the tokens whose keys open these letters."""
        found, keys, place = [], self._keys, 0
        for length in range(1, len(letters) + 1):
            key = letters[:length]
            place = bisect_left(keys, key, place)
            while place < len(keys) and keys[place] == key:
                found.append(self.tokens[place])
                place += 1
            if place == len(keys) or not keys[place].startswith(key):
                break
        return found
