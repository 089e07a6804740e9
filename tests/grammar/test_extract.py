import random
from collections import defaultdict
from dataclasses import replace
from math import exp, log

import numpy as np
import pytest

from chiasm.errors import ChiasmError
from chiasm.execution.scratch import Scratch
from chiasm.execution.workers import Workers
from chiasm.grammar.build import iter_rules, rule_at
from chiasm.grammar.extract import extract_grammar
from chiasm.grammar.options import (
    EXTRA_FEATURES,
    GrammarOptions,
    GrammarSize,
)
from chiasm.grammar.pruning import USEFULNESS
from chiasm.grammar.table import GAP, feature_of
from chiasm.model.systems import preset_of
from chiasm.text.corpus import Links, Sentences
from reference.elsewhere import elsewhere
from reference.extraction import conditional, extract, unaligned_words

BEST, CHIANG2005, BEST_PHRASES, PHARAOH = (
    preset_of(system, preset).settings.grammar
    for system in ("hiero", "phrase")
    for preset in ("best", "chiang2005")
)
UNPRUNED = replace(
    BEST, extra_features=EXTRA_FEATURES, min_support=(1, 1, 1), max_rules_per_source=None
)
OPTIONS = {
    "chiang2005": CHIANG2005,
    "best": UNPRUNED,
    "loose": replace(
        UNPRUNED,
        max_span=6,
        max_target_symbols=5,
        phrase_slack=1,
        fractional_counts=False,
    ),
    "one gap": replace(UNPRUNED, max_gaps=1, max_span=20, max_source_symbols=3),
    "phrases": replace(UNPRUNED, max_gaps=0, phrase_slack=99),
    "pharaoh": PHARAOH,
    "oriented": replace(UNPRUNED, orientations=True),
    "oriented phrases": replace(BEST_PHRASES, max_rules_per_source=None),
}


def random_pair(rng):
    """Mostly word for word, with some words moved, dropped, added or linked twice."""
    source = [rng.randint(3, 6) for _ in range(rng.randint(0, 12))]
    origins = [i for i in range(len(source)) if rng.random() < 0.85] + [None] * rng.randint(0, 2)
    origins.sort(key=lambda i: rng.uniform(0, len(source)) if i is None else rng.gauss(i, 0.8))
    target = [rng.randint(3, 6) if i is None or rng.random() < 0.2 else source[i] for i in origins]
    links = {(i, j) for j, i in enumerate(origins) if i is not None}
    links |= {(i, j - 1) for i, j in sorted(links) if j and rng.random() < 0.1}
    return source, target, sorted(links)


def random_corpus(seed, size=25):
    rng = random.Random(seed)
    return [random_pair(rng) for _ in range(size)]


def word_for_word(length):
    return list(range(3, 3 + length)), list(range(3, 3 + length)), [(i, i) for i in range(length)]


def grammar_of(corpus, options, workers=None, wanted=None):
    source, target = (Sentences.from_lists(pair[side] for pair in corpus) for side in (0, 1))
    links = Links.from_lists(pair[2] for pair in corpus)
    grammar = extract_grammar(source, target, links, options, workers or Workers(), wanted)
    assert len(grammar.feature_names) == grammar.table.feature_count
    return grammar


def table_of(corpus, options, workers=None):
    return grammar_of(corpus, options, workers).table


def rules_of(corpus, options):
    return list(iter_rules(table_of(corpus, options)))


def assert_matches_reference(corpus, options):
    rules, reference = rules_of(corpus, options), extract(corpus, options)
    assert sorted((rule.source, rule.target) for rule in rules) == sorted(reference)
    values = []
    for rule in rules:
        expected = reference[rule.source, rule.target]
        assert (rule.links, rule.example) in expected.choices
        features = expected.features | unaligned_words(rule.source, rule.target, rule.links)
        values.append([expected.count, *(features[name] for name in options.feature_names)])
    np.testing.assert_allclose([[r.count, *r.features] for r in rules], values, 1e-5, 1e-5)


@pytest.fixture
def many_shards(monkeypatch):
    monkeypatch.setattr("chiasm.grammar.extract.SHARD_SIZES", (150, 150))
    monkeypatch.setattr("chiasm.grammar.extract._WORDS_PER_BLOCK", 15)
    monkeypatch.setattr("chiasm.grammar.rule_sides._WORDS_PER_JOB", 20)


@pytest.mark.parametrize("name", OPTIONS)
def test_rules_match_the_naive_enumeration(name):
    assert_matches_reference(random_corpus(1), OPTIONS[name])


@pytest.mark.parametrize("name", OPTIONS)
def test_rules_from_many_shards_match_the_naive_enumeration(name, many_shards):
    assert_matches_reference(random_corpus(2), OPTIONS[name])


