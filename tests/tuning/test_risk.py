import numpy as np

from chiasm.text.corpus import Sentences
from chiasm.tuning.pool import KBestLists
from chiasm.tuning.risk import minimise_risk


def test_weights_move_to_the_feature_that_predicts_cost():
    features = np.random.default_rng(0).normal(size=(4000, 3))
    features[:, 2] = 1
    costs = 10 - 3 * features[:, 1]
    rows = Sentences.from_lists([[row] for row in range(4000)])
    lists = KBestLists(rows, features, np.arange(0, 4001, 20))

    def cost_at(weights):
        return costs[lists.ranked(weights).hypotheses.words[::20]].mean()

    first = np.array([0.2, 0.0, 0.8])
    tuned = minimise_risk(lists.ranked, lambda found: costs[found.hypotheses.words], first, 2)
    assert cost_at(tuned) < cost_at(first) - 3
    assert np.isclose(np.abs(tuned).sum(), 1)
