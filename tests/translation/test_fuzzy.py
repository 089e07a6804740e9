import random
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from chiasm.grammar.build import build_trie
from chiasm.grammar.small_trie import build_small_trie
from chiasm.model.corrections import LinkedPair
from chiasm.model.model import Examples, KeptExamples
from chiasm.model.parts.match_index import MATCH_INDEX, MatchIndex, TypedPair
from chiasm.text.corpus import Links, Sentences
from chiasm.text.vocabulary import encode
from chiasm.translation.fuzzy import repair
from chiasm.translation.fuzzy.edit_distance import edit_distances
from chiasm.translation.fuzzy.finder import MatchFinder
from chiasm.translation.fuzzy.match import LinkedMatch
from chiasm.translation.rule_sources.fuzzy_matches import FuzzyMatches
from reference import fuzzy_matches as naive

WORDS = ["a", "of", "the", "layer", "layers", "Gimp", "größe", "層", "𝒳", "2", "10", "(", ")", "x"]
TARGET_WORDS = ["ein", "der", "Ebene", "GIMP", "zwei", "2", "10", "(", ")", "x", "月"]


def random_pair(rng, longest=9):
    sides = rng.choice([(WORDS, TARGET_WORDS), (WORDS[:9], TARGET_WORDS[:5])])  # or no numbers
    source, target = (rng.choices(own, k=rng.randint(1, longest)) for own in sides)
    count = rng.randint(0, len(source) + 2)
    links = {(rng.randrange(len(source)), rng.randrange(len(target))) for _ in range(count)}
    return LinkedPair(tuple(source), tuple(target), tuple(sorted(links)))


def edited(rng, words):
    words = list(words)
    for _ in range(rng.randint(0, 4)):
        place = rng.randint(0, len(words))
        words[place : place + rng.randint(0, 2)] = rng.choices([*WORDS, "new"], k=rng.randint(0, 2))
    return words


def match_of(pair, similarity=0.8, kinship=1.0):
    return LinkedMatch(pair, similarity, 7, kinship, partial(TypedPair, *map(" ".join, pair[:2])))


def rules_for(cases, system="hiero"):
    """Return the rules for each sentence, which is given with its matches."""
    sentences = [SimpleNamespace(body=words, matches=matches.copy) for words, matches in cases]
    arrays = FuzzyMatches(SimpleNamespace(system=system)).rule_arrays(sentences)
    rules = [[] for _ in cases]
    for row, owner in enumerate(arrays.owners if arrays else ()):
        rules[owner].append(arrays.written(row))
    return rules


def test_the_index_ranks_as_a_scan_of_all_pairs_does():
    rng = random.Random(0)
    words = [f"w{n}" for n in range(30)]
    sentences = [rng.choices(words, k=rng.randint(1, 8)) for _ in range(200)]
    vocabulary, text = encode(sentences)
    queries = [rng.choices([*words, "new"], k=rng.randint(0, 8)) for _ in range(20)]
    owners, rows = MatchIndex.build(text, vocabulary).candidates(queries, 5)
    for number, query in enumerate(queries):
        dice = naive.dice_scores(query, sentences)
        found = [dice[row] for row in rows[owners == number]]
        assert found == pytest.approx([value for value in sorted(dice)[:-6:-1] if value])


def test_the_index_reads_only_the_newest_entries_of_common_stems():
    vocabulary, text = encode([["rare", "x"]] + [["a", "x"]] * 2998 + [["b"]] * 7000)
    owners, rows = MatchIndex.build(text, vocabulary).candidates([["b"], ["b", "a", "rare"]], 2)
    assert (owners.tolist(), rows.tolist()) == ([0, 0, 1, 1], [9998, 9997, 0, 2998])


def test_edit_distances_are_levenshteins_across_blocks():
    rng, sizes = random.Random(0), [0, 1, 5, 63, 64, 65, 128, 200]
    ours, theirs = (
        [rng.choices(range(rng.choice([2, 5, 300])), k=size) for size in sizes * n] for n in (1, 20)
    )
    owners = rng.choices(range(len(ours)), k=len(theirs))
    found = edit_distances(*map(Sentences.from_lists, (ours, theirs)), np.array(owners))
    assert found.tolist() == list(map(Levenshtein.distance, (ours[n] for n in owners), theirs))