@pytest.mark.parametrize("name", ["oriented", "oriented phrases"])
@pytest.mark.parametrize("limit", [None, 2])
def test_orientations_match_the_naive_count(name, limit, many_shards):
    corpus, options = random_corpus(7), replace(OPTIONS[name], max_rules_per_source=limit)
    grammar, reference = grammar_of(corpus, options), extract(corpus, options)
    rules = (rule_at(grammar.table, index) for index in range(len(grammar.table.rules)))
    expected = [reference[rule.source, rule.target].orientations for rule in rules]
    np.testing.assert_allclose(np.exp(grammar.orientations).reshape(-1, 6), expected, 1e-4)


def test_orientations_on_a_worked_example():
    # a b c -> A C B
    grammar = grammar_of([([3, 4, 5], [3, 5, 4], [(0, 0), (1, 2), (2, 1)])], BEST_PHRASES)
    likeliest = grammar.orientations.reshape(-1, 2, 3).argmax(axis=2).tolist()
    found = {rule_at(grammar.table, index).source: row for index, row in enumerate(likeliest)}
    monotone, swap, discontinuous = range(3)
    assert found == {
        (3,): [monotone, discontinuous],
        (4,): [swap, discontinuous],
        (5,): [discontinuous, swap],
        (4, 5): [monotone, monotone],
        (3, 4, 5): [monotone, monotone],
    }


def test_pharaoh_takes_every_consistent_pair_of_up_to_seven_words_a_side():
    sides = {(r.source, r.target) for r in rules_of([([3] * 15, [4] * 15, [(7, 7)])], PHARAOH)}
    assert sides == {((3,) * m, (4,) * n) for m in range(1, 8) for n in range(1, 8)}


def test_chiang2005_on_a_worked_example():
    # a b c d -> D A B u, where c and u have no link. Gaps need two words, so only "a b" is one.
    a, b, c, d, u = range(3, 8)
    corpus = [([a, b, c, d], [d, a, b, u], [(0, 1), (1, 2), (3, 0)])]
    counts = {(rule.source, rule.target): rule.count for rule in rules_of(corpus, CHIANG2005)}
    assert counts == pytest.approx(
        {
            ((a,), (a,)): 1,
            ((b,), (b,)): 1,
            ((d,), (d,)): 1,
            ((a, b), (a, b)): 1,
            ((a, b, c, d), (d, a, b)): 1 / 2,
            ((GAP, c, d), (d, -1)): 1 / 2,
        }
    )


def test_more_shards_than_sentences_and_many_rules_per_phrase(monkeypatch):
    monkeypatch.setattr("chiasm.grammar.extract.SHARD_SIZES", (40, 40))
    assert_matches_reference([word_for_word(12)], replace(UNPRUNED, max_source_symbols=9))


def test_the_bytes_do_not_depend_on_threads_or_memory_or_workers(many_shards, tmp_path):
    def contents(table):
        sides = [*table.targets.unpacked().fields().values(), *table.links.fields().values()]
        rules = table.rules.take(np.arange(len(table.rules)))
        return [array.tobytes() for array in (table.nodes, rules, table.features, *sides)]

    corpus, options = random_corpus(3, size=40), replace(BEST, size=GrammarSize(500, 0))
    expected = contents(table_of(corpus, options))
    for workers in (Workers(2), Workers(2, Scratch(tmp_path, 20_000))):
        assert contents(table_of(corpus, options, workers)) == expected
    assert list(tmp_path.iterdir()) == []
    assert contents(table_of(corpus, options, elsewhere(tmp_path))) == expected


SMALL_CORPORA = [random_corpus(4, size=2), [word_for_word(6)] * 50, random_corpus(5)]


@pytest.mark.parametrize("corpus", SMALL_CORPORA)
def test_relative_frequencies_sum_to_one(corpus):
    by_source, by_target = defaultdict(float), defaultdict(float)
    for rule in rules_of(corpus, CHIANG2005):
        by_target[rule.target] += exp(rule.features[0])
        by_source[rule.source] += exp(rule.features[2])
    assert by_source
    np.testing.assert_allclose([*by_source.values(), *by_target.values()], 1, 1e-5)


@pytest.mark.parametrize("corpus", SMALL_CORPORA)
def test_smoothed_probabilities_sum_to_one_with_those_of_unseen_rules(corpus):
    reference, table = extract(corpus, UNPRUNED), table_of(corpus, UNPRUNED)
    counts = {rule: expected.count for rule, expected in reference.items()}
    supports = {rule: expected.support for rule, expected in reference.items()}
    probability = conditional(counts, supports, kneser_ney=True)
    targets = {target for _, target in reference}
    for source in sorted({source for source, _ in reference})[:20]:
        seen = {rule.target: exp(rule.features[2]) for rule in iter_rules(table, source)}
        unseen = sum(probability(source, target) for target in targets - seen.keys())
        assert sum(seen.values()) + unseen == pytest.approx(1, abs=1e-5)


