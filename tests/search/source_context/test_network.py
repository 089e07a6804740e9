import random

import numpy as np
import pytest

from chiasm.search.source_context.contexts import AlignedPairs
from chiasm.search.source_context.network import NetworkScorer
from chiasm.text.corpus import Links, Sentences
from reference import neural


def as_pairs(rows):
    sources, targets, links = zip(*rows, strict=True)
    return AlignedPairs(
        sources=Sentences.from_lists(sources),
        source_rows=np.arange(len(rows)),
        targets=Sentences.from_lists(targets),
        links=Links.from_lists(links),
    )


@pytest.mark.parametrize("backward", [False, True])
def test_scores_equal_the_definition(backward):
    network = neural.random_network(0, backward, 9, 20)
    rng, rows = random.Random(1), []
    for _ in range(60):
        source, target = (rng.choices(range(3, 25), k=rng.randint(0, 7)) for _ in range(2))
        cells = [(i, j) for i in range(len(source)) for j in range(len(target))]
        rows.append((source, target, [cell for cell in cells if rng.random() < 0.2]))
    rows += rows[:20]  # these are answered from the scorer's memory
    expected = [neural.log_prob(network, *row) for row in rows]
    assert NetworkScorer.create(network).score(as_pairs(rows)) == pytest.approx(expected, abs=1e-2)
