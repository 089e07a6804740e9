"""The rows of a bitext's cells, by their emitted word.

Whatever is known of one emitted word fits in an array indexed by given word. Going through the rows
word by word therefore needs no table of pairs, and no hashing.
"""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.alignment.bitext import Bitext
from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

#: A row's NULL cell, and where its given sentence starts and how many words that has.
_ROW = record(cell=np.int32, first=np.int32, length=np.int32)


class Concordance(Struct):
    """Emitted word `f` has `rows[starts[f]:starts[f + 1]]`, in the order of the text."""

    rows: Annotated[Array, _ROW]
    starts: Int64s
    given: Int32s

    @classmethod
    def of(cls, bitext: Bitext) -> Self:
        """Index the rows of a bitext, which must have fewer than 2³¹ cells."""
        starts = starts_of(np.bincount(bitext.emitted.words))
        rows = np.empty(starts[-1], _ROW)
        _place_rows(bitext, starts.copy(), rows)
        return cls(rows=rows, starts=starts, given=bitext.given.words)


@kernel(inline=True)
def rows_of(concordance: Concordance, word: int) -> Array:
    return concordance.rows[concordance.starts[word] : concordance.starts[word + 1]]


@kernel(inline=True)
def given_words(concordance: Concordance, row: Record) -> Int32s:
    return concordance.given[row.first : row.first + row.length]


@kernel(inline=True)
def row_cells(cells: Array, row: Record) -> Array:
    return cells[row.cell : row.cell + row.length + 1]


@kernel
def _place_rows(bitext: Bitext, next_places: Int64s, rows: Array) -> None:
    cell = 0
    for pair in range(len(bitext.cell_starts) - 1):
        first = bitext.given.starts[pair]
        length = bitext.given.starts[pair + 1] - first
        for j in range(bitext.emitted.starts[pair], bitext.emitted.starts[pair + 1]):
            word = bitext.emitted.words[j]
            row = rows[next_places[word]]
            row.cell, row.first, row.length = cell, first, length
            next_places[word] += 1
            cell += length + 1