def test_pruning_keeps_the_best_supported_rules_unchanged(many_shards):
    corpus, min_support = random_corpus(6, size=60), (1, 2, 3)
    candidates = defaultdict(list)
    for rule in rules_of(corpus, UNPRUNED):
        support = round(exp(rule.features[UNPRUNED.feature_names.index("log_support")]))
        if support >= min_support[rule.source.count(GAP)]:
            candidates[rule.source].append(rule)
    for rules in candidates.values():
        assert np.all(np.diff([sum(rule.features[:4]) for rule in rules]) < 1e-5)
    pruned = rules_of(corpus, replace(UNPRUNED, min_support=min_support, max_rules_per_source=2))
    assert pruned == [rule for rules in candidates.values() for rule in rules[:2]]


def test_the_report_accounts_for_every_rule(many_shards):
    corpus = random_corpus(6, size=60)
    options = replace(
        UNPRUNED, min_support=(1, 1, 2), max_rules_per_source=3, size=GrammarSize(600, 0)
    )
    grammar, everything = grammar_of(corpus, options), extract(corpus, options)
    rare, crowded, unlikely = grammar.report["by_cause"].values()
    assert grammar.report["found"] == len(everything)
    assert grammar.report["kept"] == len(grammar.table.rules)
    assert rare == sum(s.count(GAP) == 2 and e.support == 1 for (s, _), e in everything.items())
    assert unlikely == len(rules_of(corpus, replace(options, size=None))) - len(grammar.table.rules)
    assert rare + crowded + unlikely == len(everything) - len(grammar.table.rules)


def test_a_grammar_that_is_too_large_keeps_its_most_useful_rules(many_shards):
    rng = random.Random(0)
    corpus = [*random_corpus(8, size=60), ([7], [rng.randint(8, 99) for _ in range(9)], [(0, 0)])]
    whole, kept = (
        rules_of(corpus, UNPRUNED),
        rules_of(corpus, replace(UNPRUNED, size=GrammarSize(1000, 0))),
    )

    def usefulness(rule):
        values = dict(zip(UNPRUNED.feature_names, rule.features, strict=True))
        values["log_source_words"] = log(len(rule.source) - values["gaps"])
        values["target_words"] = len(rule.target) - values["gaps"]
        return sum(weight * values[name] for name, weight in USEFULNESS.items())

    assert 700 < len(kept) < 1400 < len(whole) / 2
    assert (7,) in {rule.source for rule in kept}
    least = min(usefulness(rule) for rule in kept if len(rule.source) > 1)
    assert {rule for rule in whole if usefulness(rule) > least + 1e-4} <= set(kept) <= set(whole)


def test_packed_features_are_close_and_counts_stay_exact(many_shards):
    corpus = random_corpus(9, size=60)
    packed = table_of(corpus, replace(UNPRUNED, packed_from=1))
    exact = table_of(corpus, UNPRUNED).feature_rows()
    assert packed.codes.nbytes == exact.size
    np.testing.assert_array_equal(packed.feature_rows()[:, 5:], exact[:, 5:])
    np.testing.assert_allclose(packed.feature_rows(), exact, atol=0.1)
    rows = [[feature_of(packed, rule, column) for column in range(10)] for rule in range(200)]
    np.testing.assert_array_equal(rows, packed.feature_rows(slice(200)))


def test_filtering_changes_no_rule(many_shards):
    corpus = random_corpus(10)
    table = grammar_of(corpus, UNPRUNED, wanted=lambda sources: sources.lengths() == 2).table
    expected = [rule for rule in rules_of(corpus, UNPRUNED) if len(rule.source) == 2]
    assert sorted(iter_rules(table)) == sorted(expected) != []


@pytest.mark.parametrize("options", [CHIANG2005, BEST, BEST_PHRASES])
@pytest.mark.parametrize(
    "corpus",
    [[], [([], [], [])], [([3], [], []), ([], [4], [])], [([3, 4], [5], [])]],
)
def test_a_corpus_without_links_has_no_rules(corpus, options):
    assert rules_of(corpus, options) == []


def test_a_very_long_target_side_has_finite_features():
    target = list(range(3, 403))
    rules = rules_of([([3, 4], target, [(0, 0), (1, 399)])], CHIANG2005)
    [long] = [rule for rule in rules if rule.source == (3, 4)]
    assert (long.target, long.links) == (tuple(target), ((0, 0), (1, 399)))
    assert long.features[3] == pytest.approx(398 * np.log(1 / 398))


@pytest.mark.parametrize("mistake", [{"max_gaps": 3}, {"extra_features": ("colour",)}])
def test_impossible_options_are_refused(mistake):
    with pytest.raises(ChiasmError, match="Choose"):
        GrammarOptions(**mistake)
