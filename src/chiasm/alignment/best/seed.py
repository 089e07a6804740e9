"""The first links of `best`: those on which both directions of Model 1 agree, in a sample.

Model 1 has no table here. Each cell holds the expected count of its own two words, so that
t(f | e) is the cell over e's total, and a round of EM is one pass through a concordance.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from typing_extensions import Self

from chiasm.alignment.best.concordance import Concordance, given_words, row_cells, rows_of
from chiasm.alignment.best.link_counts import StemLevel
from chiasm.alignment.best.soft_links import agreed_links, no_links
from chiasm.alignment.bitext import Bitext, sentence
from chiasm.execution.scratch import Piece
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

_SAMPLE_SHARDS = 64  # bounds the memory of a job, which has 4 bytes for each of their cells
_ITERATIONS = 3
_FLOOR = 1e-30  # keeps every row of cells from summing to zero


@dataclass(frozen=True)
class _Posteriors:
    """Model 1's posteriors in one direction."""

    cells: Piece
    starts: Int64s  # of each shard of the sample

    def read(self, index: int) -> Float64s:
        return self.cells.read(*self.starts[index : index + 2].tolist()).astype(np.float64)


@dataclass(frozen=True)
class InitialLinks:
    stride: int  # from one shard of the sample to the next
    forward: _Posteriors
    reverse: _Posteriors

    @classmethod
    def train(cls, corpus: Bitext, level: StemLevel, workers: Workers) -> Self:
        runs = list(pairwise(corpus.shard_bounds()))
        stride, scratch = -(-len(runs) // _SAMPLE_SHARDS), workers.scratch
        shards = [np.arange(*run) for run in runs[::stride]]
        bounds = starts_of([len(pairs) for pairs in shards])
        sample = corpus.select(np.concatenate(shards)).mapped(level.source_ids, level.target_ids)

        def infer(is_reverse: bool) -> _Posteriors:
            stems = sample.swapped() if is_reverse else sample
            return _Posteriors(scratch.put(model1_posteriors(stems)), stems.cell_starts[bounds])

        return cls(stride, *workers.map(infer, (False, True)))

    def links(self, number: int, shard: Bitext) -> Array:
        """Return the first links of the corpus's shard with this number.

        One outside the sample has none.
        """
        index, offset = divmod(number, self.stride)
        if offset:
            return no_links()
        return agreed_links(shard, self.forward.read(index), self.reverse.read(index))

    def discard(self) -> None:
        self.forward.cells.discard()
        self.reverse.cells.discard()


class _Sums(Struct):
    """Sums indexed by given word plus 1, and at 0 for NULL."""

    scales: Float64s  # 1 / its total in the last round
    totals: Float64s  # in this round
    counts: Float64s  # with the emitted word at hand


def model1_posteriors(bitext: Bitext) -> Float32s:
    concordance, size = Concordance.of(bitext), bitext.given.words.max() + 2
    cells = np.ones(bitext.cell_count, np.float32)
    sums = _Sums(scales=np.ones(size), totals=np.zeros(size), counts=np.zeros(size))
    for _ in range(_ITERATIONS):
        _expect(bitext, sums.scales, cells)
        _count(concordance, sums, cells)
        sums.scales, sums.totals = 1 / np.maximum(sums.totals, _FLOOR), np.zeros(size)
    _expect(bitext, sums.scales, cells)
    return cells


@kernel(inline=True)
def _index(given: Int32s, cell: int) -> int:
    """Return the index into `_Sums` for a cell of a row."""
    return given[cell - 1] + 1 if cell > 0 else 0


@kernel
def _expect(bitext: Bitext, scales: Float64s, cells: Float32s) -> None:
    """Turn each cell's count into its posterior."""
    for pair in range(len(bitext.cell_starts) - 1):
        given = sentence(bitext.given, pair)
        for first in range(bitext.cell_starts[pair], bitext.cell_starts[pair + 1], len(given) + 1):
            row, total = cells[first : first + len(given) + 1], 0.0
            for i in range(len(row)):
                row[i] = max(row[i] * scales[_index(given, i)], _FLOOR)
                total += row[i]
            for i in range(len(row)):
                row[i] /= total


@kernel
def _count(concordance: Concordance, sums: _Sums, cells: Float32s) -> None:
    """Turn each cell's posterior into the sum over all cells with the same two words."""
    for word in range(len(concordance.starts) - 1):
        rows = rows_of(concordance, word)
        for r in range(len(rows)):
            given, row = given_words(concordance, rows[r]), row_cells(cells, rows[r])
            for i in range(len(row)):
                sums.counts[_index(given, i)] += row[i]
                sums.totals[_index(given, i)] += row[i]
        for r in range(len(rows)):
            given, row = given_words(concordance, rows[r]), row_cells(cells, rows[r])
            for i in range(len(row)):
                row[i] = sums.counts[_index(given, i)]
        for r in range(len(rows)):
            given = given_words(concordance, rows[r])
            for i in range(len(given) + 1):
                sums.counts[_index(given, i)] = 0.0
