"""Backing off from words to their letters. The sample text is model-written."""

from itertools import product
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chiasm
from chiasm.model.folder import open_model
from chiasm.model.parts.letter_rates import runs_of
from chiasm.model.parts.word_families import WORD_FAMILIES
from chiasm.text.corpus import Sentences
from chiasm.translation.rerankers.letter_runs import _add_distinct

NOUNS = {"niño": "wawa", "perro": "anu", "hombre": "chacha", "camión": "k'añasku"}
VERBS = {"camina": "sari", "duerme": "iki", "trabaja": "irnaqi", "trabajaba": "irnaqana"}
PAIRS = [(f"{a} {b}", f"{NOUNS[a]} {VERBS[b]}") for a, b in product(NOUNS, VERBS)]
FEATURES = {"guess_by_kin", "guess_unshared", "predicted_runs", "common_runs"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "backoff"
    chiasm.train(PAIRS, folder, metric="chrf")
    return folder


@given(st.text("abñ'", max_size=9))
def test_a_words_runs_are_its_pieces_of_two_to_six_letters(word):
    ends = range(len(word) + 1)
    pieces = {word[i:j] for i, j in product(ends, ends) if 2 <= j - i <= 6}
    assert runs_of(word).tolist() == sorted({crc32(piece.encode()) for piece in pieces})


@given(
    st.lists(st.lists(st.integers(0, 3), max_size=5), min_size=1, max_size=4),
    st.lists(st.lists(st.integers(0, 7), max_size=4), min_size=4, max_size=4),
)
def test_a_run_counts_once_in_each_hypothesis(hypotheses, runs):
    values, sums = 2.0 ** np.arange(8), np.zeros(len(hypotheses))
    lists = Sentences.from_lists(hypotheses), Sentences.from_lists(runs)
    _add_distinct(*lists, values, np.full(8, -1, np.int32), sums)
    distinct = [{run for word in words for run in runs[word]} for words in hypotheses]
    assert sums.tolist() == [sum(values[run] for run in own) for own in distinct]


@pytest.mark.parametrize(
    ("word", "kin"),
    [
        ("trabajan", [("trabaja", 1), ("trabajaba", 3)]),
        ("trabajaba", [("trabaja", 2)]),  # not itself
        ("camiones", [("camión", 2), ("camina", 6)]),  # whatever the accent
        ("hombrecillos", [("hombre", 6)]),
        ("homboide-largo", []),  # under half is shared
        ("per", []),
        ("gatos", []),
    ],
)
def test_kin_start_alike_and_the_closest_comes_first(folder, word, kin):
    model = open_model(folder)
    words = model.source.vocabulary
    found = WORD_FAMILIES.of(model).kin(word, words, np.ones(len(words), np.int32), 4)
    assert [(words.word(own.word), own.unshared) for own in found] == kin


def test_an_unknown_word_borrows_the_translation_of_its_kin(folder, tmp_path):
    result = chiasm.Translator(folder).translate("camioncitos duerme")
    assert result.text == "k'añasku iki"
    assert result.features["guess_by_kin"] == 1
    assert "k'añasku" not in chiasm.train(PAIRS, tmp_path / "m").translate(result.source_text).text


@pytest.mark.parametrize(
    ("word", "share"),
    [("perro", 4 / 4.5), ("perritos", 0.3 * 4 / (0.3 * 4 + 0.5))],  # perro occurs 4 times
)
def test_a_word_or_its_kin_predict_the_runs_of_their_translation(folder, word, share):
    (anu,) = (own for own in chiasm.Translator(folder).nbest(word, 5) if own.text == "anu")
    of_each_run = 1 - np.exp(-share * 4 / 4.5)  # P(anu | perro) is smoothed
    assert anu.features["predicted_runs"] == pytest.approx(len(["an", "nu", "anu"]) * of_each_run)
    assert anu.features["common_runs"] > 0


@pytest.mark.parametrize("line", ["", "y", "7", "¿?", "x" * 500])
def test_a_line_without_known_runs_is_translated(folder, line):
    assert chiasm.Translator(folder).translate(line).text == line


@pytest.mark.parametrize(
    ("options", "is_on"),
    [
        ({}, False),
        ({"metric": "bleu"}, False),
        ({"metric": "chrf"}, True),
        ({"metric": "chrf", "system": "phrase"}, True),
        ({"metric": "chrf", "tokenize": "none"}, False),
        ({"metric": "chrf", "preset": "chiang2005"}, False),
        ({"metric": "chrf", "settings": {"letter_backoff": False}}, False),
        ({"settings": {"letter_backoff": True}}, True),
    ],
)
def test_it_comes_with_chrf_unless_it_is_set(tmp_path, options, is_on):
    for data, own in ((PAIRS[:-1], options), (PAIRS[-1:], {"add": True})):
        translator = chiasm.train(data, tmp_path / "m", **own)
        assert FEATURES & set(translator.weights) == (FEATURES if is_on else set())


def test_the_commands_tune_for_chrf_and_list_the_setting(tmp_path, write, cli):
    files = [write(name, "".join(pair[i] + "\n" for pair in PAIRS)) for i, name in enumerate("st")]
    model = tmp_path / "m"
    for command in (("train", *files, "-o", model, "--dev"), ("tune", model, "--seed", 1)):
        outcome = cli(*command, *files, "--metric", "chrf")
        assert outcome.status == 0
        assert "chrF" in outcome.out + outcome.err
    assert "letter_backoff=on" in cli("info", model, "--settings").out
