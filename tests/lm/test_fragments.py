import math
import random

import numpy as np
import pytest

from chiasm.lm.automaton import build_automaton, list_ngrams, sentence_log_prob
from chiasm.lm.fragments import NO_WORDS, FragmentScorer, append_word, join, start_state
from chiasm.text.corpus import SENTENCE_END
from reference.backoff import sentence_log10
from reference.problems import random_ngrams


def score_in_random_brackets(scorer, rng, parts):
    if len(parts) == 1:
        return parts[0]
    middle = rng.randint(1, len(parts) - 1)
    left_score, left = score_in_random_brackets(scorer, rng, parts[:middle])
    right_score, right = score_in_random_brackets(scorer, rng, parts[middle:])
    correction, state = join(scorer, left, right)
    return left_score + right_score + correction, state


@pytest.mark.parametrize("order", range(1, 7))
@pytest.mark.parametrize("seed", range(5))
def test_every_bracketing_of_a_sentence_scores_the_same(order, seed):
    rng = random.Random(seed)
    ngrams = random_ngrams(rng, (3, 4, 5), order)
    automaton = build_automaton(ngrams)
    scorer = FragmentScorer.create(automaton, np.empty(0, np.int32))
    for _ in range(40):
        words = rng.choices((0, 3, 4, 5), (1, 5, 5, 5), k=rng.randint(0, 12))
        expected = pytest.approx(sentence_log10(ngrams, words) * math.log(10), abs=1e-3)
        parts = [append_word(scorer, NO_WORDS, word) for word in (*words, SENTENCE_END)]
        score, _ = score_in_random_brackets(scorer, rng, [(0.0, start_state(scorer)), *parts])
        assert score == expected
        assert sentence_log_prob(automaton, np.array(words, np.int32)) == expected


def test_the_ngrams_can_be_read_back():
    ngrams = random_ngrams(random.Random(0), (3, 4, 5), 4)
    listed = list_ngrams(build_automaton(ngrams))

    def spelled(own, id):
        return () if id < 0 else (*spelled(own, own.context[id]), own.word[id])

    ours, theirs = (
        {spelled(own, id): id for id in range(len(own.word))} for own in (ngrams, listed)
    )
    assert ours.keys() == theirs.keys()
    assert listed.order_starts.tolist() == ngrams.order_starts.tolist()
    for words, id in theirs.items():
        assert spelled(listed, listed.suffix[id]) == words[1:]
        expected = ngrams.log_prob[ours[words]], ngrams.backoff[ours[words]]
        assert (listed.log_prob[id], listed.backoff[id]) == pytest.approx(expected, abs=1e-6)
