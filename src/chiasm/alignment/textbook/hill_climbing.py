"""The E step of IBM Models 3 and 4, which cannot sum over all alignments (Brown et al. 1993).

From a simpler model's links, each emitted word in turn makes its best move or swap, until none
gains. The alignments that are one change from that summit then stand in for all the others.
"""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.alignment.bitext import Bitext, sentence
from chiasm.alignment.textbook.cepts import (
    NO_WORD,
    NULL,
    Cepts,
    change,
    change_ratio,
    count_alignment,
    count_change,
    link,
    load,
    refresh,
)
from chiasm.kernels.arrays import Array, Float64s, Int16s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

_LEAST_RATIO = 1 + 1e-9  # below it, rounding would decide

_NEIGHBOUR = record(word=np.int32, cept=np.int32, partner=np.int32, ratio=np.float64)


class Neighbourhood(Struct):
    neighbours: Annotated[Array, _NEIGHBOUR]
    least: float  # a neighbour that is less likely than this, beside the summit, is left out
    size: int = 0

    @classmethod
    def create(cls, shard: Bitext, least: float) -> Self:
        given, emitted = shard.given.lengths(), shard.emitted.lengths()
        return cls(
            neighbours=np.empty((emitted * (given + emitted)).max(), _NEIGHBOUR), least=least
        )


@kernel
def _start(pair: Cepts, emissions: Float64s, choices: Int16s) -> None:
    """Link the words as `choices` says.

    NULL can emit at most half of the words. Any more go to their likeliest given word.
    """
    for j in range(pair.length):
        i = choices[j]
        if i == NULL and 2 * (pair.cepts[NULL].fertility + 1) > pair.length:
            row, i = emissions[j * pair.width : (j + 1) * pair.width], 1
            for other in range(2, pair.width):
                i = other if row[other] > row[i] else i
        link(pair, j, i)
    refresh(pair)


@kernel(inline=True)
def _visit(
    around: Neighbourhood, pair: Cepts, emissions: Float64s, j: int, i: int, partner: int
) -> None:
    ratio = change_ratio(pair, emissions, j, i, partner, around.least)
    if ratio > around.least:
        found = around.neighbours[around.size]
        found.word, found.cept, found.partner, found.ratio = j, i, partner, ratio
        around.size += 1


@kernel
def _sweep(around: Neighbourhood, pair: Cepts, emissions: Float64s) -> bool:
    """Try all changes, and return whether any gained.

    If not, `around` holds the alignment's neighbours.
    """
    around.size, gained = 0, False
    for j in range(pair.length):
        first = around.size
        for i in range(pair.width):
            _visit(around, pair, emissions, j, i, NO_WORD)
        for partner in range(j + 1, pair.length):
            _visit(around, pair, emissions, j, pair.emitted[partner].cept, partner)
        best = first
        for index in range(first + 1, around.size):
            best = index if around.neighbours[index].ratio > around.neighbours[best].ratio else best
        if best < around.size and around.neighbours[best].ratio > _LEAST_RATIO:
            change(pair, j, around.neighbours[best].cept, around.neighbours[best].partner)
            refresh(pair)
            gained = True
    return gained


@kernel
def _count(around: Neighbourhood, pair: Cepts, posteriors: Float64s) -> None:
    total = 1.0
    for index in range(around.size):
        total += around.neighbours[index].ratio
    count_alignment(pair, posteriors)
    for index in range(around.size):
        near = around.neighbours[index]
        count_change(pair, posteriors, near.word, near.cept, near.partner, near.ratio / total)


@kernel
def climb(
    around: Neighbourhood,
    pair: Cepts,
    shard: Bitext,
    emissions: Float64s,
    choices: Int16s,
    posteriors: Float64s,
) -> None:
    """Replace `choices` by the summits, and add to `posteriors` and to the counts of `pair`.

    If `around.least` is infinite there are no neighbours, so the links are counted as they are.
    """
    for index in range(len(shard.cell_starts) - 1):
        first, end = shard.cell_starts[index], shard.cell_starts[index + 1]
        chosen = choices[shard.emitted.starts[index] : shard.emitted.starts[index + 1]]
        load(pair, sentence(shard.given, index), sentence(shard.emitted, index))
        _start(pair, emissions[first:end], chosen)
        while _sweep(around, pair, emissions[first:end]):
            pass
        _count(around, pair, posteriors[first:end])
        for j in range(len(chosen)):
            chosen[j] = pair.emitted[j].cept
