import math
import random
from functools import partial

import numpy as np
import pytest

from chiasm.execution.workers import Workers
from chiasm.lm.automaton import sentence_log_prob
from chiasm.text.corpus import FIRST_WORD, SENTENCE_END, SENTENCE_START, UNKNOWN_WORD, Sentences
from chiasm.training import language_models
from chiasm.training.language_models import SizeLimit, class_model, word_model
from reference.elsewhere import elsewhere
from reference.kneser_ney import KneserNey

SIZE = 30
_rng = random.Random(0)
LINES = [_rng.choices(range(FIRST_WORD, SIZE - 1), k=_rng.randrange(9)) for _ in range(200)]
TEXT = Sentences.from_lists(LINES)
STEPS = {
    "WORD_LIMIT": partial(word_model, TEXT, SIZE, 5),
    "CLASS_LIMIT": partial(class_model, TEXT, SIZE, 5, 6),
}


@pytest.mark.parametrize("limit", STEPS)
def test_only_a_model_beyond_its_limit_is_pruned(limit, monkeypatch, tmp_path):
    whole = STEPS[limit]("compact", Workers())
    assert whole.kept == whole.found
    monkeypatch.setattr(language_models, limit, SizeLimit(whole.found, 0.9, 10_000))
    assert STEPS[limit]("compact", Workers()).kept == whole.found
    monkeypatch.setattr(language_models, limit, SizeLimit(100, 0.9, 10_000))
    assert STEPS[limit](None, Workers()).kept == whole.found
    pruned = STEPS[limit]("compact", elsewhere(tmp_path))
    assert pruned.found == whole.found
    assert 100 < pruned.kept <= 0.9 * len(TEXT.words) < whole.found


def test_a_pruned_model_scores_sentences_as_the_reference_does(monkeypatch):
    reference = KneserNey(LINES, SIZE, 4, least_counts=[0, 0, 2, 2])
    size = SIZE + sum(len(ngram) > 1 for ngram in reference.counts) - len(reference.pruned)
    monkeypatch.setattr(language_models, "WORD_LIMIT", SizeLimit(0, 10, size))
    automaton = word_model(TEXT, SIZE, 4, "compact", Workers()).model.automaton
    for line in LINES[:20]:
        words = (SENTENCE_START, *line, SENTENCE_END)
        steps = [(words[max(0, i - 3) : i], words[i]) for i in range(1, len(words))]
        expected = sum(math.log(reference.probability(*step)) for step in steps)
        found = sentence_log_prob(automaton, np.array(line, np.int32))
        assert found == pytest.approx(expected, abs=1e-4)


def test_a_word_that_the_text_lacks_has_the_unknown_class():
    classes = class_model(TEXT, SIZE, 5, 6, None, Workers()).model.classes.tolist()
    assert classes[:FIRST_WORD] == [UNKNOWN_WORD, SENTENCE_START, SENTENCE_END]
    assert min(classes[FIRST_WORD:-1]) == FIRST_WORD
    assert classes[-1] == UNKNOWN_WORD
