"""The best way through a band, and the probability of each of its groups.

A way is a sequence of steps: a group, or the omission of one sentence. Omissions come in runs, so
each cell has two states: 0 after a group, and 1 after an omission. Weights are natural logarithms.
"""

import math

import numpy as np

from chiasm.alignment.sentences.band import Band, cell_at
from chiasm.alignment.sentences.scores import SHAPES
from chiasm.kernels.arrays import Array, Float32s, Float64s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

FIRST_OMISSION, NEXT_OMISSION = -5.0, -0.7
_GROUPS = len(SHAPES)
_STEPS = [*SHAPES, (1, 0), (0, 1)]


class _Lattice(Struct):
    band: Band
    scores: Float32s
    steps: Int64s
    #: By cell and state: the best way there, all ways there, and all ways from there to the end.
    best: Float64s
    forward: Float64s
    backward: Float64s
    #: The best way's last step, doubled, plus the state before it.
    came_by: Int64s


def best_groups(band: Band, scores: Float32s) -> tuple[Array, Float64s, float]:
    """Return the best way's groups, their probabilities, and the weight of all ways."""
    best, forward, backward = np.full((3, 2 * band.starts[-1]), -np.inf)
    best[0] = forward[0] = backward[-2:] = 0
    came_by = np.zeros(len(best), np.int64)
    lattice = _Lattice(
        band=band,
        scores=scores,
        steps=np.ravel(_STEPS),
        best=best,
        forward=forward,
        backward=backward,
        came_by=came_by,
    )
    _forward(lattice)
    _backward(lattice)
    total = float(np.logaddexp(*forward[-2:]))
    groups, weights = np.zeros((len(band.firsts), 4), np.int64), np.zeros(len(band.firsts))
    count = _trace(lattice, groups.reshape(-1), weights)
    return groups[:count][::-1], np.minimum(np.exp(weights[:count][::-1] - total), 1), total


@kernel(inline=True)
def _log_sum(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high + math.log1p(math.exp(low - high)) if low > high - 30 else high


@kernel(inline=True)
def _weight(lattice: _Lattice, cell: int, step: int, state_before: int) -> float:
    if step < _GROUPS:
        return lattice.scores[cell * _GROUPS + step]
    return NEXT_OMISSION if state_before else FIRST_OMISSION


@kernel(inline=True)
def _cell_before(lattice: _Lattice, i: int, cell: int, step: int) -> int:
    j = lattice.band.firsts[i] + cell - lattice.band.starts[i]
    return cell_at(lattice.band, i - lattice.steps[2 * step], j - lattice.steps[2 * step + 1])


@kernel
def _forward(lattice: _Lattice) -> None:
    band, best, forward = lattice.band, lattice.best, lattice.forward
    for i in range(len(band.firsts)):
        for cell in range(band.starts[i], band.starts[i + 1]):
            for step in range(_GROUPS + 2):
                before, here = _cell_before(lattice, i, cell, step), 2 * cell + (step >= _GROUPS)
                for state in range(2 if before >= 0 else 0):
                    weight, there = _weight(lattice, cell, step, state), 2 * before + state
                    forward[here] = _log_sum(forward[here], forward[there] + weight)
                    if best[there] + weight > best[here]:
                        best[here] = best[there] + weight
                        lattice.came_by[here] = 2 * step + state


@kernel
def _backward(lattice: _Lattice) -> None:
    band, backward = lattice.band, lattice.backward
    for i in range(len(band.firsts) - 1, -1, -1):
        for cell in range(band.starts[i + 1] - 1, band.starts[i] - 1, -1):
            for step in range(_GROUPS + 2):
                before, here = _cell_before(lattice, i, cell, step), 2 * cell + (step >= _GROUPS)
                for state in range(2 if before >= 0 else 0):
                    weight, there = _weight(lattice, cell, step, state), 2 * before + state
                    backward[there] = _log_sum(backward[there], backward[here] + weight)


@kernel
def _trace(lattice: _Lattice, groups: Int64s, weights: Float64s) -> int:
    """Write the groups from the last, each with the weight of the ways through it. Count them."""
    band, forward = lattice.band, lattice.forward
    i, count = len(band.firsts) - 1, 0
    cell = band.starts[i + 1] - 1
    state = int(lattice.best[2 * cell + 1] > lattice.best[2 * cell])
    while cell > 0:
        step, state = divmod(lattice.came_by[2 * cell + state], 2)
        before, j = _cell_before(lattice, i, cell, step), band.firsts[i] + cell - band.starts[i]
        if step < _GROUPS:
            groups[4 * count], groups[4 * count + 1] = i - lattice.steps[2 * step], i
            groups[4 * count + 2], groups[4 * count + 3] = j - lattice.steps[2 * step + 1], j
            arrival = _log_sum(forward[2 * before], forward[2 * before + 1])
            weights[count] = arrival + _weight(lattice, cell, step, 0) + lattice.backward[2 * cell]
            count += 1
        i, cell = i - lattice.steps[2 * step], before
    return count
