"""The other forms of words that a vocabulary has, found by swapping suffixes.

Words and suffixes are UTF-8. The look-up is that of `vocabulary.py`, on a root and a suffix that
are never joined: the CRC-32 of the root is carried on through the suffix.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Annotated
from zlib import crc32

import numpy as np

from chiasm.kernels.arrays import Array, Bytes, Int32s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary

#: Pairs of suffixes that often tell two words apart, such as `e` and `ing`.
Alternations = Sequence[Sequence[str]]

_SHORTEST_ROOT = 3  # in letters
_ONES = 0xFFFFFFFF
_CRC_STEPS = np.array([crc32(bytes([byte]), _ONES) ^ _ONES for byte in range(256)], np.int64)


class _Spellings(Struct):
    text: Bytes
    starts: Int64s


def _spellings(words: Iterable[str]) -> _Spellings:
    spelt = [word.encode("utf-8", "surrogatepass") for word in words]
    text = np.frombuffer(b"".join(spelt), np.uint8)
    return _Spellings(text=text, starts=starts_of(list(map(len, spelt))))


class _Index(Struct):
    words: _Spellings
    hashes: Annotated[Array, np.uint32]
    hashed_ids: Int32s
    suffixes: _Spellings  # each alternation's two, in turn
    crc_steps: Int64s


class Relatives:
    def __init__(self, vocabulary: Vocabulary, alternations: Alternations) -> None:
        arrays, self._most = vocabulary.arrays(), len(alternations)
        self._index = _Index(
            words=_Spellings(text=arrays["text"], starts=arrays["starts"].astype(np.int64)),
            hashes=arrays["hashes"],
            hashed_ids=arrays["hashed_ids"],
            suffixes=_spellings(suffix for pair in alternations for suffix in pair),
            crc_steps=_CRC_STEPS,
        )

    def of(self, words: Sequence[str]) -> list[list[int]]:
        """Return the ids of each word's other forms, in the order of the alternations."""
        found = np.empty(len(words) * self._most, np.int32)
        starts = np.zeros(len(words) + 1, np.int64)
        _find_relatives(self._index, _spellings(words), found, starts)
        ids = found[: starts[-1]].tolist()
        return [ids[start:end] for start, end in pairwise(starts.tolist())]


@kernel(inline=True)
def _spelling(words: _Spellings, index: int) -> Bytes:
    return words.text[words.starts[index] : words.starts[index + 1]]


@kernel
def _has_at(word: Bytes, start: int, part: Bytes) -> bool:
    place = 0
    while place < len(part) and word[start + place] == part[place]:
        place += 1
    return place == len(part)


@kernel
def _letter_count(word: Bytes) -> int:
    count = 0
    for place in range(len(word)):
        count += (word[place] & 0xC0) != 0x80
    return count


@kernel
def _crc(index: _Index, text: Bytes, before: int) -> int:
    state = before ^ _ONES
    for place in range(len(text)):
        state = index.crc_steps[(state ^ text[place]) & 0xFF] ^ (state >> 8)
    return state ^ _ONES


@kernel
def _id_of(index: _Index, root: Bytes, suffix: Bytes) -> int:
    key, slot, stop = _crc(index, suffix, _crc(index, root, 0)), 0, len(index.hashes)
    while slot < stop:
        middle = (slot + stop) >> 1
        if index.hashes[middle] < key:
            slot = middle + 1
        else:
            stop = middle
    while slot < len(index.hashes) and index.hashes[slot] == key:
        word = _spelling(index.words, index.hashed_ids[slot])
        is_as_long = len(word) == len(root) + len(suffix)
        if is_as_long and _has_at(word, 0, root) and _has_at(word, len(root), suffix):
            return int(index.hashed_ids[slot])
        slot += 1
    return UNKNOWN_WORD


@kernel
def _find_relatives(index: _Index, words: _Spellings, found: Int32s, starts: Int64s) -> None:
    size = 0
    for number in range(len(starts) - 1):
        word = _spelling(words, number)
        for pair in range(len(index.suffixes.starts) >> 1):
            ours = _spelling(index.suffixes, 2 * pair)
            cut = len(word) - len(ours)
            if cut > 0 and _has_at(word, cut, ours) and _letter_count(word[:cut]) >= _SHORTEST_ROOT:
                found[size] = _id_of(index, word[:cut], _spelling(index.suffixes, 2 * pair + 1))
                size += found[size] != UNKNOWN_WORD
        starts[number + 1] = size
