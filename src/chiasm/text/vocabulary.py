"""Words and their ids, in arrays that are used straight from a memory map.

Word `i` is the UTF-8 in `text[starts[i]:starts[i + 1]]`. `hashes` holds the sorted CRC-32 of each
ordinary word, and `hashed_ids` their ids in that order. A look-up bisects `hashes` and compares
the bytes, so it is exact under collisions. Reserved ids have a spelling but no hash.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise
from typing import Any
from zlib import crc32

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Int32s, starts_of
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD, Sentences

_RESERVED = ("<unk>", "<s>", "</s>")
_FIELDS = ("text", "starts", "hashes", "hashed_ids")
# A Python string may hold half of a surrogate pair.
_ERRORS = "surrogatepass"
_CACHED_WORDS = 1 << 14


class Vocabulary:
    """A two-way mapping of words and ids. It is immutable, and safe to share between threads."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = {name: arrays[name] for name in _FIELDS}
        # Indexing a memoryview is several times faster than indexing an array.
        self._text, self._starts, self._hashes, self._hashed_ids = (
            field.data for field in self._arrays.values()
        )
        self._found: dict[str, int] = {}
        self._spelt: dict[int, str] = {}

    @classmethod
    def from_words(cls, words: Iterable[str]) -> Self:
        """Build a vocabulary. Ids follow the order of first arrival, from `FIRST_WORD`."""
        spellings = [word.encode("utf-8", _ERRORS) for word in (*_RESERVED, *dict.fromkeys(words))]
        hashes = np.fromiter(map(crc32, spellings[FIRST_WORD:]), np.uint32)
        order = np.argsort(hashes, kind="stable")
        starts = starts_of(list(map(len, spellings)))
        return cls(
            {
                "text": np.frombuffer(b"".join(spellings), np.uint8),
                "starts": starts.astype(np.int32 if starts[-1] < 1 << 31 else np.int64),
                "hashes": hashes[order],
                "hashed_ids": (order + FIRST_WORD).astype(np.int32),
            }
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str = "") -> Self:
        return cls({name: arrays[prefix + name] for name in _FIELDS})

    def arrays(self, prefix: str = "") -> dict[str, Array]:
        return {prefix + name: field for name, field in self._arrays.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._arrays,)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.id(word) != UNKNOWN_WORD

    def id(self, word: str) -> int:
        """Return the word's id, or `UNKNOWN_WORD`."""
        if (id := self._found.get(word)) is None:
            if len(self._found) >= _CACHED_WORDS:
                self._found.clear()
            id = self._found[word] = self._search(word)
        return id

    def ids(self, words: Sequence[str]) -> Int32s:
        return np.fromiter(map(self.id, words), np.int32, len(words))

    def word(self, id: int) -> str:
        if (word := self._spelt.get(id)) is None:
            if len(self._spelt) >= _CACHED_WORDS:
                self._spelt.clear()
            word = self._spelt[id] = str(self._spelling(id), "utf-8", _ERRORS)
        return word

    def words(self) -> list[str]:
        """Return every word, indexed by id."""
        text = self._text.tobytes()
        return [text[start:end].decode("utf-8", _ERRORS) for start, end in pairwise(self._starts)]

    def first(self, size: int) -> "Vocabulary":
        """Return the words with ids below `size`."""
        text, starts, hashes, hashed_ids = self._arrays.values()
        kept = hashed_ids < size
        arrays = text[: starts[size]], starts[: size + 1], hashes[kept], hashed_ids[kept]
        return Vocabulary(dict(zip(_FIELDS, arrays, strict=True)))

    def _spelling(self, id: int) -> memoryview:
        return self._text[self._starts[id] : self._starts[id + 1]]

    def _search(self, word: str) -> int:
        spelling = word.encode("utf-8", _ERRORS)
        key = crc32(spelling)
        slot = bisect_left(self._hashes, key)
        while slot < len(self._hashes) and self._hashes[slot] == key:
            candidate = self._hashed_ids[slot]
            if self._spelling(candidate) == spelling:
                return candidate
            slot += 1
        return UNKNOWN_WORD


def encode(sentences: Iterable[Sequence[str]]) -> tuple[Vocabulary, Sentences]:
    """Return the vocabulary of tokenised text, and the text as ids.

    No sentence is kept as strings.
    """
    ids: dict[str, int] = defaultdict(count(FIRST_WORD).__next__)
    lengths = array("q")

    def measured(sentence: Sequence[str]) -> Sequence[str]:
        lengths.append(len(sentence))
        return sentence

    tokens = chain.from_iterable(map(measured, sentences))
    words = np.fromiter(map(ids.__getitem__, tokens), np.int32)
    return Vocabulary.from_words(ids), Sentences(words=words, starts=starts_of(lengths))


def decode(vocabulary: Vocabulary, text: Sentences) -> Iterator[list[str]]:
    """Yield the tokens of each sentence in turn."""
    words = np.array(vocabulary.words(), object)
    for block in text.blocks():
        tokens = words[block.words].tolist()
        yield from (tokens[start:end] for start, end in pairwise(block.starts.tolist()))


def respell(
    vocabulary: Vocabulary, text: Sentences, spelling: Callable[[str], str]
) -> tuple[Vocabulary, Sentences]:
    """Replace each token by its `spelling`, and return what `encode` would give for the result.

    `spelling` is called once for each distinct word.
    """
    respelt, words = encode([list(map(spelling, vocabulary.words()[FIRST_WORD:]))])
    new_ids = np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), words.words])
    return respelt, text.replace(words=new_ids[text.words])


def count_words(vocabulary: Vocabulary, text: Sentences) -> dict[str, int]:
    """Return how often each word occurs, in the order of the words' ids."""
    counts = np.zeros(len(vocabulary), np.int64)
    for block in text.blocks():
        counts += np.bincount(block.words, minlength=len(counts))
    return dict(zip(vocabulary.words()[FIRST_WORD:], counts[FIRST_WORD:].tolist(), strict=True))
