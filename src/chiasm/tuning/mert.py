"""Minimum error rate training (Och 2003), with random directions (Cer et al. 2008).

Hill climbing by exact line searches, from the given weights and then from random points
around the best so far (Moore and Quirk 2008).

Most of a pool wins under no weights nearby, so the climbs run on a shortlist: the hypotheses that
win somewhere on a line through the given weights. Their results are compared on the whole pool,
and the best takes a last, far-reaching pass there.
"""

from functools import partial

import numpy as np

from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Float64s
from chiasm.tuning.line_search import contenders, line_search
from chiasm.tuning.pool import Pool, size_in

_MAX_PASSES = 5
#: A climb ends when a pass over all directions gains less quality than this.
_LEAST_GAIN = 0.02
#: How far a line search reaches, in lengths of the weights.
_REACH = 0.5
_LAST_REACH = 4.0
#: Likewise, how far from the best point so far each wave of restarts lies.
_RESTART_DISTANCES = ((0.3, 0.15), (0.1, 0.1), (0.05, 0.05), (0.05, 0.05))
#: In lengths of the move that the last pass made.
_REACH_ALONG_RIDGE = 3.0


def mert(pool: Pool, weights: Float64s, random: np.random.Generator, threads: int) -> Float64s:
    """Return weights whose quality on the pool is no lower than that of `weights`."""
    units = pool.units()
    if not units.any():
        return weights
    units *= size_in(units, weights)
    shortlist = _shortlist(pool, weights, _directions(units, random), threads)

    def climb(job: tuple[Float64s, np.random.Generator]) -> Float64s:
        return _climb(shortlist, job[0], units, job[1])

    best = max([weights, climb((weights, random))], key=pool.quality)
    for distances in _RESTART_DISTANCES:
        offsets = np.array(distances)[:, None] * _random_directions(units, len(distances), random)
        jobs = zip(best + offsets, random.spawn(len(distances)), strict=True)
        best = max([best, *ordered_map(climb, jobs, threads)], key=pool.quality)
    return _search_each(pool, best, _LAST_REACH * _axes(units))


def _axes(units: Float64s) -> Float64s:
    return np.array([units * (np.arange(len(units)) == axis) for axis in np.flatnonzero(units)])


def _random_directions(units: Float64s, count: int, random: np.random.Generator) -> Float64s:
    directions = random.normal(size=(count, len(units))) * (units > 0)
    return units * directions / np.linalg.norm(directions, axis=1, keepdims=True)


def _directions(units: Float64s, random: np.random.Generator) -> Float64s:
    """Return every axis and half as many random directions, in random order."""
    axes = _axes(units)
    others = _random_directions(units, len(axes) // 2, random)
    return _REACH * random.permutation(np.vstack([axes, others]))


def _shortlist(pool: Pool, weights: Float64s, directions: Float64s, threads: int) -> Pool:
    listed = np.zeros(len(pool), bool)
    for found in ordered_map(partial(contenders, pool, pool.scores(weights)), directions, threads):
        listed[found] = True
    return pool.select(np.flatnonzero(listed))


def _climb(pool: Pool, weights: Float64s, units: Float64s, random: np.random.Generator) -> Float64s:
    for _ in range(_MAX_PASSES):
        before = weights
        weights = _search_each(pool, weights, _directions(units, random))
        # Powell's step: on a ridge, the sum of a pass's steps points along it.
        weights = _search_each(pool, weights, _REACH_ALONG_RIDGE * (weights - before)[None])
        if pool.quality(weights) < pool.quality(before) + _LEAST_GAIN:
            break
    return weights


def _search_each(pool: Pool, weights: Float64s, directions: Float64s) -> Float64s:
    """Take the best step along each direction in turn, if it gains anything."""
    scores, quality = pool.scores(weights), pool.quality(weights)
    for direction in directions:
        step = line_search(pool, scores, direction)
        if step.quality > quality + 1e-9:  # by more than rounding
            weights, quality = weights + step.size * direction, step.quality
            scores = pool.scores(weights)
    return weights
