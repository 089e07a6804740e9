import numpy as np
import pytest

from chiasm.metrics.bleu import REFERENCE_LENGTH, Bleu
from chiasm.metrics.objective import LENGTH
from chiasm.text.corpus import Sentences
from chiasm.tuning.pool import KBestLists, Pool

REFERENCES = [[[3, 4]], [[5, 6, 7]], [[8]]]


def pool(hypotheses, features, starts):
    words = Sentences.from_lists(hypotheses)
    lists = KBestLists(words, np.array(features), np.array(starts))
    return Pool.of(lists, Bleu(REFERENCES))


def test_merging_keeps_each_distinct_hypothesis_once():
    old = pool([[3], [3], [8]], [[1], [1], [2]], [0, 2, 2, 3])
    new = pool([[3], [3], [3, 4], [8]], [[1], [5], [1], [2]], [0, 3, 3, 4])
    merged = old.merged(new)
    assert merged.sentences.tolist() == [0, 0, 0, 2]
    assert merged.features.tolist() == [[1, 5, 1, 2]]
    assert merged.statistics[LENGTH].tolist() == [1, 1, 2, 1]


def test_a_sentence_without_hypotheses_counts_as_an_empty_line():
    found = pool([[3], [8]], [[1], [2]], [0, 1, 1, 2])
    assert found.total(found.winners(np.ones(1)))[[LENGTH, REFERENCE_LENGTH]].tolist() == [2, 6]


def test_hypotheses_with_infinite_features_are_left_out():
    assert len(pool([[3], [4], [8]], [[-np.inf], [1], [np.nan]], [0, 2, 2, 3])) == 1


def test_units_follow_the_spread_within_lists():
    features = [[0, 7, 0], [4, 7, 1], [100, 9, 0], [104, 9, 1]]
    found = pool([[3], [4], [8], [9]], features, [0, 2, 2, 4])
    assert found.units() == pytest.approx([0.5, 0, 2])
