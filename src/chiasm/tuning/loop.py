"""The outer loop of tuning (Och 2003): decode, pool the k-best lists, optimise, and repeat.

The pool only approximates what the decoder would find, so weights are judged by decoding with them.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from chiasm.kernels.arrays import Float64s
from chiasm.metrics.objective import Objective
from chiasm.tuning.mert import mert
from chiasm.tuning.mira import mira, shrunk, within_reach
from chiasm.tuning.options import TuneOptions
from chiasm.tuning.pool import KBestLists, Pool

#: Tuning has converged after this many idle rounds in a row. An idle round gains little on the best
#: quality, and its lists hardly lower the pool's opinion of its weights: they held no surprise.
_PATIENCE = 2
_LEAST_GAIN = 0.1
_LEAST_SURPRISE = 0.2


@dataclass(frozen=True)
class Tuned:
    """The result of tuning.

    Both scores are of the decoder's own best translations, from 0 to 100.
    """

    weights: Float64s
    quality_before: float
    quality: float
    rounds: int
    improved: bool


@dataclass(frozen=True, order=True)
class _Trial:
    quality: float
    smoothed: float  # decides where BLEU is 0, as it is on a few short sentences
    weights: Float64s = field(compare=False)


def tune(
    decode: Callable[[Float64s], KBestLists],
    objective: Objective,
    weights: Float64s,
    options: TuneOptions,
    max_rounds: int,
) -> Tuned:
    """Return the weights that decoded best, which are the given ones if no others did better.

    A round optimises the weights and decodes with them. One more decoding comes first.
    """

    def attempt(weights: Float64s) -> tuple[_Trial, Pool]:
        lists = decode(weights)
        statistics = lists.best_statistics(objective)
        trial = _Trial(objective.score(statistics), float(objective.smoothed(statistics)), weights)
        return trial, Pool.of(lists, objective)

    first, pool = attempt(np.array(weights, np.float64))
    best, rounds, idle_rounds = first, 0, 0
    while len(pool) and rounds < max_rounds and idle_rounds < _PATIENCE:
        proposal = _optimise(pool, best.weights, first.weights, options, rounds)
        if np.array_equal(proposal, best.weights):
            break
        trial, found = attempt(_normalised(proposal))
        rounds += 1
        logging.getLogger("chiasm").debug("Tuning round %d: %.2f", rounds, trial.quality)
        promised, pool = pool.quality(proposal), pool.merged(found)
        gain, surprise = trial.smoothed - best.smoothed, promised - pool.quality(proposal)
        idle_rounds = idle_rounds + 1 if gain < _LEAST_GAIN and surprise < _LEAST_SURPRISE else 0
        best = max(best, trial)
    return Tuned(best.weights, first.quality, best.quality, rounds, improved=best is not first)


def _optimise(
    pool: Pool, weights: Float64s, prior: Float64s, options: TuneOptions, round_number: int
) -> Float64s:
    random = np.random.default_rng([options.seed % 2**64, round_number])
    if options.method == "mert":
        return mert(pool, weights, random, options.threads)
    proposal = mira(pool, weights, random, options.threads)
    return within_reach(pool, shrunk(pool, proposal, prior), weights)


def _normalised(weights: Float64s) -> Float64s:
    """Scale the weights to an absolute sum of 1."""
    return weights / (np.abs(weights).sum() or 1)
