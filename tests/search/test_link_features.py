"""Link features in the chart search, against their definition on every derivation."""

import random
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest

from chiasm.grammar.build import build_table
from chiasm.grammar.table import GAP
from chiasm.search.batch import Batch
from chiasm.search.beam import Beam
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.features import Components, SearchGrammar
from chiasm.search.link_features import (
    CHOICES,
    INVERSION,
    LINK_FEATURES,
    OTHER_CHOICE,
    UNLINKED,
    LinkValues,
)
from chiasm.text.corpus import Sentences
from reference.problems import SOURCE_WORDS, Rule, random_rule


def with_links(rng, rule):
    ours, theirs = ([i for i, s in enumerate(side) if s >= 0] for side in rule[:2])
    return rule._replace(links=tuple(link for link in product(ours, theirs) if rng.random() < 0.5))


def placements(symbols, source, start, end):
    """Yields the bounds of each symbol, for every way in which a source side covers a span."""
    if not symbols:
        yield from [[start]] * (start == end)
        return
    for stop in range(start + 1, end + 1):
        if symbols[0] == GAP or [symbols[0]] == source[start:stop]:
            yield from ([start, *rest] for rest in placements(symbols[1:], source, stop, end))


def own_features(rule, bounds, choices, values):
    features, gaps, previous = np.zeros(3), iter((-1, -2)), None
    for symbol, word in enumerate(bounds[:-1]):
        if rule.source[symbol] == GAP:
            places = [rule.target.index(next(gaps))]
        else:
            places = [j for i, j in rule.links if i == symbol]
            choice = rule.target[max(places)] if places else UNLINKED
            features[0] += values[word, [*choices[word], choice].index(choice)]
        if places and previous and min(previous) > max(places):
            features[1:] += values[word, INVERSION], 1
        previous = places or previous
    return features


def derivations(rules, source, choices, values):
    """Lists the words and the link features of each."""

    @cache
    def nested(start, end):
        found = []
        for rule in rules:
            for bounds in placements(rule.source, source, start, end):
                spans = zip(rule.source, pairwise(bounds), strict=True)
                for parts in product(*(nested(*span) for s, span in spans if s == GAP)):
                    words = sum((parts[-s - 1][0] if s < 0 else (s,) for s in rule.target), ())
                    own = own_features(rule, bounds, choices, values)
                    found.append((words, own + sum(features for _, features in parts)))
        return found

    def glued(end):
        return [
            (before[0] + last[0], before[1] + last[1])
            for middle in range(end)
            for before in (glued(middle) if middle else [((), 0)])
            for last in nested(middle, end)
        ]

    return glued(len(source))


@pytest.mark.parametrize("seed", range(30))
def test_the_search_finds_the_best_by_the_definition(seed):
    rng = random.Random(seed)
    rules = [random_rule(rng, 2) for _ in range(20)]
    rules += [Rule((word,), (word,), [0, 0]) for word in SOURCE_WORDS]
    rules = [with_links(rng, rule) for rule in rules]
    sources = [rng.choices(SOURCE_WORDS, k=length) for length in (2, 4)]
    choices = [[*rng.sample((0, 3, 4, 5, 6, 7), 4), *[-1] * (CHOICES - 4)] for _ in range(6)]
    values = np.random.default_rng(seed).normal(size=(6, OTHER_CHOICE + 2)).astype(np.float32)
    batch = Batch(
        sources=Sentences.from_lists(sources),
        copies=Sentences.from_lists([[20]] * 6),
        link_values=LinkValues(choices=np.array(choices, np.int32).ravel(), values=values.ravel()),
    )
    grammar = SearchGrammar(build_table(rules, 2), ("a", "b"), 4)
    components = Components((grammar,), has_link_features=True)
    weights = [rng.uniform(-1, 1) for _ in LINK_FEATURES]
    decoder = ChartDecoder(components, dict(zip(LINK_FEATURES, weights, strict=True)), Beam(), 64)
    found = decoder.search(batch, 30)

    best = {}
    for words, features in derivations(rules, sources[1], choices[2:], values[2:]):
        best[words] = max(best.get(words, -np.inf), features @ weights)
    rows = slice(found.starts[1], None)
    assert found.scores[rows] == pytest.approx(sorted(best.values())[::-1][:30], abs=1e-4)
    assert found.features[rows, -3:] @ weights == pytest.approx(found.scores[rows], abs=1e-4)
