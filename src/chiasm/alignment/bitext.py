"""Sentence pairs as a directional model sees them: one side is given, and emits the other.

A pair of I given and J emitted words has J rows of I + 1 *cells*. Row j belongs to emitted word j;
its cell 0 stands for NULL, and its cell i for the i-th given word, counting from 1. The cells of
all pairs lie end to end in one array. No side of a pair is empty.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Float32s, Float64s, Int16s, Int32s, Int64s, starts_of
from chiasm.kernels.hashing import pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Sentences

NULL_WORD = -1
_SHARD_CELLS = 1 << 18


class Bitext(Struct):
    given: Sentences
    emitted: Sentences
    cell_starts: Int64s

    @classmethod
    def of(cls, given: Sentences, emitted: Sentences) -> Self:
        cell_starts = starts_of((given.lengths() + 1) * emitted.lengths())
        return cls(given=given, emitted=emitted, cell_starts=cell_starts)

    def __len__(self) -> int:
        return len(self.given)

    @property
    def cell_count(self) -> int:
        return int(self.cell_starts[-1])

    def swapped(self) -> Self:
        return self.of(self.emitted, self.given)

    def mapped(self, given_ids: Int32s, emitted_ids: Int32s) -> Self:
        """Return the same pairs with each word replaced, for instance by its stem."""
        return self.replace(
            given=self.given.replace(words=given_ids.take(self.given.words)),
            emitted=self.emitted.replace(words=emitted_ids.take(self.emitted.words)),
        )

    def select(self, pairs: Int64s) -> Self:
        return self.of(self.given.select(pairs), self.emitted.select(pairs))

    def between(self, first: int, stop: int) -> Self:
        """Return consecutive pairs, which share their words with these."""
        return self.of(self.given.between(first, stop), self.emitted.between(first, stop))

    def shard_bounds(self) -> list[int]:
        """Return the first pair of each shard, and then the number of pairs."""
        firsts = np.searchsorted(self.cell_starts, np.arange(0, self.cell_count, _SHARD_CELLS))
        return np.union1d(firsts, [len(self)]).tolist()

    def shards(self) -> list[Self]:
        """Return runs of pairs with about the same number of cells.

        They depend on the corpus alone.
        """
        return [self.between(first, stop) for first, stop in pairwise(self.shard_bounds())]

    def row_starts(self) -> Int64s:
        """Return the NULL cell of each emitted word, and then the number of cells."""
        return starts_of(np.repeat(self.given.lengths() + 1, self.emitted.lengths()))

    def keys(self) -> Int64s:
        """Return `pair_key(given word, emitted word)` for each cell."""
        keys = np.empty(self.cell_count, np.int64)
        _fill_keys(self, keys)
        return keys

    def cells_of(self, given: Array, emitted: Array) -> Int64s:
        """Return the cells of words at these places in `given.words` and `emitted.words`."""
        first_given = np.repeat(self.given.starts[:-1], self.emitted.lengths())
        return (self.row_starts()[:-1] + 1 - first_given)[emitted] + given

    def transposed(self, swapped_cells: Float64s) -> Float64s:
        """Return the other direction's cells in this one's layout, with 0 for NULL."""
        cells = np.empty(self.cell_count)
        _transpose(self, swapped_cells, cells)
        return cells

    def best_cells(self, cells: Float64s) -> Int16s:
        """Return the position of each row's greatest cell. The first wins a tie."""
        choices = np.empty(len(self.emitted.words), np.int16)
        _choose(self.row_starts(), cells, choices)
        return choices

    def match_scores(self, ratios: Float64s) -> Float32s:
        """Return a score per pair: the mean over rows of ln(the row's mean), with 1 as one more
        cell in each row.

        `ratios` says how much likelier each cell makes its emitted word than chance does. The
        further cell limits what one unexplained word can cost.
        """
        rows = self.row_starts()
        means = (np.add.reduceat(ratios, rows[:-1]) + 1) / (np.diff(rows) + 1)
        totals = np.add.reduceat(np.log(means), self.emitted.starts[:-1])
        return (totals / self.emitted.lengths()).astype(np.float32)


class Choices(NamedTuple):
    """A directional alignment: the cell that each emitted word chose, and a score for each pair."""

    positions: Int16s
    scores: Float32s

    @classmethod
    def concatenate(cls, parts: "list[Choices]") -> "Choices":
        return cls(*(np.concatenate(field) for field in zip(*parts, strict=True)))


@kernel(inline=True)
def sentence(sentences: Sentences, index: int) -> Int32s:
    return sentences.words[sentences.starts[index] : sentences.starts[index + 1]]


@kernel
def _fill_keys(bitext: Bitext, keys: Int64s) -> None:
    cell = 0
    for pair in range(len(bitext.cell_starts) - 1):
        given, emitted = sentence(bitext.given, pair), sentence(bitext.emitted, pair)
        for j in range(len(emitted)):
            keys[cell] = pair_key(NULL_WORD, emitted[j])
            for i in range(len(given)):
                keys[cell + 1 + i] = pair_key(given[i], emitted[j])
            cell += len(given) + 1


@kernel
def _transpose(bitext: Bitext, swapped_cells: Float64s, cells: Float64s) -> None:
    cell = swapped_start = 0
    for pair in range(len(bitext.cell_starts) - 1):
        given, emitted = sentence(bitext.given, pair), sentence(bitext.emitted, pair)
        for j in range(len(emitted)):
            cells[cell] = 0.0
            for i in range(len(given)):
                cells[cell + 1 + i] = swapped_cells[swapped_start + i * (len(emitted) + 1) + 1 + j]
            cell += len(given) + 1
        swapped_start += len(given) * (len(emitted) + 1)


@kernel
def _choose(row_starts: Int64s, cells: Float64s, choices: Int16s) -> None:
    for word in range(len(choices)):
        row = cells[row_starts[word] : row_starts[word + 1]]
        best = 0
        for i in range(1, len(row)):
            if row[i] > row[best]:
                best = i
        choices[word] = best
