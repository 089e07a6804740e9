import random

import pytest

from chiasm.text import word_classes
from chiasm.text.corpus import Sentences
from chiasm.text.word_classes import induce_classes
from reference.word_classes import log_likelihood


@pytest.mark.parametrize("seed", range(8))
def test_no_word_would_be_better_off_in_another_class(seed):
    rng = random.Random(seed)
    text = [[rng.choice([0, *range(3, 12)]) for _ in range(rng.randrange(7))] for _ in range(30)]
    classes = induce_classes(Sentences.from_lists(text), 13, 3).tolist()
    assert classes[:3] == [0, 1, 2]
    assert set(classes[3:]) == {3, 4, 5}
    found = log_likelihood(text, classes)
    for word in range(3, 13):
        for other in (3, 4, 5):
            moved = [*classes[:word], other, *classes[word + 1 :]]
            assert log_likelihood(text, moved) <= found + 1e-5


def test_words_of_different_planted_classes_are_kept_apart():
    rng = random.Random(0)
    planted = [range(3, 6), range(6, 16), range(16, 24)]
    text = [[rng.choice(words) for words in planted] for _ in range(400)]
    classes = induce_classes(Sentences.from_lists(text), 24, 6)
    found = [{classes[word] for word in words} for words in planted]
    assert sum(map(len, found)) == len(set.union(*found))


def test_a_text_without_words_puts_all_in_the_last_class():
    assert induce_classes(Sentences.from_lists([[]]), 5, 4).tolist() == [0, 1, 2, 6, 6]


def test_classes_do_not_depend_on_how_the_text_is_cut(monkeypatch):
    rng = random.Random(0)
    text = Sentences.from_lists(rng.choices(range(3, 40), k=rng.randrange(30)) for _ in range(99))
    whole = induce_classes(text, 40, 5).tolist()
    monkeypatch.setattr(word_classes, "_TOKENS_AT_ONCE", 20)
    assert induce_classes(text, 40, 5).tolist() == whole
