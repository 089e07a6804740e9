import numpy as np
import pytest

from chiasm.metrics.bleu import Bleu, smoothed_bleu
from chiasm.tuning.line_search import contenders, line_search
from chiasm.tuning.pool import Pool
from reference.slot_decoder import SlotDecoder

GRID = np.linspace(-1, 1, 20_001) + 1e-7 * np.pi


def problem(seed):
    """Odd seeds have whole numbers only, so that lines coincide and many meet in one point."""
    random = np.random.default_rng(seed)
    decoder = SlotDecoder(sentences=5, features=3, k=12, noise=2, seed=seed)
    weights, direction = random.normal(size=3), 3 * random.normal(size=3)
    if seed % 2:
        decoder.features = np.sign(decoder.features.round())
        weights, direction = weights.round(), direction.round()
    pool = Pool.of(decoder(random.normal(size=3)), Bleu(decoder.references))
    return pool, weights, direction


def winners_at(pool, weights, direction, steps):
    scores = weights @ pool.features + np.outer(steps, direction @ pool.features)
    lists = np.split(scores, pool.starts[1:-1], axis=1)
    return np.array([part.argmax(axis=1) for part in lists]) + pool.starts[:-1, None]


def bleu_at(pool, weights, direction, steps):
    return smoothed_bleu(
        pool.statistics[:, winners_at(pool, weights, direction, steps)].sum(axis=1)
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_step_is_the_best_of_a_dense_grid(seed):
    pool, weights, direction = problem(seed)
    step = line_search(pool, pool.scores(weights), direction)
    assert step.quality == pytest.approx(bleu_at(pool, weights, direction, GRID).max())
    assert step.quality == pytest.approx(bleu_at(pool, weights, direction, [step.size])[0])


@pytest.mark.parametrize("seed", range(10))
def test_every_winner_on_the_grid_is_a_contender(seed):
    pool, weights, direction = problem(seed)
    winners = winners_at(pool, weights, direction, GRID[:-1])
    assert np.isin(winners, contenders(pool, pool.scores(weights), direction)).all()
