import random

import numpy as np
import pytest

from chiasm.search.link_features import CHOICES, INVERSION, VALUES
from chiasm.search.source_context.source_context import learn_context
from chiasm.text.corpus import Links, Sentences

ADJECTIVE = 3


def pair(rng):
    """A word's translation depends on whether the next is odd. An adjective follows its noun."""
    source = rng.choices(range(4, 10), k=rng.randint(2, 6))
    source.insert(rng.randrange(len(source)), ADJECTIVE)
    order, place = list(range(len(source))), source.index(ADJECTIVE)
    order[place : place + 2] = place + 1, place
    words = [word + 10 * (after % 2) for word, after in zip(source, [*source[1:], 0], strict=True)]
    return source, [words[i] for i in order], list(enumerate(order))


@pytest.fixture(scope="module")
def model():
    rng = random.Random(0)
    sources, targets, links = zip(*(pair(rng) for _ in range(2000)), strict=True)
    texts = map(Sentences.from_lists, (sources, targets))
    return learn_context(*texts, Links.from_lists(links), 10, np.full(20, 3, np.int32), 0)


def test_it_learns_the_choice_and_the_order_that_the_context_decides(model):
    rng = random.Random(1)
    for source, target, links in (pair(rng) for _ in range(50)):
        found = model.values(np.array(source, np.int32))
        choices, values = found.choices.reshape(-1, CHOICES), found.values.reshape(-1, VALUES)
        assert [choices[i, values[i, :2].argmax()] for i, _ in links] == [
            target[j] for _, j in links
        ]
        assert (values[1:, INVERSION] > 0).tolist() == [word == ADJECTIVE for word in source[:-1]]


def test_the_values_turn_a_words_shares_into_probabilities(model):
    values = model.values(np.array([4, 0, 5], np.int32)).values.reshape(-1, VALUES)
    shares = model.log_shares[model.choices.starts[4] : model.choices.starts[5]]
    assert np.exp(shares + values[0, :2]).sum() == pytest.approx(1, abs=1e-5)
    assert not values[1, :INVERSION].any()  # an unknown word has no choices
