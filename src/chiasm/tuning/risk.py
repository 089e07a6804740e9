"""Minimum-risk tuning (Smith and Eisner 2006), for a cost that adds up over sentences.

Each k-best list is a distribution, by the softmax of its scores. The weights minimise the expected
cost plus their squared distance from the first weights. That is smooth, so a few hundred short
sentences can set dozens of weights, which MERT and MIRA would fit to noise.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chiasm.kernels.arrays import Float32s, Float64s, Int64s, starts_of
from chiasm.tuning.pool import KBestLists

#: What the scores are multiplied by in the softmax, when the weights' absolute sum is 1.
_SHARPNESS = 20
#: The cost, in that of an average sentence, of moving a weight by one standard deviation of score.
_STIFFNESS = 3.0
_STEPS, _STEP_SIZE = 120, 0.1
_LEAST_SPREAD = 0.3


@dataclass(frozen=True)
class _Lists:
    """Distinct hypotheses by sentence, with each list's mean features taken off."""

    features: Float32s
    costs: Float32s
    starts: Int64s

    @classmethod
    def of(cls, rows: Float64s) -> "_Lists":
        """Gather rows of a sentence, a cost and features."""
        sizes = np.unique(rows[:, 0], return_counts=True)[1]
        starts = starts_of(sizes)
        means = np.add.reduceat(rows[:, 2:], starts[:-1]) / sizes[:, None]
        features = rows[:, 2:] - np.repeat(means, sizes, axis=0)
        return cls(features.astype(np.float32), rows[:, 1].astype(np.float32), starts)

    def slope(self, weights: Float64s) -> Float64s:
        """Return the gradient of the expected cost."""
        firsts, sizes = self.starts[:-1], np.diff(self.starts)
        scores = np.einsum("hf,f->h", self.features, weights.astype(np.float32))
        shares = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        shares /= np.repeat(np.add.reduceat(shares, firsts), sizes)
        regrets = self.costs - np.repeat(np.add.reduceat(shares * self.costs, firsts), sizes)
        return np.einsum("hf,h->f", self.features, shares * regrets).astype(np.float64)


def _minimise(lists: _Lists, prior: Float64s, unit_cost: float) -> Float64s:
    """Descend by Adam (Kingma and Ba 2015), with each weight measured by its feature's spread."""
    spreads = np.maximum(lists.features.std(axis=0), _LEAST_SPREAD)
    shift, mean, square = np.zeros((3, len(prior)))
    for step in range(1, _STEPS + 1):
        slope = lists.slope(prior + shift / spreads) / spreads / unit_cost + 2 * _STIFFNESS * shift
        mean, square = 0.8 * mean + 0.2 * slope, 0.98 * square + 0.02 * slope**2
        direction = mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.98**step)) + 1e-3)
        shift -= _STEP_SIZE * (1 - step / _STEPS) * direction
    return prior + shift / spreads


def minimise_risk(
    decode: Callable[[Float64s], KBestLists],
    costs_of: Callable[[KBestLists], Float64s],
    weights: Float64s,
    rounds: int,
) -> Float64s:
    """Return the weights after so many rounds of decoding and descent, at the scale they had."""
    scale = np.abs(weights).sum() or 1.0
    prior, rows = _SHARPNESS * weights / scale, np.empty((0, 2 + len(weights)))
    for _ in range(rounds):
        found = decode(weights)
        sentences = np.repeat(np.arange(len(found.starts) - 1), np.diff(found.starts))
        costs = costs_of(found)
        rows = np.concatenate([rows, np.column_stack([sentences, costs, found.features])])
        rows = _distinct(rows)
        best = _minimise(_Lists.of(rows), prior, max(costs[found.starts[:-1]].mean(), 1.0))
        weights = best * scale / (np.abs(best).sum() or 1.0)
    return weights


def _distinct(rows: Float64s) -> Float64s:
    """Return the distinct rows, by sentence."""
    keys = np.einsum("hf,f->h", rows.round(3), np.sqrt(np.arange(2.0, 2 + rows.shape[1])) % 1 + 0.1)
    rows = rows[np.sort(np.unique(keys, return_index=True)[1])]
    return rows[np.argsort(rows[:, 0], kind="stable")]
