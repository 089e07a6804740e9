"""What rule sources and rerankers compute for a whole batch, against one sentence at a time."""

import random
from itertools import combinations, pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chiasm
from chiasm.kernels.arrays import starts_of
from chiasm.model.folder import open_model
from chiasm.model.parts.lexicon import LEXICON
from chiasm.search.source_context.source_context import learn_context
from chiasm.text.corpus import Links, Sentences
from chiasm.text.relatives import Relatives
from chiasm.text.vocabulary import Vocabulary
from chiasm.translation.decoding.batch import ExtendedVocabulary
from chiasm.translation.rerankers.coverage import CoverageReranker
from chiasm.translation.rerankers.reranker import Candidates
from chiasm.translation.rerankers.wording import WordingReranker
from chiasm.translation.rule_sources.far_reordering import FarReordering
from chiasm.translation.rule_sources.source_context import SourceContext
from chiasm.translation.rule_sources.word_guesses import WordGuesses
from reference import reranking, word_guesses

ROOTS = ["".join(letters) for letters in product("bkm", "aö", "lr", ["ta", "po"])]
SOURCES = [root + ending for root in ROOTS for ending in ("", "s", "ing")]
TARGETS = [root[::-1] + ending for root in ROOTS for ending in ("", "ä", "en")]
ODD = ["Kalta", "kltp", "mölpoxy", "mörtaxy", "x2", "￭,", "(￭", "￭-￭", "İß", "語𝒳", "\ud800"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    chance, folder = random.Random(1), tmp_path_factory.mktemp("models") / "forms"
    seen = [place for place in range(len(SOURCES)) if place % 7]
    rows = [chance.choices(seen, range(len(seen)), k=chance.randint(1, 5)) for _ in range(250)]
    sources = [" ".join(SOURCES[n] for n in row) for row in rows]
    targets = [" ".join(TARGETS[n - (n % 5 == row[0] % 5)] for n in row) for row in rows]
    pairs = list(zip(sources, targets, strict=True))
    chiasm.train(pairs, folder, tune=False, settings={"letter_backoff": True})
    return open_model(folder)


def edited(chance, words, pool):
    words = list(words)
    for _ in range(chance.randrange(4)):
        place = chance.randint(0, len(words))
        words[place : place + chance.randrange(2)] = chance.choices(pool, k=chance.randrange(2))
    return words


def generated(seed):
    """Return some sentences, and for each a list of like hypotheses with their scores."""
    chance, pool = random.Random(seed), [*TARGETS, *SOURCES[:9], *ODD]
    for length in chance.choices([0, 1, 3, 8, 20, 151], [1, 3, 3, 3, 3, 1], k=4):
        words = chance.choices(pool, k=min(length, 30))
        matches = [
            SimpleNamespace(
                pair=SimpleNamespace(target=edited(chance, words, pool)),
                similarity=chance.random(),
            )
            for _ in range(chance.randrange(4))
        ]
        body = chance.choices([*SOURCES, *ODD], k=length)
        hypotheses = [edited(chance, words, pool) for _ in range(chance.choice([1, 2, 3, 32, 70]))]
        scores = np.array([chance.random() for _ in hypotheses])
        yield SimpleNamespace(body=body, matches=matches.copy), hypotheses, scores


def candidates(model, rows):
    (sentences, lists, scores) = zip(*rows, strict=True)
    targets = ExtendedVocabulary(model.target.vocabulary)
    found = SimpleNamespace(
        words=Sentences.from_lists(targets.ids(words) for own in lists for words in own),
        starts=starts_of(list(map(len, lists))),
        scores=np.concatenate(scores),
    )
    return Candidates(SimpleNamespace(sentences=sentences, targets=targets), found, None, list)


@pytest.mark.parametrize("seed", range(25))
def test_the_columns_of_wording_are_those_of_whole_texts(model, seed):
    rows = list(generated(seed))
    expected = np.concatenate([reranking.wording(*row) for row in rows])
    np.testing.assert_allclose(WordingReranker().columns(candidates(model, rows)), expected)


@pytest.mark.parametrize("seed", range(12))
def test_the_columns_of_coverage_are_those_of_a_full_table(model, seed):
    rows, lexicon = list(generated(seed)), LEXICON.of(model)
    expected = [reranking.coverage(lexicon, s.body, words) for s, own, _ in rows for words in own]
    found = CoverageReranker(lexicon).columns(candidates(model, rows))
    np.testing.assert_allclose(found, expected)


WORDS = st.lists(st.text("aé語", max_size=5), max_size=30)
SUFFIXES = st.text("aé語", max_size=2)


@given(WORDS, WORDS, st.lists(st.tuples(SUFFIXES, SUFFIXES), max_size=9))
def test_relatives_are_the_spellings_that_the_vocabulary_has(known, others, alternations):
    words = known + others
    forms = [list(word_guesses.relatives(word, alternations)) for word in words]
    vocabulary = Vocabulary.from_words(known + [form for own in forms for form in own[::2]])
    expected = [[vocabulary.id(form) for form in own if form in vocabulary] for own in forms]
    assert Relatives(vocabulary, alternations).of(words) == expected


def test_a_relative_is_not_a_word_with_the_same_checksum():
    vocabulary = Vocabulary.from_words(["buckeroo"])
    assert Relatives(vocabulary, [("", "less")]).of(["plum"]) == [[]]


def test_guesses_are_those_of_each_word_alone(model):
    source, features = WordGuesses(model, LEXICON.of(model)), set()
    for seed in range(12):
        sentences = [sentence for sentence, _, _ in generated(seed)]
        for sentence, offer in zip(sentences, source.offers(sentences), strict=True):
            assert [(*rule.source, *rule.target, rule.features) for rule in offer.rules] == [
                (word, target, pytest.approx(own))
                for word in dict.fromkeys(sentence.body)
                for target, own in word_guesses.guesses(model, word)
            ]
            features |= {name for r in offer.rules for name, value in r.features.items() if value}
    assert features == set(source.rule_features)


def test_no_sentence_is_the_context_of_another(model):
    words, chance = model.source.vocabulary, np.random.default_rng(1)
    ours, theirs = (Sentences.from_lists(chance.integers(3, len(words), (300, 6))) for _ in "st")
    links = Links.from_lists(enumerate(chance.permutation(6).tolist()) for _ in range(300))
    context = learn_context(ours, theirs, links, len(words), np.zeros(len(words), np.int32), 1)
    bodies = [SOURCES[start:end] for start, end in pairwise([30, 31, 31, 34, 42, 44, 72])]
    offers = SourceContext(context, words, 1.0).offers([SimpleNamespace(body=b) for b in bodies])
    for body, offer in zip(bodies, offers, strict=True):
        alone = context.values(words.ids(body))
        assert offer.link_values.choices.tolist() == alone.choices.tolist()
        assert offer.link_values.values.tolist() == alone.values.tolist()
    assert offers[-1].link_values.values.any()


@given(st.lists(st.sampled_from(["a", "b", "￭,"]), max_size=14), st.integers(1, 12))
def test_spans_are_charged_for_their_length_and_for_a_mark_inside(body, width):
    spans = [(i, j) for i, j in combinations(range(len(body) + 1), 2) if j - i <= width]
    assert FarReordering(width).offer(SimpleNamespace(body=body)).span_values == {
        "long_spans": {(i, j): 1 for i, j in spans if j - i > 8},
        "spans_of_clauses": {(i, j): 1 for i, j in spans if "￭," in body[i + 1 : j - 1]},
    }
