"""The exact line search of Och (2003).

At `weights + step * direction` each hypothesis's score is a straight line in `step`. A list's
winner changes only at the corners of the upper envelope of its lines, so the metric is constant
between the corners of all lists, and one sweep over them finds its maximum.

An envelope has few corners. It is walked from the left, each time to the line that overtakes the
winner first, which is quicker than sorting the lines by slope.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.tuning.pool import Pool

#: Steps run from -1 to 1. Narrower intervals are lost in the rounding of 32-bit scores.
_NARROWEST = 2e-5
#: How far a step goes into a wide interval. In a narrow one it goes to the middle.
_MARGIN = 0.02

_CORNER = record(step=np.float64, loser=np.int32, winner=np.int32)


class _Envelopes(Struct):
    intercepts: Float32s
    slopes: Float32s
    starts: Int64s
    rivals: Int32s  # scratch: the lines of one list that may still win
    first_winners: Int64s  # of each list, at step -1
    corners: Annotated[Array, _CORNER]
    size: int = 0


@dataclass(frozen=True)
class LineOptimum:
    size: float
    quality: float


def line_search(pool: Pool, scores: Float32s, direction: Float64s) -> LineOptimum:
    """Return the best step from -1 to 1, from weights that give these `scores`.

    Of equally good steps it is the shortest that keeps clear of its interval's edges.
    """
    envelopes = _envelopes(pool, scores, direction)
    corners = envelopes.corners[: envelopes.size]
    corners = corners.take(np.argsort(corners["step"]))
    changes = pool.statistics.take(corners["winner"], axis=1)
    changes -= pool.statistics.take(corners["loser"], axis=1)
    statistics = np.column_stack([pool.total(envelopes.first_winners), changes]).cumsum(axis=1)
    edges = np.concatenate([[-1.0], corners["step"], [1.0]])
    quality = np.where(np.diff(edges) > _NARROWEST, pool.objective.smoothed(statistics), -1)
    best = np.flatnonzero(quality == quality.max())
    lows, highs = edges[best], edges[best + 1]
    margins = np.minimum((highs - lows) / 2, _MARGIN)
    steps = np.clip(0, lows + margins, highs - margins)
    return LineOptimum(float(steps[np.abs(steps).argmin()]), float(quality.max()))


def contenders(pool: Pool, scores: Float32s, direction: Float64s) -> Int64s:
    """Return the hypotheses that win at some step from -1 to 1."""
    envelopes = _envelopes(pool, scores, direction)
    return np.append(envelopes.first_winners, envelopes.corners["winner"][: envelopes.size])


def _envelopes(pool: Pool, scores: Float32s, direction: Float64s) -> _Envelopes:
    envelopes = _Envelopes(
        intercepts=scores,
        slopes=pool.scores(direction),
        starts=pool.starts,
        rivals=np.empty(np.diff(pool.starts).max(), np.int32),
        first_winners=np.empty(len(pool.starts) - 1, np.int64),
        corners=np.empty(len(pool), _CORNER),
    )
    _walk_envelopes(envelopes)
    return envelopes


@kernel(inline=True)
def _height(lines: _Envelopes, line: int, step: float) -> float:
    return lines.intercepts[line] + step * lines.slopes[line]


@kernel
def _walk_envelopes(lines: _Envelopes) -> None:
    for i in range(len(lines.first_winners)):
        start, stop = lines.starts[i], lines.starts[i + 1]
        winner, highest = start, -np.inf
        for line in range(start, stop):
            lines.rivals[line - start] = line
            if _height(lines, line, -1.0) > highest:
                winner, highest = line, _height(lines, line, -1.0)
        lines.first_winners[i] = winner
        step, rivals = -1.0, _keep_rivals(lines, stop - start, winner)
        while rivals > 0:
            corner = lines.corners[lines.size]
            lines.size += 1
            corner.loser = winner
            winner, crossing = _first_to_overtake(lines, rivals, winner)
            step = min(max(step, crossing), 1.0)
            corner.step, corner.winner = step, winner
            rivals = _keep_rivals(lines, rivals, winner)


@kernel(inline=True)
def _keep_rivals(lines: _Envelopes, rivals: int, winner: int) -> int:
    """Keep the lines that end above the winner, and count them."""
    kept, to_beat = 0, _height(lines, winner, 1.0)
    for i in range(rivals):
        line = lines.rivals[i]
        lines.rivals[kept] = line
        kept += _height(lines, line, 1.0) > to_beat
    return kept


@kernel(inline=True)
def _first_to_overtake(lines: _Envelopes, rivals: int, winner: int) -> tuple[int, float]:
    intercept, slope = np.float64(lines.intercepts[winner]), np.float64(lines.slopes[winner])
    first, earliest = lines.rivals[0], np.inf
    for i in range(rivals):
        line = lines.rivals[i]
        crossing = (intercept - lines.intercepts[line]) / (lines.slopes[line] - slope)
        if crossing < earliest:
            first, earliest = line, crossing
    return first, earliest
