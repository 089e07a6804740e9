import math
from itertools import product

import numpy as np
import pytest

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.textbook.cepts import NO_WORD, Cepts, change_ratio, link, load, refresh
from chiasm.alignment.textbook.fertility_tables import null_log_prob
from chiasm.alignment.textbook.hill_climbing import Neighbourhood, climb
from chiasm.text.corpus import Sentences
from reference import fertility as naive

WORDS = 6


class Problem:
    def __init__(self, model, shape):
        self.rng = rng = np.random.default_rng([model, *shape])
        self.given, self.emitted = (rng.integers(WORDS, size=n, dtype=np.int32) for n in shape)
        self.tables = naive.random_tables(rng, WORDS, 3)
        self.emissions = rng.random((shape[1], shape[0] + 1)) ** 4
        self.shard = Bitext.of(*(Sentences.from_lists([s]) for s in (self.given, self.emitted)))
        self.pair = Cepts.create(self.tables, model, self.shard)
        self.setting = self.tables, model, self.given, self.emitted

    def probability(self, links):
        return naive.probability(*self.setting, links, self.emissions)

    def random_links(self):
        return tuple(self.rng.integers(len(self.given) + 1, size=len(self.emitted)).tolist())

    def check(self, links):
        """The probability, and the score of every move and swap."""
        load(self.pair, self.given, self.emitted)
        for j in self.rng.permutation(len(links)).tolist():
            link(self.pair, j, links[j])
        lexical = math.prod(self.emissions[j, i] for j, i in enumerate(links))
        expected = self.probability(links)
        assert lexical * math.exp(refresh(self.pair)) == pytest.approx(expected, rel=1e-6, abs=0)
        if expected == 0:
            return
        for (j, i, partner), changed in naive.neighbours(links, len(self.given)):
            change = self.pair, self.emissions.ravel(), j, i, partner or NO_WORD
            ratio = self.probability(changed) / expected
            # The bound that skips hopeless changes must let this one through.
            assert change_ratio(*change, 0.999 * ratio) == pytest.approx(ratio, rel=1e-6, abs=0)


@pytest.mark.parametrize("model", [3, 4])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (2, 4), (3, 4), (5, 3)])
def test_every_alignment_of_a_tiny_pair_and_every_change_to_it(model, shape):
    problem = Problem(model, shape)
    for links in product(range(shape[0] + 1), repeat=shape[1]):
        problem.check(links)


@pytest.mark.parametrize("model", [3, 4])
@pytest.mark.parametrize("shape", [(2, 28), (9, 26), (12, 7)])
def test_long_jumps_and_high_fertilities(model, shape):
    problem = Problem(model, shape)
    for _ in range(2):
        problem.check(problem.random_links())


@pytest.mark.parametrize("model", [3, 4])
@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (4, 4), (7, 6), (5, 9)])
@pytest.mark.parametrize("all_null", [False, True])
def test_the_climb_ends_at_a_summit_and_counts_its_neighbourhood(model, shape, all_null):
    problem = Problem(model, shape)
    start = (0,) * shape[1] if all_null else problem.random_links()
    choices, posteriors = np.array(start, np.int16), np.zeros(problem.emissions.size)
    pair, shard = problem.pair, problem.shard
    climb(
        Neighbourhood.create(shard, 0.0),
        pair,
        shard,
        problem.emissions.ravel(),
        choices,
        posteriors,
    )

    summit = tuple(choices.tolist())
    around = [links for _, links in naive.neighbours(summit, shape[0])]
    assert problem.probability(summit) >= max(map(problem.probability, [start, *around]))
    expected = naive.expected_counts(*problem.setting, [summit, *around], problem.emissions)
    for name, counts in {
        "links": posteriors,
        "fertilities": pair.fertility_counts,
        "heads": pair.head_counts,
        "tails": pair.tail_counts,
    }.items():
        assert counts == pytest.approx([expected[name, i] for i in range(len(counts))], abs=1e-6)


def test_the_number_of_words_that_null_adds_is_a_distribution():
    tables = naive.random_tables(np.random.default_rng(0), WORDS, 3)
    shares = [math.exp(null_log_prob(tables, 7 + added, added)) for added in range(10)]
    assert sum(shares) == pytest.approx(1)
