import random
from collections import Counter

import pytest

from chiasm.lm.rest_costs import rest_costs
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START
from reference.backoff import entries, log10_prob
from reference.problems import random_ngrams


@pytest.mark.parametrize("seed", range(4))
def test_rest_costs_are_frequencies_in_the_text_that_the_model_generates(seed):
    ngrams = random_ngrams(random.Random(seed), (3, 4, 5), order=3)
    histories, counts = {(SENTENCE_START,): 1.0}, Counter()
    for _ in range(150):
        following = Counter()
        for history, mass in histories.items():
            for word in (0, SENTENCE_END, 3, 4, 5):
                share = mass * 10 ** log10_prob(ngrams, history, word)
                for length in range(len(history) + 1):
                    counts[(*history[length:], word)] += share
                    counts[history[length:], "context"] += share
                if word != SENTENCE_END:
                    following[history[-1], word] += share
        histories = following

    for ngram, cost in zip(entries(ngrams), rest_costs(ngrams), strict=True):
        if SENTENCE_START not in ngram:
            expected = counts[ngram] / counts[ngram[:-1], "context"]
            assert 10**cost == pytest.approx(expected, abs=0.01)
