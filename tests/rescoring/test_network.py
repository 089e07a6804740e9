import random

import numpy as np
import pytest

from chiasm.rescoring import learning
from chiasm.rescoring.contexts import AlignedPairs, all_events
from chiasm.rescoring.learning import NetworkOptions, train_network
from chiasm.rescoring.network import NetworkScorer
from chiasm.text.corpus import Links, Sentences
from reference import neural

SMALL = NetworkOptions(embedding_size=8, hidden_units=32, classes=4, max_epochs=12, rate=0.02)


def as_pairs(rows):
    sources, targets, links = zip(*rows, strict=True)
    return AlignedPairs(
        sources=Sentences.from_lists(sources),
        source_rows=np.arange(len(rows)),
        targets=Sentences.from_lists(targets),
        links=Links.from_lists(links),
    )


def agreeing_pair(rng):
    """A word's translation depends on whether the next source word is odd."""
    source = rng.choices(range(3, 9), k=rng.randint(2, 6))
    target = [word + 10 * (after % 2) for word, after in zip(source, [*source[1:], 0], strict=True)]
    return source, target, [(i, i) for i in range(len(source))]


@pytest.fixture(scope="module", params=[False, True], ids=["forward", "backward"])
def network(request):
    rng = random.Random(0)
    rows = [agreeing_pair(rng) for _ in range(2100)]
    return train_network(
        as_pairs(rows[100:]), as_pairs(rows[:100]), request.param, SMALL, 0, lambda _: None
    )


def test_scores_equal_the_definition(network):
    rng, rows = random.Random(1), []
    for _ in range(60):
        source, target = (rng.choices(range(3, 25), k=rng.randint(0, 7)) for _ in range(2))
        cells = [(i, j) for i in range(len(source)) for j in range(len(target))]
        rows.append((source, target, [cell for cell in cells if rng.random() < 0.2]))
    rows += rows[:20]  # these are answered from the scorer's memory
    expected = [neural.log_prob(network, *row) for row in rows]
    assert NetworkScorer.create(network).score(as_pairs(rows)) == pytest.approx(expected, abs=1e-2)


def test_it_learns_what_only_the_source_context_tells(network):
    rng = random.Random(2)
    right = [agreeing_pair(rng) for _ in range(100)]
    wrong = [(s, [(t[0] + 10) % 20, *t[1:]], links) for s, t, links in right]
    scorer = NetworkScorer.create(network)
    assert np.mean(scorer.score(as_pairs(right)) > scorer.score(as_pairs(wrong)) + 1) > 0.95
    assert abs(scorer.score(as_pairs(right)).mean()) < 0.3


def test_stretches_hold_every_event_once(network, monkeypatch):
    rng = random.Random(3)
    pairs = as_pairs([agreeing_pair(rng) for _ in range(101)])
    monkeypatch.setattr(learning, "_STRETCH", 100)
    stretches = learning._stretches(pairs)
    events = np.concatenate([all_events(network.reader, stretch) for stretch in stretches])
    assert len(stretches) > 3
    assert np.array_equal(events, all_events(network.reader, pairs))
