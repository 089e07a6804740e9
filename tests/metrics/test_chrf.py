import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import CHRF

from chiasm.metrics.chrf import Chrf, plain_chrf, set_chrf_gradient
from chiasm.text.corpus import Sentences

WORDS = ["a", "ab", "bab", "ña'", "", "a b", "𝔸"]
SENTENCE = st.lists(st.integers(0, len(WORDS) - 1), max_size=7)
SOME = st.lists(SENTENCE, min_size=1, max_size=3)


def spelled(sentence):
    return " ".join(WORDS[word] for word in sentence)


@given(st.lists(st.tuples(SOME, SOME), min_size=1, max_size=4))
def test_each_score_is_sacrebleus(corpus):
    hypotheses = [(i, words) for i, (listed, _) in enumerate(corpus) for words in listed]
    sentences, words = zip(*hypotheses, strict=True)
    chrf = Chrf([alternatives for _, alternatives in corpus], WORDS.__getitem__)
    found = chrf.statistics(Sentences.from_lists(words), np.array(sentences))
    for column, (i, hypothesis) in zip(found.T, hypotheses, strict=True):
        peer = CHRF().sentence_score(spelled(hypothesis), list(map(spelled, corpus[i][1])))
        assert plain_chrf(column) == pytest.approx(peer.score)


@given(st.lists(st.tuples(SENTENCE, SENTENCE), min_size=1, max_size=4))
def test_statistics_add_up_to_sacrebleus_corpus_score(corpus):
    ours, theirs = zip(*corpus, strict=True)
    chrf = Chrf([[reference] for reference in theirs], WORDS.__getitem__)
    total = chrf.statistics(Sentences.from_lists(ours), np.arange(len(ours))).sum(axis=1)
    peer = CHRF().corpus_score(list(map(spelled, ours)), [list(map(spelled, theirs))])
    assert plain_chrf(total) == pytest.approx(peer.score)


def test_padding_pays_in_chrf_but_not_in_tuning():
    words = ["ancient", "wall", "tall", "ants"]
    chrf = Chrf([[[0, 1]]], words.__getitem__)
    found = chrf.statistics(Sentences.from_lists([[2, 1], [3, 2, 1, 3]]), np.zeros(2, np.int64))
    assert np.argmax(plain_chrf(found)) == 1
    assert np.argmax(chrf.smoothed(found)) == 0
    assert chrf.score(found[:, 0]) == plain_chrf(found[:, 0])


@pytest.mark.parametrize("length", [0.8, 1.4])
def test_the_gradient_points_where_the_score_rises(length):
    random, chrf = np.random.default_rng(0), Chrf([], str)
    theirs = random.uniform(8e4, 1e5, 6)
    background = np.concatenate([length * theirs, theirs, random.uniform(1e3, 5e4, 6)])
    gradient = np.zeros(18)
    set_chrf_gradient(background, gradient)
    slopes = chrf.smoothed(background[:, None] + np.eye(18)) - chrf.score(background)
    assert gradient / gradient[-1] == pytest.approx(slopes / slopes[-1], rel=1e-3)
    assert gradient[-1] > 0
