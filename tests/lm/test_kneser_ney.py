import math

import numpy as np
import pytest

from chiasm.errors import ChiasmError
from chiasm.execution.scratch import Scratch
from chiasm.execution.shuffle import Shuffle
from chiasm.execution.workers import Workers
from chiasm.lm import counting
from chiasm.lm.counting import count_ngrams
from chiasm.lm.kneser_ney import estimate, smooth
from chiasm.lm.pruning import least_counts
from chiasm.text.corpus import FIRST_WORD, SENTENCE_START, UNKNOWN_WORD, Sentences
from reference.backoff import entries, log10_prob
from reference.elsewhere import elsewhere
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


def assert_same_distributions(ngrams, reference):
    seen = list(reference.followers)
    for history in [(), (UNKNOWN_WORD, 3), *seen[:: len(seen) // 12 + 1]]:
        found = [log10_prob(ngrams, history, word) for word in PREDICTED]
        expected = [math.log10(reference.probability(history, word)) for word in PREDICTED]
        assert found == pytest.approx(expected, abs=1e-5)
        assert sum(10**value for value in found) == pytest.approx(1, abs=1e-5)


def pruned(name, order, size, workers):
    orders = count_ngrams(Sentences.from_lists(TEXTS[name]), VOCABULARY, order, workers)
    least = least_counts(orders, size)
    return smooth(orders, least), least


@pytest.fixture
def small_jobs(monkeypatch):
    monkeypatch.setattr(counting, "_TOKENS_PER_JOB", 200)
    monkeypatch.setattr(counting, "_SAMPLES_PER_SHARD", 50)


@pytest.mark.parametrize("order", range(1, 7))
@pytest.mark.parametrize("name", TEXTS)
def test_distributions_match_the_reference_and_sum_to_one(name, order, small_jobs):
    ngrams = estimate(Sentences.from_lists(TEXTS[name]), VOCABULARY, order, Workers())
    assert_same_distributions(ngrams, KneserNey(TEXTS[name], VOCABULARY, order))


@pytest.mark.parametrize("size", [0, 150, 300, 600, 1000, 1500])
def test_a_pruned_model_matches_the_reference_and_sums_to_one(size, small_jobs):
    ngrams, least = pruned("generated", 5, size, Workers())
    reference = KneserNey(TEXTS["generated"], VOCABULARY, 5, least)
    assert_same_distributions(ngrams, reference)
    spelled = list(entries(ngrams))
    longer = spelled[VOCABULARY:]
    assert set(longer) == {ngram for ngram in reference.counts if ngram[1:]} - reference.pruned
    assert [spelled[i] for i in ngrams.suffix[VOCABULARY:]] == [ngram[1:] for ngram in longer]


@pytest.mark.parametrize("size", [150, 300, 600, 1000, 1500])
def test_pruning_takes_the_rarest_and_longest_and_stops_when_the_model_fits(size):
    ngrams, _ = pruned("generated", 5, size, Workers())
    counts = KneserNey(TEXTS["generated"], VOCABULARY, 5).counts
    ranks = {ngram: (count, -len(ngram)) for ngram, count in counts.items() if ngram[1:]}
    last = max(rank for ngram, rank in ranks.items() if ngram not in entries(ngrams))
    assert len(ngrams.word) == VOCABULARY + sum(rank > last for rank in ranks.values()) <= size
    assert VOCABULARY + sum(rank >= last for rank in ranks.values()) > size


@pytest.mark.parametrize("size", [600, 10_000])
@pytest.mark.parametrize("name", ["generated", "no lines"])
def test_a_model_has_the_same_bytes_wherever_it_is_made(name, size, tmp_path, small_jobs):
    def made(workers):
        return [column.tobytes() for column in vars(pruned(name, 4, size, workers)[0]).values()]

    expected = made(Workers())
    for threads, room in [(1, 0), (2, 0), (2, 20_000)]:
        scratch = Scratch(tmp_path, room)
        assert made(Workers(threads, scratch)) == expected
        assert not any(tmp_path.iterdir())
        assert scratch.claim(room)
    assert made(elsewhere(tmp_path)) == expected


def test_a_frequent_word_makes_no_shard_large(small_jobs, monkeypatch):
    sizes, read = [], Shuffle.read

    def measured(shuffle, shard):
        sizes.append(len(rows := read(shuffle, shard)))
        return rows

    monkeypatch.setattr(Shuffle, "read", measured)
    rows = np.random.default_rng(0).integers(4, 5000, (300, 12))
    rows[:, ::2] = 3
    count_ngrams(Sentences.from_lists(rows.tolist()), 5000, 3, Workers())
    assert max(sizes) < 400 < np.sum(rows == 3) / 4


def test_more_ngrams_than_ids_can_number_are_refused(monkeypatch):
    text = Sentences.from_lists(TEXTS["generated"])
    orders = count_ngrams(text, VOCABULARY, 3, Workers())
    monkeypatch.setattr("chiasm.lm.ngrams.MAX_NGRAMS", len(orders[-1]) - 1)
    with pytest.raises(ChiasmError, match=f"{len(orders[-1]):,} or more"):
        count_ngrams(text, VOCABULARY, 3, Workers())
    with pytest.raises(ChiasmError, match=f"{sum(map(len, orders)):,} or more"):
        smooth(orders, [0, 0, 0])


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
