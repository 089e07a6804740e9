"""Batch MIRA over k-best lists (Cherry and Foster 2012).

Each visit to a list finds the *hope*, with the highest score plus gain, and the *fear*, with the
highest score minus gain, and moves the weights until the hope leads by its advantage in gain, or
by a capped step. The result is the average of the weights over all visits.

It departs from the paper in three ways:

- Steps are measured in each feature's spread within lists, so the features' scales do not matter.
- A hypothesis's gain is linear in its statistics: the metric's gradient at a decaying sum of the
  model's own best hypotheses. The hopes' sum would hide it when the model's output is too short.
- A margin does not place the output at the corner of the brevity penalty, so an exact line search
  along the direction that changes only the length comes last.
"""

import numpy as np

from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.metrics.bleu import set_bleu_gradient
from chiasm.metrics.chrf import Chrf, set_chrf_gradient
from chiasm.metrics.objective import LENGTH
from chiasm.tuning.line_search import line_search
from chiasm.tuning.pool import Pool, size_in

#: The paper's C, for features whose spread is 1.
_MAX_STEP = 0.01
#: The length that the weights start at, beside gains in matched n-grams.
_WARM_SIZE = 6.0
#: Where gains are tiny beside scores (a few short sentences, or very bad weights), every hope is
#: also the fear. A second run therefore starts near 0, and counts if it is clearly better.
_COLD_SIZE = 0.06
_COLD_ADVANTAGE = 1.05
_VISITS = 30_000
_MIN_EPOCHS = 5
_MAX_EPOCHS = 200
#: The weights that tuning starts from count for as much as this many sentences.
_PRIOR_SENTENCES = 150
#: Hypotheses enough to tell how the features depend on length.
_LENGTH_SAMPLE = 20_000
#: The longest step of one round, beside the size of the weights.
_REACH = 0.35
#: A longer one is taken if it promises this many times the quality: the weights were very bad.
_FAR_ADVANTAGE = 1.25


class _MiraState(Struct):
    features: Float32s  # the pool's rows, end to end
    statistics: Int32s  # likewise
    starts: Int64s
    weights: Float64s
    rates: Float64s  # the square of each weight's unit
    lag: Float64s  # Σ visit × update; the average weights are `weights - lag / visits`
    visits: int = 0
    is_for_chrf: int
    background: Float64s
    gradient: Float64s  # of the gain, by statistic
    scores: Float32s  # of the list being visited
    gains: Float32s
    difference: Float64s  # hope's features minus fear's


