"""Models that come with Moses, cdec and Joshua, against what those decoders make of them."""

import pytest

from chiasm.search.beam import Beam
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.text.reading import read_lines
from chiasm.toolkits.importing import import_model
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.source import prepare
from chiasm.translation.options import TranslateOptions
from reference.forests import count_derivations
from reference.peer_files import JoshuaScorer


@pytest.fixture
def peers(shared_data):
    return shared_data / "peer-models"


def test_scores_match_moses(peers):
    folder = peers / "multi30k-hiero"
    line_decoder = LineDecoder.of(
        import_model(folder / "moses.ini"), TranslateOptions(pop_limit=1000)
    )
    ours = line_decoder.translate(read_lines(folder / "input.txt"), threads=2)
    theirs = [float(line.split("\t")[0]) for line in read_lines(folder / "moses.best")]
    gains = [result.score - score for result, score in zip(ours, theirs, strict=True)]
    assert sum(gain >= -0.001 for gain in gains) >= 0.99 * len(gains)
    assert sum(abs(gain) <= 0.001 for gain in gains) >= 0.9 * len(gains)


def test_scores_match_phrase_based_moses(peers):
    folder = peers / "moses-phrase"
    ours = LineDecoder.of(import_model(folder / "moses.ini")).translate(
        read_lines(folder / "input.txt")
    )
    expected = [line for line in read_lines(folder / "expected.txt") if line.startswith("SCORE")]
    theirs = [float(line.partition("=")[2]) for line in expected]
    assert [result.score for result in ours] == pytest.approx(theirs, abs=0.01)


def test_forest_matches_cdec(peers):
    folder = peers / "cdec-australia"
    model = import_model(folder / "cdec.ini")
    sentence = prepare(model, read_lines(folder / "input.txt")[0].partition("|||")[0], 1)
    decoder = ChartDecoder(model.components, model.weights, Beam())
    batch = LineDecoder.of(model).batch([sentence]).numbered
    found = decoder.search(batch, 2)
    gold = dict(map(str.split, read_lines(folder / "gold.statistics")))
    assert f"{count_derivations(decoder.forest):.6g}" == gold["-lm_paths"]
    assert found.scores[0] == pytest.approx(-12.7893, abs=1e-4)  # from `cdec -c cdec.ini -k 1`


def best_gold_scores(gold, possible_words):
    """The file has no sentence ids. A sentence has up to 10 lines, falling in score."""
    lists = [[]]
    for line in gold:
        score, *words = line[1:-1].split(" ")
        last, fits = lists[-1], set(words) <= possible_words[len(lists) - 1]
        if last and (len(last) == 10 or float(score) > last[-1] or not fits):
            lists.append([])
        lists[-1].append(float(score))
    return [scores[0] for scores in lists]


def test_scores_reach_joshuas_and_are_real(peers):
    folder = peers / "joshua-bn-en"
    lines, scorer = read_lines(folder / "input.bn"), JoshuaScorer(folder)
    model = import_model(folder / "joshua.config")
    ours = LineDecoder.of(model).translate(lines)
    gold = best_gold_scores(read_lines(folder / "output.gold"), list(map(scorer.words_for, lines)))
    for line, result, score in zip(lines, ours, gold, strict=True):
        assert result.score >= score - 0.002
        assert result.score == pytest.approx(scorer.score(line, result.derivation), abs=1e-3)
