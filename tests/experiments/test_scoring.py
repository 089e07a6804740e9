import random

import pytest
from sacrebleu import BLEU

import chiasm
from chiasm.experiments.scoring import compare, count_matches


def texts(seed, noise):
    generator = random.Random(seed)
    lines = [range(line, 2 * line) for line in range(14)]
    return [" ".join("x" if generator.random() < noise else str(w) for w in ws) for ws in lines]


STREAMS = [texts(0, 0), texts(1, 0.3)]
REFERENCES = list(zip(*STREAMS, strict=True))


def test_scores_are_those_of_sacrebleu():
    runs = [texts(2, 0.1), texts(3, 0.05)]
    matches = count_matches(runs, REFERENCES, "13a")
    assert matches.bleu() == pytest.approx([BLEU().corpus_score(r, STREAMS).score for r in runs])
    first, second = (BLEU(max_ngram_order=8).corpus_score(r, STREAMS).precisions for r in runs)
    means = [(a + b) / 2 for a, b in zip(first, second, strict=True)]
    assert matches.precisions() == pytest.approx(means)


@pytest.mark.parametrize("noise", [0.2, 0.7])  # with much noise, some orders have no match
def test_the_comparison_is_that_of_evaluate_and_averages_runs(noise, monkeypatch):
    monkeypatch.setattr("chiasm.metrics.significance.SHUFFLES", 500)
    monkeypatch.setattr("chiasm.metrics.significance.RESAMPLES", 200)
    one, other = texts(2, noise), texts(3, noise + 0.05)
    scores = chiasm.evaluate(one, REFERENCES, baseline=other)
    expected = scores.p_values["bleu"], pytest.approx(scores.intervals["bleu"])

    def compared(*systems):
        return compare(*(count_matches(runs, REFERENCES, "13a") for runs in systems))

    assert compared([one], [other]) == expected
    assert compared([one, one], [other, other]) == expected
    assert compared([one, other], [other, one]) == (1, (0, 0))
