import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF

from chiasm.errors import ChiasmError
from chiasm.metrics.bleu import REFERENCE_LENGTH, Bleu
from chiasm.metrics.chrf import Chrf
from chiasm.metrics.objective import LENGTH
from chiasm.text.corpus import Sentences
from chiasm.tuning.loop import tune
from chiasm.tuning.mira import within_reach
from chiasm.tuning.options import TuneOptions
from chiasm.tuning.pool import KBestLists, Pool, size_in
from reference.slot_decoder import SlotDecoder

START = np.array([1, 0.1, 0.1, 0.1, 0.1, 0.1])

each_method = pytest.mark.parametrize("method", ["mert", "mira"])


@pytest.fixture
def without_prior(monkeypatch):
    """Let MIRA go all the way: on so few sentences it would stay near the first weights."""
    monkeypatch.setattr("chiasm.tuning.mira._PRIOR_SENTENCES", 0)


def tune_bleu(decode, references, weights, options, max_rounds=8):
    return tune(decode, Bleu(references), weights, options, max_rounds)


def sacrebleu_of(decoder, weights):
    lists = decoder(weights)
    hypotheses = [" ".join(map(str, lists.hypotheses[first])) for first in lists.starts[:-1]]
    references = [" ".join(map(str, only)) for (only,) in decoder.references]
    return BLEU(tokenize="none").corpus_score(hypotheses, [references]).score


def fixed_lists(*lists):
    """A decoder that ranks the given (words, features) of each sentence."""

    def decode(weights):
        ranked = [h for row in lists for h in sorted(row, key=lambda h: -np.dot(h[1], weights))]
        features = np.array([h[1] for h in ranked], float).reshape(-1, len(weights))
        starts = np.cumsum([0, *map(len, lists)])
        return KBestLists(Sentences.from_lists(h[0] for h in ranked), features, starts)

    return decode


@each_method
@pytest.mark.parametrize("start", [START, -START, 0 * START])
@pytest.mark.usefixtures("without_prior")
def test_planted_weights_are_recovered(method, start):
    decoder = SlotDecoder()
    tuned = tune_bleu(decoder, decoder.references, start, TuneOptions(method))
    assert tuned.improved
    assert tuned.quality_before < 60 < 90 < tuned.quality
    spread = decoder.features.std(axis=(0, 1, 2))
    assert np.corrcoef(tuned.weights * spread, decoder.planted * spread)[0, 1] > 0.98


@each_method
@pytest.mark.usefixtures("without_prior")
def test_noisy_lists_converge_early_at_the_right_length(method):
    decoder = SlotDecoder(sentences=200, noise=1.5)
    tuned = tune_bleu(decoder, decoder.references, START, TuneOptions(method), 20)
    assert tuned.rounds < 10
    assert tuned.quality > sacrebleu_of(decoder, decoder.planted) - 0.5
    statistics = decoder(tuned.weights).best_statistics(Bleu(decoder.references))
    assert statistics[LENGTH] / statistics[REFERENCE_LENGTH] == pytest.approx(1, abs=0.02)


@each_method
def test_reported_scores_are_those_of_decoding(method):
    decoder = SlotDecoder(noise=1)
    tuned = tune_bleu(decoder, decoder.references, START, TuneOptions(method), 2)
    assert tuned.quality_before == pytest.approx(sacrebleu_of(decoder, START))
    assert tuned.quality == pytest.approx(sacrebleu_of(decoder, tuned.weights))
    assert (tuned.rounds, np.abs(tuned.weights).sum()) == (2, pytest.approx(1))


@each_method
def test_threads_do_not_change_the_weights(method):
    decoder = SlotDecoder(noise=1)
    one, three = (
        tune_bleu(decoder, decoder.references, START, TuneOptions(method, threads=threads), 2)
        for threads in (1, 3)
    )
    assert one.weights.tobytes() == three.weights.tobytes()


