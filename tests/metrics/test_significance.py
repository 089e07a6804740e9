"""Trials draw test sets from pools of translations, so the true difference is known."""

import random
from itertools import product

import numpy as np
import pytest

from chiasm.experiments.scoring import Matches, compare, count_matches
from chiasm.metrics import significance
from chiasm.metrics.significance import interval, p_value

TRIALS, LINES, SENTENCES, VARIANTS = 600, 100, 200, 3


def pool(noise):
    """Several translations of each sentence, some of which are harder than others."""
    chance = random.Random(noise)
    words = [range(5 + line % 20) for line in range(SENTENCES)]
    runs = [
        [
            " ".join("x" if chance.random() < noise * (1 + line % 3) else str(w) for w in own)
            for line, own in enumerate(words)
        ]
        for _ in range(VARIANTS)
    ]
    return count_matches(runs, [[" ".join(map(str, own))] for own in words], "none").counts


def trials(*pools):
    chance = np.random.default_rng(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(significance, "SHUFFLES", 199)
        patch.setattr(significance, "RESAMPLES", 300)
        for seed in range(TRIALS):
            lines = chance.integers(SENTENCES, size=LINES)
            drawn = (own[chance.integers(VARIANTS, size=LINES), :, lines] for own in pools)
            yield compare(*(Matches(rows.T[None]) for rows in drawn), seed)


def test_p_values_are_uniform_for_systems_that_differ_only_by_chance():
    system = pool(0.12)
    p_values, intervals = zip(*trials(system, system), strict=True)
    distance = abs(np.sort(p_values) - np.arange(1, TRIALS + 1) / TRIALS).max()
    assert distance < 1.63 / TRIALS**0.5  # Kolmogorov and Smirnov's bound at 1%
    assert 0.025 < np.mean(np.array(p_values) <= 0.05) < 0.075
    assert 0.92 < np.mean([low <= 0 <= high for low, high in intervals]) < 0.975


def test_intervals_cover_a_true_difference_which_the_test_finds():
    pools = pool(0.1), pool(0.14)
    better, worse = (Matches(own.sum(axis=0, keepdims=True)).bleu()[0] for own in pools)
    p_values, intervals = zip(*trials(*pools), strict=True)
    assert 0.92 < np.mean([low <= better - worse <= high for low, high in intervals]) < 0.975
    assert np.mean(np.array(p_values) < 0.05) > 0.8


def ratio(totals):
    return totals[:, 0] / totals[:, 1]


def test_the_p_value_is_that_of_trying_every_swap_in_either_order():
    one, other = np.random.default_rng(1).integers(1, 9, (2, 10, 2)).astype(float)
    gaps = []
    for swaps in product([[False], [True]], repeat=10):
        totals = [np.where(swaps, *both).sum(axis=0) for both in ((other, one), (one, other))]
        gaps.append(abs(np.diff(ratio(np.array(totals)))))
    p = p_value(one, other, ratio, 0)
    assert p == pytest.approx(np.mean(np.array(gaps) >= gaps[0]), abs=0.015)
    assert p_value(other, one, ratio, 0) == p
    low, high = interval(one, other, ratio, 0)
    assert interval(other, one, ratio, 0) == pytest.approx((-high, -low))
    assert interval(one[:9], other[:9], ratio, 0) is None
