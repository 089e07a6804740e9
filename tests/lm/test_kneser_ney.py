import math

import numpy as np
import pytest

from chiasm.lm.kneser_ney import estimate
from chiasm.runtime.errors import ChiasmError
from chiasm.runtime.workers import Workers
from chiasm.text.corpus import FIRST_WORD, SENTENCE_START, UNKNOWN_WORD, Sentences
from reference.backoff import entries, log10_prob
from reference.kneser_ney import KneserNey

VOCABULARY = 120
PREDICTED = [word for word in range(VOCABULARY) if word != SENTENCE_START]


def zipf_text(lines):
    random = np.random.default_rng(lines)
    rows = (random.zipf(1.5, random.integers(9)) + FIRST_WORD - 1 for _ in range(lines))
    return [row[row < VOCABULARY - 1].tolist() for row in rows]


TEXTS = {
    "generated": zipf_text(300),
    "small": zipf_text(12),
    "two lines": [[3, 4], [4, 5, 3]],
    "one line repeated": [[3, 4, 5]] * 50,
    "an empty line": [[]],
    "no lines": [],
}


@pytest.mark.parametrize("order", range(1, 7))
@pytest.mark.parametrize("name", TEXTS)
def test_distributions_match_the_reference_and_sum_to_one(name, order):
    ngrams = estimate(Sentences.from_lists(TEXTS[name]), VOCABULARY, order, Workers())
    reference = KneserNey(TEXTS[name], VOCABULARY, order)
    seen = list(reference.followers)
    for history in [(), (UNKNOWN_WORD, 3), *seen[:: len(seen) // 12 + 1]]:
        found = [log10_prob(ngrams, history, word) for word in PREDICTED]
        expected = [math.log10(reference.probability(history, word)) for word in PREDICTED]
        assert found == pytest.approx(expected, abs=1e-5)
        assert sum(10**value for value in found) == pytest.approx(1, abs=1e-5)


def test_ngrams_are_sorted_and_linked_to_their_suffixes():
    ngrams = estimate(Sentences.from_lists(TEXTS["generated"]), VOCABULARY, 4, Workers())
    spelled = list(entries(ngrams))
    assert spelled == sorted(spelled, key=lambda ngram: (len(ngram), ngram))
    assert [spelled[i] for i in ngrams.suffix[VOCABULARY:]] == [n[1:] for n in spelled[VOCABULARY:]]
    assert np.diff(ngrams.order_starts).tolist() == np.bincount([*map(len, spelled)])[1:].tolist()


def test_an_unused_id_is_as_likely_as_the_unknown_word():
    ngrams = estimate(Sentences.from_lists(TEXTS["generated"]), VOCABULARY, 3, Workers())
    assert ngrams.log_prob[VOCABULARY - 1] == ngrams.log_prob[UNKNOWN_WORD]


@pytest.mark.parametrize("order", [0, 7])
def test_an_order_out_of_range_is_refused(order):
    with pytest.raises(ChiasmError, match="from 1 to 6"):
        estimate(Sentences.from_lists([[3]]), 4, order, Workers())
