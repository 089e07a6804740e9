"""Forced and prefix decoding, against exhaustive search."""

import random
from dataclasses import replace

import numpy as np
import pytest

from chiasm.search.beam import Beam
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.constrained.lattice import ANYTHING, FREE, Lattice
from chiasm.search.constrained.search import ConstrainedSearch
from chiasm.search.stack.decoder import StackDecoder
from chiasm.text.corpus import Sentences
from reference import chart_search, stack_search
from reference.chart_search import best_scores
from reference.problems import TARGET_WORDS, random_phrase_problem, random_problem

SYSTEMS = {
    "chart": (ChartDecoder, random_problem, chart_search.derivations),
    "stack": (StackDecoder, random_phrase_problem, stack_search.derivations),
}
NARROWEST = Beam(pop_limit=1, rule_limit=1, x_size=1, s_size=1, threshold=0.9)


class Case:
    def __init__(self, system, seed):
        self._decoder, make_problem, derivations = SYSTEMS[system]
        self.problem, self.weights = make_problem(seed)
        self.components, self.batch = self.problem.components(), self.problem.batch()
        self.best = best_scores(derivations(self.problem), self.weights)
        rng = random.Random(seed)
        self.targets = rng.sample(sorted(self.best), min(len(self.best), 8))
        # Near misses, most of which have no derivation.
        self.targets += [tuple(rng.sample(words, len(words))) for words in self.targets]
        self.targets += [(*words[1:], rng.choice(TARGET_WORDS)) for words in self.targets[:4]]

    def searcher(self, beam):
        return ConstrainedSearch.over(self._decoder(self.components, self.weights, beam, 64))

    def rescored(self, found):
        return found.features @ [self.weights[name] for name in self.components.feature_names]


@pytest.fixture(scope="module", params=[(name, seed) for name in SYSTEMS for seed in range(40)])
def case(request):
    return Case(*request.param)


def exactly(words):
    return Lattice.of([(i, w, i + 1) for i, w in enumerate(words)], len(words) + 1, len(words))


def opening_with(words, last_choices):
    arcs = [(i, w, i + 1) for i, w in enumerate(words)]
    return Lattice.of(arcs + [(len(words), w, FREE) for w in last_choices], len(words) + 1)


def strings(found):
    return [tuple(words.tolist()) for words in found.words]


@pytest.mark.parametrize("beam", [Beam(), NARROWEST, Beam(pop_limit=5, guided=True)])
def test_forcing_finds_the_best_derivation_under_any_beam(case, beam):
    searcher = case.searcher(beam)
    for target in case.targets:
        found = searcher.search(case.batch, exactly(target), 1)
        assert (found is not None) == (target in case.best)
        if found:
            assert strings(found) == [target]
            assert found.scores == pytest.approx([case.best[target]], abs=1e-3)
            assert case.rescored(found) == pytest.approx(found.scores, abs=1e-3)


def test_a_prefix_gives_the_k_best_that_open_with_it(case):
    searcher = case.searcher(Beam())
    for number, target in enumerate(filter(None, case.targets)):
        size = number % len(target)
        choices = {target[size], TARGET_WORDS[number % 5]} if number % 2 else {target[size]}
        openings = {(*target[:size], word) for word in choices}
        expected = {w: score for w, score in case.best.items() if w[: size + 1] in openings}
        found = searcher.search(case.batch, opening_with(target[:size], choices), 30)
        assert (found is not None) == bool(expected)
        if found:
            assert found.scores == pytest.approx(sorted(expected.values())[::-1][:30], abs=1e-3)
            assert found.scores == pytest.approx([expected[w] for w in strings(found)], abs=1e-3)


def test_given_words_come_first_and_leave_the_whole_source_to_the_rules(case):
    given = (5, 21, 3)
    copies = Sentences.from_lists([*case.problem.copies, given])
    lattice = ANYTHING.replace(given=len(copies) - 1)
    found = case.searcher(Beam()).search(case.batch.replace(copies=copies), lattice, 10_000)
    assert set(strings(found)) == {given + words for words in case.best}
    # The search ranks them as their features do, but for the price of the given words' own step.
    if case.problem.source:
        assert np.ptp(case.rescored(found) - found.scores) <= abs(case.weights["glue"]) + 1e-3


def test_listing_phrases_finds_each_rule_without_gaps_that_fits(case):
    target, source, searcher = case.targets[0], case.problem.source, case.searcher(Beam())
    expected = {
        (start, end, first, first + len(words), tuple(words))
        for end in range(len(source) + 1)
        for start in range(end)
        for words, _, _ in stack_search.phrases(case.problem, start, end)
        for first in range(len(target))
        if words and target[first : first + len(words)] == tuple(words)
    }
    found, _ = searcher.phrases(case.batch, exactly(target))
    assert {(*phrase[:4], tuple(phrase.words)) for phrase in found} == expected
    # It was the decoder's first task, and must leave it fit for others.
    assert searcher.decoder.search(case.batch).scores == pytest.approx(
        [max(case.best.values())], abs=1e-3
    )


def test_a_free_search_is_the_same_after_a_constrained_one(case):
    searcher = case.searcher(replace(Beam(), pop_limit=7))
    before = searcher.decoder.search(case.batch, 5)
    searcher.search(case.batch, exactly(case.targets[0]), 1)
    assert strings(searcher.decoder.search(case.batch, 5)) == strings(before)