@pytest.mark.parametrize("has_signs", [True, False])
def test_a_batch_finds_what_each_sentence_would_alone(has_signs):
    rng = random.Random(2)
    pairs = [random_pair(rng, 20) for _ in range(150)]
    sources, targets, links = zip(*pairs, strict=True)

    def as_typed(words):
        text = rng.choice([str, str.title])(" ".join(words)) + rng.choice(["", ":", "…", " _x"])
        return TypedPair(text, "Ziel", rng.choice(["", "view-action", "file-action", "undo"]))

    typed = list(map(as_typed, sources))
    (ours, source), (theirs, target) = encode(sources), encode(targets)
    index = MatchIndex.build(source, ours, typed)
    lines = np.arange(len(pairs), dtype=np.int32)
    examples = Examples(source=source, target=target, links=Links.from_lists(links), lines=lines)
    model = SimpleNamespace(
        source=SimpleNamespace(vocabulary=ours),
        target=SimpleNamespace(vocabulary=theirs),
        examples=KeptExamples.of(examples),
        parts={MATCH_INDEX.name: index if has_signs else replace(index, signs=index.signs[:0])},
    )
    sentences = [
        SimpleNamespace(body=body, line=(own := as_typed(body)).source, context=own.context)
        for body in [[], ["new"], *(edited(rng, source) for source in sources)]
    ]
    finder = MatchFinder(model, None)
    assert finder.find(sentences[:2]) == [[], []]
    for sentence, matches in zip(sentences, finder.deferred(sentences), strict=True):
        rows = index.candidates([sentence.body], 30)[1].tolist()
        found = [(match.line, match.similarity, match.kinship) for match in matches()]
        assert found == naive.closest(sentence, rows, sources, typed)
        for match in matches():
            assert (match.pair, match.unit.source) == (pairs[match.line], typed[match.line].source)


@pytest.mark.parametrize(("system", "room"), [("hiero", 8), ("hiero", 1), ("phrase", 8)])
def test_a_batch_is_offered_the_rules_of_the_naive_repair(system, room, monkeypatch):
    monkeypatch.setattr(repair, "_ROOM_PER_WORD", room)
    rng, cases = random.Random(room), []
    for _ in range(400):
        pair = random_pair(rng, rng.choice([4, 9, 20]))
        pairs = pair, pair._replace(links=pair.links[1:]), random_pair(rng)
        matches = [match_of(own, rng.uniform(0.3, 1), rng.random()) for own in pairs]
        cases.append((edited(rng, pair.source), matches))
    expected = [naive.offered_rules(*case, system == "hiero") for case in cases]
    assert sum(map(len, expected)) > 200
    assert rules_for(cases, system) == expected


def test_a_difference_becomes_a_gap_where_its_translation_was():
    pair = LinkedPair(("open", "the", "file"), ("die", "Datei", "öffnen"), ((0, 2), (1, 0), (2, 1)))
    [found] = rules_for([(["open", "the", "old", "map"], [match_of(pair)])])
    rules = {(rule.source, rule.target) for rule in found}
    assert (("open", "the", 1), ("die", 1, "öffnen")) in rules
    assert (("open", 1), (1, "öffnen")) in rules


def test_a_very_long_match_is_not_repaired():
    words = ("the", "layer", "of") * 200
    pair = LinkedPair(words, words, tuple((i, i) for i in range(len(words))))
    assert rules_for([(list(words), [match_of(pair)])]) == [[]]


def test_a_small_trie_is_that_of_a_grammar():
    rng = random.Random(3)
    sides = [rng.choices(range(-1, 3), k=rng.randint(1, 6)) for _ in range(300)]
    firsts = rng.choices(range(4), k=len(sides))
    whole = Sentences.from_lists([n, *side] for n, side in zip(firsts, sides, strict=True))
    found = build_small_trie(np.array(firsts), Sentences.from_lists(sides))
    expected = build_trie(whole, np.ones(len(sides)))
    assert [own.tolist() for own in found] == [own.tolist() for own in expected]


def test_repairs_fit_their_sentence_and_keep_only_words_that_it_accounts_for():
    rng = random.Random(1)
    for _ in range(300):
        source, words = (rng.choices("abcde", k=rng.randint(1, 7)) for _ in range(2))
        order = rng.sample(range(len(source)), len(source))
        target = tuple(source[i] * 2 for i in order)
        pair = LinkedPair(tuple(source), target, tuple(sorted((i, j) for j, i in enumerate(order))))
        for rule in naive.repairs(words, pair):
            spelt = [s for s in rule.source if isinstance(s, str)]
            rest = iter(words[rule.span.start : rule.span.stop])
            assert all(word in rest for word in spelt)
            gaps = [s for s in rule.source if isinstance(s, int)]
            assert (
                gaps == sorted(s for s in rule.target if isinstance(s, int)) == [1, 2][: len(gaps)]
            )
            assert sorted(s for s in rule.target if isinstance(s, str)) == sorted(
                s * 2 for s in spelt
            )
            assert all(rule.target[j] == rule.source[i] * 2 for i, j in rule.links)
