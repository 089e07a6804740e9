import math
import random

from chiasm.model.corrections import LinkedPair
from chiasm.model.parts.match_index import MatchIndex, stem_of
from chiasm.text.vocabulary import encode
from chiasm.translation.fuzzy.repair import repairs


def test_the_index_ranks_as_a_scan_of_all_pairs_does():
    rng = random.Random(0)
    words = [f"w{n}" for n in range(30)]
    sentences = [rng.choices(words, k=rng.randint(1, 8)) for _ in range(200)]
    vocabulary, text = encode(sentences)
    index, stems = MatchIndex.build(text, vocabulary), [set(map(stem_of, s)) for s in sentences]

    def rarity(own):
        return sum(math.log(201 / (sum(stem in s for s in stems) + 0.5)) for stem in own)

    for _ in range(20):
        query = set(rng.choices([*words, "new"], k=rng.randint(1, 8)))
        dice = [rarity(query & own) / (rarity(query) + rarity(own)) for own in stems]
        found = [round(dice[row], 4) for row in index.candidates(sorted(query), 5)]
        assert found == [round(value, 4) for value in sorted(dice, reverse=True)[:5] if value]


def test_a_difference_becomes_a_gap_where_its_translation_was():
    pair = LinkedPair(("open", "the", "file"), ("die", "Datei", "öffnen"), ((0, 2), (1, 0), (2, 1)))
    rules = {(r.source, r.target) for r in repairs(["open", "the", "old", "map"], pair)}
    assert (("open", "the", 1), ("die", 1, "öffnen")) in rules
    assert (("open", 1), (1, "öffnen")) in rules


def test_repairs_fit_their_sentence_and_keep_only_words_that_it_accounts_for():
    rng = random.Random(1)
    for _ in range(300):
        source, words = (rng.choices("abcde", k=rng.randint(1, 7)) for _ in range(2))
        order = rng.sample(range(len(source)), len(source))
        target = tuple(source[i] * 2 for i in order)
        pair = LinkedPair(tuple(source), target, tuple(sorted((i, j) for j, i in enumerate(order))))
        for rule in repairs(words, pair):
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
