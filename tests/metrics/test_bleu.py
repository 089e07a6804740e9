import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from chiasm.metrics.bleu import Bleu, corpus_bleu, smoothed_bleu
from chiasm.text.corpus import Sentences

SENTENCE = st.lists(st.sampled_from([0, 7, -1, -(2**31)]), max_size=9)
SOME = st.lists(SENTENCE, min_size=1, max_size=3)


def spelled(sentence):
    return " ".join(map(str, sentence))


@given(st.lists(st.tuples(SOME, SOME), min_size=1, max_size=4))
def test_statistics_and_score_are_sacrebleus(corpus):
    hypotheses = [(i, words) for i, (listed, _) in enumerate(corpus) for words in listed]
    sentences, words = zip(*hypotheses, strict=True)
    references = Bleu([alternatives for _, alternatives in corpus])
    found = references.statistics(Sentences.from_lists(words), np.array(sentences))
    for column, (i, hypothesis) in zip(found.T, hypotheses, strict=True):
        streams = [[spelled(reference)] for reference in corpus[i][1]]
        peer = BLEU(tokenize="none").corpus_score([spelled(hypothesis)], streams)
        assert column.tolist() == [peer.sys_len, peer.ref_len, *peer.counts, *peer.totals]
        assert corpus_bleu(column) == pytest.approx(peer.score)


def test_smoothing_ranks_sentences_too_short_for_bleu():
    hypotheses = Sentences.from_lists([[], [8, 9], [3, 9], [4, 3], [3, 4]])
    statistics = Bleu([[[3, 4]]]).statistics(hypotheses, np.zeros(5, np.int64))
    assert not any(map(corpus_bleu, statistics.T))
    empty, unrelated, half, swapped, right = smoothed_bleu(statistics)
    assert 0 == empty == unrelated < half < swapped < right == 100
