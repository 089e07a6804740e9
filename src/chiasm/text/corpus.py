"""Text as flat arrays of word ids, and the links between two such texts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Annotated, Any

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Int32s, Int64s, ranges, record, starts_of
from chiasm.kernels.struct import Struct

# Every vocabulary reserves these ids. No text spells them: a typed `<s>` is an ordinary word.
UNKNOWN_WORD = 0
SENTENCE_START = 1
SENTENCE_END = 2
FIRST_WORD = 3

#: Zero-based positions within the two sentences.
LINK = record(source=np.int16, target=np.int16)

_RUNS_AT_ONCE = 1 << 13


def select_runs(starts: Int64s, rows: Array) -> tuple[Int64s, Int64s]:
    """Return the places of some runs' members, and where each run starts among them."""
    lengths = starts[rows + 1] - starts[rows]
    return ranges(starts[rows], lengths), starts_of(lengths)


def _copy_runs(members: Array, starts: Int64s, rows: Array) -> tuple[Array, Int64s]:
    """Return a copy of some runs, and their starts.

    Copying goes in blocks, since the members' places take more memory than the members.
    """
    if len(rows) <= _RUNS_AT_ONCE:
        places, new_starts = select_runs(starts, rows)
        return members[places], new_starts
    new_starts = starts_of(starts[rows + 1] - starts[rows])
    copied = np.empty(new_starts[-1], members.dtype)
    for first in range(0, len(rows), _RUNS_AT_ONCE):
        places, _ = select_runs(starts, rows[first : first + _RUNS_AT_ONCE])
        copied[new_starts[first] :][: len(places)] = members[places]
    return copied, new_starts


class Sentences(Struct):
    """Sentences of word ids.

    Sentence `i` is `words[starts[i]:starts[i + 1]]`, without start and end markers.
    """

    words: Int32s
    starts: Int64s

    @classmethod
    def from_lists(cls, sentences: Iterable[Sequence[int]]) -> Self:
        rows = list(sentences)
        words = np.fromiter(chain.from_iterable(rows), np.int32)
        return cls(words=words, starts=starts_of([len(row) for row in rows]))

    @classmethod
    def concatenate(cls, parts: Sequence["Sentences"]) -> Self:
        starts = starts_of(np.concatenate([part.lengths() for part in parts]))
        return cls(words=np.concatenate([part.words for part in parts]), starts=starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Int32s:
        return self.words[self.starts[index] : self.starts[index + 1]]

    def __iter__(self) -> Iterator[Int32s]:
        return (self[index] for index in range(len(self)))

    def lengths(self) -> Int64s:
        return np.diff(self.starts)

    def select(self, rows: Array) -> Self:
        words, starts = _copy_runs(self.words, self.starts, rows)
        return type(self)(words=words, starts=starts)

    def between(self, first: int, stop: int) -> Self:
        """Return consecutive sentences, which share their words with these."""
        starts = self.starts[first : stop + 1]
        return type(self)(words=self.words[starts[0] : starts[-1]], starts=starts - starts[0])

    def blocks(self) -> Iterator[Self]:
        """Yield all sentences, a few thousand at a time."""
        firsts = range(0, len(self), _RUNS_AT_ONCE)
        return (self.between(first, first + _RUNS_AT_ONCE) for first in firsts)


class Links(Struct):
    """The word links of a corpus.

    Pair `i` has `links[starts[i]:starts[i + 1]]`, sorted by source and then target position.
    """

    links: Annotated[Array, LINK]
    starts: Int64s

    @classmethod
    def from_lists(cls, pairs: Iterable[Iterable[tuple[int, int]]]) -> Self:
        rows = [sorted(set(pair)) for pair in pairs]
        links = np.array(list(chain.from_iterable(rows)), LINK)
        return cls(links=links, starts=starts_of([len(row) for row in rows]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> list[tuple[int, int]]:
        pairs: Any = self.links[self.starts[index] : self.starts[index + 1]].tolist()
        return pairs

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        return (self[index] for index in range(len(self)))

    def select(self, rows: Array) -> Self:
        links, starts = _copy_runs(self.links, self.starts, rows)
        return type(self)(links=links, starts=starts)