def mira(pool: Pool, weights: Float64s, random: np.random.Generator, threads: int = 1) -> Float64s:
    units, lists = pool.units(), len(pool.starts) - 1
    epochs = min(max(_VISITS // lists, _MIN_EPOCHS), _MAX_EPOCHS)
    runs = [
        (size, [random.permutation(lists) for _ in range(epochs)])
        for size in (_WARM_SIZE, _COLD_SIZE)
    ]
    warm, cold = ordered_map(lambda run: _run(pool, weights, units, *run), runs, threads)
    return cold if pool.quality(cold) > _COLD_ADVANTAGE * pool.quality(warm) else warm


def shrunk(pool: Pool, weights: Float64s, prior: Float64s) -> Float64s:
    """Return weights part of the way from `prior` to `weights`: the fewer the sentences, the nearer
    to `prior`.
    """
    units, sentences = pool.units(), len(pool.starts) - 1
    trust = sentences / (sentences + _PRIOR_SENTENCES)
    scaled = prior * size_in(units, weights) / size_in(units, prior)
    mixed = np.where(units > 0, trust * weights + (1 - trust) * scaled, weights)
    return mixed + trust * (_fit_length(pool, mixed, units) - mixed)


def within_reach(pool: Pool, proposal: Float64s, weights: Float64s) -> Float64s:
    """Return the proposal, or the point towards it up to which the pool can be trusted.

    The pool holds only what the decoder finds near `weights`. Far from them it finds translations
    that the pool never showed to be bad, such as far longer ones.
    """
    units = pool.units()
    size = size_in(units, proposal)
    start = np.where(units > 0, weights * size / size_in(units, weights), proposal)
    distance = size_in(units, proposal - start) / size
    if distance <= _REACH:
        return proposal
    near = start + (proposal - start) * _REACH / distance
    return proposal if pool.quality(proposal) > _FAR_ADVANTAGE * pool.quality(near) else near


def _run(
    pool: Pool, weights: Float64s, units: Float64s, size: float, orders: list[Int64s]
) -> Float64s:
    """Learn from the weights scaled to this size, and scale the change back."""
    scale = size / size_in(units, weights)
    learner = _learner(pool, scale * weights, units)
    for order in orders:
        _epoch(learner, order)
    average = learner.weights - learner.lag / learner.visits
    return _fit_length(pool, weights + (average - scale * weights) / scale, units)


def _learner(pool: Pool, weights: Float64s, units: Float64s) -> _MiraState:
    longest = np.diff(pool.starts).max()
    return _MiraState(
        features=pool.features.reshape(-1),
        statistics=pool.statistics.reshape(-1),
        starts=pool.starts,
        weights=weights,
        rates=np.square(units),
        lag=np.zeros_like(weights),
        is_for_chrf=isinstance(pool.objective, Chrf),
        background=pool.total(pool.winners(weights)).astype(np.float64),
        gradient=np.zeros(len(pool.statistics)),
        scores=np.empty(longest, np.float32),
        gains=np.empty(longest, np.float32),
        difference=np.zeros_like(weights),
    )


@kernel
def _epoch(learner: _MiraState, lists: Int64s) -> None:
    hypotheses = learner.starts[len(learner.starts) - 1]
    scores, gains = learner.scores, learner.gains
    for i in range(len(lists)):
        start, stop = learner.starts[lists[i]], learner.starts[lists[i] + 1]
        if learner.is_for_chrf:
            set_chrf_gradient(learner.background, learner.gradient)
        else:
            set_bleu_gradient(learner.background, learner.gradient)
        _weigh(learner.statistics, learner.gradient, start, gains[: stop - start])
        _weigh(learner.features, learner.weights, start, scores[: stop - start])
        best, hope, fear = _best_hope_and_fear(scores[: stop - start], gains)
        loss = (gains[hope] - gains[fear]) - (scores[hope] - scores[fear])
        if loss > 0:
            _subtract(learner, start + hope, start + fear)
            _update(learner, loss)
        learner.visits += 1
        for row in range(len(learner.background)):
            learner.background[row] *= 1 - 1 / len(lists)
            learner.background[row] += learner.statistics[row * hypotheses + start + best]


@kernel
def _weigh(rows: Array, weights: Float64s, start: int, sums: Float32s) -> None:
    """Fill `sums` with the weighted sums of the columns from `start` on."""
    columns = len(rows) // len(weights)
    for i in range(len(sums)):
        sums[i] = 0
    for row in range(len(weights)):
        weight, first = np.float32(weights[row]), row * columns + start
        for i in range(len(sums)):
            sums[i] += weight * np.float32(rows[first + i])


@kernel
def _best_hope_and_fear(scores: Float32s, gains: Float32s) -> tuple[int, int, int]:
    best = hope = fear = 0
    best_value, hope_value, fear_value = scores[0], scores[0] + gains[0], scores[0] - gains[0]
    for i in range(1, len(scores)):
        if scores[i] > best_value:
            best, best_value = i, scores[i]
        if scores[i] + gains[i] > hope_value:
            hope, hope_value = i, scores[i] + gains[i]
        if scores[i] - gains[i] > fear_value:
            fear, fear_value = i, scores[i] - gains[i]
    return best, hope, fear


@kernel
def _subtract(learner: _MiraState, hope: int, fear: int) -> None:
    """Set `difference` to the hope's features minus the fear's."""
    hypotheses = learner.starts[len(learner.starts) - 1]
    for feature in range(len(learner.weights)):
        row = learner.features[feature * hypotheses :]
        learner.difference[feature] = row[hope] - row[fear]


@kernel
def _update(learner: _MiraState, loss: float) -> None:
    norm = 0.0
    for feature in range(len(learner.weights)):
        difference = learner.difference[feature]
        norm += learner.rates[feature] * difference * difference
    step = _MAX_STEP if loss >= _MAX_STEP * norm else loss / norm
    for feature in range(len(learner.weights)):
        change = step * learner.rates[feature] * learner.difference[feature]
        learner.weights[feature] += change
        learner.lag[feature] += learner.visits * change


def _fit_length(pool: Pool, weights: Float64s, units: Float64s) -> Float64s:
    direction = _length_direction(pool, units)
    direction *= size_in(units, weights) / size_in(units, direction)
    step = line_search(pool, pool.scores(weights), direction)
    return weights + step.size * direction


def _length_direction(pool: Pool, units: Float64s) -> Float64s:
    """Return the weights that best predict length: the word penalty alone, if there is one."""
    sample = pool.select(np.arange(0, len(pool), len(pool) // _LENGTH_SAMPLE + 1))
    features = np.array([sample.centred(row) for row in sample.features]) * units[:, None]
    covariance = np.einsum("fh,gh->fg", features, features) / len(sample)
    with_length = np.einsum("fh,h->f", features, sample.centred(sample.statistics[LENGTH]))
    # The ridge keeps constant and duplicate features from making the system singular.
    direction = np.linalg.solve(covariance + 1e-4 * np.eye(len(units)), with_length)
    return direction * units
