"""A long sentence's search takes little room, and finds the same in any."""

from dataclasses import replace

import numpy as np
import pytest

from chiasm.search.batch import Batch
from chiasm.search.beam import Beam
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.constrained.lattice import FREE, Lattice
from chiasm.search.constrained.search import ConstrainedSearch
from chiasm.search.room import Room
from chiasm.text.corpus import Sentences
from reference.problems import random_problem


def long_problem(seed, beam):
    """Return a batch, a decoder that starts without room, and one that has plenty."""
    problem, weights = random_problem(seed)
    components = replace(problem.components(), span_features=())
    grammars = [replace(own, max_span=min(own.max_span, 6)) for own in components.grammars]
    components = replace(components, grammars=tuple(grammars))
    words = np.random.default_rng(seed).integers(3, 7, 250).tolist()
    copies = Sentences.from_lists([word + 20] for word in words)
    batch = Batch(sources=Sentences.from_lists([words]), copies=copies)
    return batch, *(ChartDecoder(components, weights, beam, size) for size in (64, 1 << 18))


def narrow_beam(seed):
    """Most of the nodes that it makes become no items."""
    return Beam(pop_limit=30, x_size=2, s_size=2, guided=seed % 2 == 0)


def assert_same(one, other):
    assert one.scores.tolist() == other.scores.tolist()
    assert one.words.words.tolist() == other.words.words.tolist()
    assert one.steps.tolist() == other.steps.tolist()


@pytest.mark.parametrize("k", [1, 20])
def test_sweeping_the_forest_changes_no_result(k):
    swept = 0
    for seed in range(24):
        batch, small, large = long_problem(seed, narrow_beam(seed))
        assert_same(small.search(batch, k), large.search(batch, k))
        swept += small.forest.edge_count < large.forest.edge_count
    assert swept >= 3


def test_sweeping_changes_no_result_under_a_prefix():
    swept = 0
    for seed in range(24):
        batch, *decoders = long_problem(seed, narrow_beam(seed))
        prefix = decoders[1].search(batch).words[0].tolist()[:8]
        arcs = [(n, word, n + 1 if n < 7 else FREE) for n, word in enumerate(prefix)]
        lattice = Lattice.of(arcs, 9)
        assert_same(*(ConstrainedSearch.over(own).search(batch, lattice, 5) for own in decoders))
        swept += decoders[0].forest.edge_count < decoders[1].forest.edge_count
    assert swept >= 3


def test_only_the_buffers_that_ran_short_grow():
    room = Room.first(100)
    assert room.grown(Room(edges=100, nodes=50)) == room._replace(edges=200)
    assert room.grown(Room()) == Room.first(200)._replace(rules=room.rules)
