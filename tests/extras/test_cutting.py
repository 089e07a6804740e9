import random
from functools import cache

import pytest

from chiasm.model.corrections import LinkedPair
from chiasm.translation.base_engine.cutting import cuts_of


@pytest.mark.parametrize("seed", range(100))
def test_no_link_leaves_a_rule_and_the_shortest_runs_rebuild_the_pair(seed):
    rng = random.Random(seed)
    n, m = rng.randint(1, 12), rng.randint(1, 12)
    near = [(i, min(max(i * m // n + rng.randint(-1, 1), 0), m - 1)) for i in range(n)]
    links = tuple(sorted(set(rng.sample(near, rng.randint(1, n)))))
    cuts = list(cuts_of(LinkedPair(("s",) * n, ("t",) * m, links)))
    for cut in cuts:
        assert all((i in cut.places(0)) == (j in cut.places(1)) for i, j in links)

    @cache
    def most_pieces(i, j):
        ends = [
            c.phrase for c in cuts if not c.gap and (c.phrase[0].start, c.phrase[1].start) == (i, j)
        ]
        rest = (1 + most_pieces(source.stop, target.stop) for source, target in ends)
        return 0 if (i, j) == (n, m) else max(rest, default=-99)

    linked = sorted({i for i, _ in links})
    monotone = [
        cut
        for cut in linked[1:]
        if max(j for i, j in links if i < cut) < min(j for i, j in links if i >= cut)
    ]
    assert most_pieces(0, 0) >= 1 + len(monotone)