@each_method
@pytest.mark.usefixtures("without_prior")
def test_sentences_too_short_for_bleu_still_tune(method):
    decode = fixed_lists([([3, 9], [1, 0, 5]), ([3, 4], [0, 1, 5])], [])
    tuned = tune_bleu(decode, [[[3, 4]], [[]]], np.array([1.0, 0, 1]), TuneOptions(method))
    assert tuned.improved
    assert decode(tuned.weights).hypotheses[0].tolist() == [3, 4]


@each_method
@pytest.mark.parametrize(
    ("lists", "references"),
    [
        pytest.param([], [], id="no sentences"),
        pytest.param([[], []], [[[]], [[3]]], id="no hypotheses"),
        pytest.param([[([], [0, 0])]], [[[]]], id="empty lines"),
        pytest.param([[([5], [1, 0]), ([6, 7], [0, 3])]], [[[3, 4]]], id="no shared word"),
        pytest.param([[([5], [1, 2]), ([3], [1, 2])]], [[[3]]], id="constant features"),
        pytest.param([[([3], [1, 0]), ([5], [0, 1])]], [[[3]]], id="already best"),
    ],
)
def test_the_old_weights_stay_if_nothing_improves(method, lists, references):
    decode = fixed_lists(*lists)

    def checked(weights):
        assert np.isfinite(weights).all()
        return decode(weights)

    tuned = tune_bleu(checked, references, np.array([2.0, 0.5]), TuneOptions(method))
    assert not tuned.improved
    assert (tuned.weights.tolist(), tuned.quality) == ([2, 0.5], tuned.quality_before)


def test_an_unknown_method_is_refused():
    with pytest.raises(ChiasmError, match="mert or mira"):
        TuneOptions("pro")


def test_mira_trusts_few_sentences_less_than_many():
    def closeness_to_start(sentences):
        decoder = SlotDecoder(sentences=sentences)
        weights = tune_bleu(decoder, decoder.references, START, TuneOptions("mira")).weights
        spread = decoder.features.std(axis=(0, 1, 2))
        moved, start = weights * spread, START * spread
        return moved @ start / np.linalg.norm(moved) / np.linalg.norm(start)

    assert closeness_to_start(20) > closeness_to_start(400)


def test_a_step_stays_near_the_weights_unless_they_are_very_bad():
    decoder = SlotDecoder(noise=1)
    pool = Pool.of(decoder(START), Bleu(decoder.references))
    units, far = pool.units(), -decoder.planted
    near = within_reach(pool, far, START)
    start = START * size_in(units, far) / size_in(units, START)
    assert size_in(units, near - start) == pytest.approx(0.35 * size_in(units, far))
    assert within_reach(pool, decoder.planted, far) is decoder.planted


@each_method
@pytest.mark.usefixtures("without_prior")
def test_tuning_for_chrf_recovers_planted_weights_and_reports_sacrebleus_score(method):
    decoder = SlotDecoder()
    options = TuneOptions(method, "chrf")
    tuned = tune(decoder, Chrf(decoder.references, hex), START, options, 8)
    lists = decoder(tuned.weights)
    texts = ["".join(map(hex, lists.hypotheses[first])) for first in lists.starts[:-1]]
    references = ["".join(map(hex, only)) for (only,) in decoder.references]
    assert tuned.quality == pytest.approx(CHRF().corpus_score(texts, [references]).score)
    assert tuned.quality_before < 70 < 90 < tuned.quality


@each_method
@pytest.mark.usefixtures("without_prior")
def test_chrf_prefers_near_misses_where_bleu_prefers_one_right_word(method):
    words = ["houses", "stand", "house", "stands", "it"]
    decode = fixed_lists([([4, 1], [1, 0]), ([2, 3], [0, 1])])
    for objective, wanted in (Chrf([[[0, 1]]], words.__getitem__), 2), (Bleu([[[0, 1]]]), 4):
        for start in ([1.0, 0.9], [0.9, 1.0]):
            tuned = tune(decode, objective, np.array(start), TuneOptions(method), 8)
            assert decode(tuned.weights).hypotheses[0][0] == wanted
