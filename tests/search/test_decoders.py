from collections import namedtuple
from dataclasses import replace

import numpy as np
import pytest

from chiasm.search.batch import Batch
from chiasm.search.beam import Beam
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.stack.decoder import StackDecoder
from chiasm.text.corpus import Sentences
from reference import chart_search, stack_search
from reference.chart_search import best_scores
from reference.forests import count_derivations
from reference.problems import random_phrase_problem, random_problem

System = namedtuple("System", "decoder problem derivations")

SEEDS = range(60)
NARROW_BEAMS = [
    Beam(pop_limit=2, rule_limit=1),
    Beam(x_size=2, s_size=1, threshold=0.5),
    Beam(pop_limit=5, guided=True),
]


SYSTEMS = {
    "chart": System(ChartDecoder, random_problem, chart_search.derivations),
    "stack": System(StackDecoder, random_phrase_problem, stack_search.derivations),
}


@pytest.fixture(params=SYSTEMS)
def system(request):
    return SYSTEMS[request.param]


def strings(found):
    return [tuple(words.tolist()) for words in found.words]


@pytest.mark.parametrize("seed", SEEDS)
def test_unpruned_search_equals_exhaustive_search(system, seed):
    problem, weights = system.problem(seed)
    everything = system.derivations(problem)
    expected = best_scores(everything, weights)
    decoder = system.decoder(problem.components(), weights, Beam(), capacity=64)

    assert decoder.search(problem.batch()).scores == pytest.approx(
        [max(expected.values())], abs=1e-3
    )

    found = decoder.search(problem.batch(), k=200)
    assert found.scores == pytest.approx(sorted(expected.values(), reverse=True)[:200], abs=1e-3)
    assert found.scores == pytest.approx([expected[words] for words in strings(found)], abs=1e-3)
    assert len(set(strings(found))) == len(found.scores)
    assert count_derivations(decoder.forest) == len(everything)


@pytest.mark.parametrize("beam", [Beam(), *NARROW_BEAMS])
@pytest.mark.parametrize("seed", SEEDS[:20])
def test_every_hypothesis_is_a_real_derivation_with_its_own_score(system, seed, beam):
    problem, weights = system.problem(seed)
    components = problem.components()
    names = components.feature_names
    found = system.decoder(components, weights, beam, capacity=64).search(problem.batch(), k=20)
    everything = system.derivations(problem)

    assert found.scores == pytest.approx(found.features @ [weights[n] for n in names], abs=1e-3)
    for words, features in zip(strings(found), found.features, strict=True):
        rescored = np.array([[f[name] for name in names] for w, f in everything if w == words])
        assert np.abs(rescored - features).max(axis=1).min() < 1e-3


def test_a_batch_gives_what_its_sentences_give_alone(system):
    problem, weights = system.problem(3)
    components = replace(problem.components(), span_features=())
    rng = np.random.default_rng(0)
    sources = [rng.integers(3, 7, length).tolist() for length in (30, 0, 1, 1500, 12)]

    def search(sentences):
        copies = Sentences.from_lists([word + 20] for words in sentences for word in words)
        batch = Batch(sources=Sentences.from_lists(sentences), copies=copies)
        return system.decoder(components, weights, Beam(pop_limit=10), capacity=64).search(
            batch, k=3
        )

    assert strings(search(sources)) == [s for words in sources for s in strings(search([words]))]


def test_full_buffers_of_options_are_emptied_and_used_again(system):
    problem, weights = system.problem(3)
    components = replace(problem.components(), span_features=())
    rng = np.random.default_rng(0)

    def new_decoder():
        return system.decoder(components, weights, Beam(pop_limit=10), capacity=1024)

    decoder, sizes = new_decoder(), []
    buffers = decoder._ranked
    for _ in range(900):
        words = rng.integers(3, 7, 6).tolist()
        copies = Sentences.from_lists([word + 20] for word in words)
        batch = Batch(sources=Sentences.from_lists([words]), copies=copies)
        assert strings(decoder.search(batch, k=3)) == strings(new_decoder().search(batch, k=3))
        sizes.append(buffers.size)

    assert decoder._ranked is buffers
    assert (np.diff(sizes) < 0).sum() >= 2
