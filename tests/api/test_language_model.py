import math

import pytest

from chiasm import ChiasmError, LanguageModel, Translator
from reference.peer_files import log10_probability, read_backoff_model

LINES = ["Der Hund sieht die Katze", "Mein Zork macht den Blip an.", "", "Hund\u00a0 der  Der"]


@pytest.fixture
def arpa(cli, write, demo_pairs, tmp_path):
    text = write("text", "".join(f"{target}\n" for _, target in demo_pairs))
    assert cli("lm", text, "-o", tmp_path / "lm.arpa", "--order", 3).status == 0
    return tmp_path / "lm.arpa"


def test_scores_are_those_of_the_textbook(arpa):
    model, reference = LanguageModel(arpa), read_backoff_model(arpa.read_text("utf-8").splitlines())
    scores = [log10_probability(reference, line.split()) for line in LINES[:3]]
    assert list(map(model.score, LINES[:3])) == pytest.approx(scores, abs=1e-4)
    assert model.perplexity(LINES[:3]) == pytest.approx(10 ** (-sum(scores) / 14), rel=1e-5)


def test_scores_are_those_of_kenlm(arpa):
    model, peer = LanguageModel(arpa), pytest.importorskip("kenlm").Model(str(arpa))
    assert model.order == peer.order == 3
    for line in LINES:
        assert model.score(line) == pytest.approx(peer.score(line), abs=1e-4)
        for ours, theirs in zip(model.word_scores(line), peer.full_scores(line), strict=True):
            assert ours[1:] == (pytest.approx(theirs[0], abs=1e-5), *theirs[1:])
    assert model.perplexity([LINES[1]]) == pytest.approx(peer.perplexity(LINES[1]), rel=1e-5)


def test_a_folder_scores_a_translation_as_its_search_does(demo_model):
    model = LanguageModel(demo_model)
    for result in Translator(demo_model).nbest("My sister turns the radio on.", 5):
        assert model.score(result.text) * math.log(10) == pytest.approx(result.features["lm"])
    assert [own.word for own in model.word_scores("Der Hund.")] == ["der", "Hund", "</s>"]


def test_the_command_prints_the_same_numbers(arpa, demo_model, cli, write):
    text = write("test", "\ufeff" + "".join(f"{line}\r\n" for line in LINES))
    for path in (arpa, demo_model):
        model = LanguageModel(path)
        scores = "".join(f"{model.score(line):.4f}\n" for line in LINES)
        assert cli("lm", text, "--score", path).out == scores
        assert cli("lm", text, "--perplexity", path).out == f"{model.perplexity(LINES):.4f}\n"
    split = cli("lm", write("raw", "Hund,\n"), "--score", arpa, "--tokenize", "auto")
    assert float(split.out) == pytest.approx(LanguageModel(arpa).score("Hund ,"), abs=1e-4)
    cli("lm", text).assert_refused("--output", "--score")
    cli("lm", text, "--score", arpa, "--perplexity", arpa).assert_refused("Give one of")
    cli("lm", text, "--score", arpa, "--order", 2).assert_refused("--order")
    cli("lm", text, "--score", demo_model, "--tokenize", "char").assert_refused("--tokenize")


def test_other_files_are_refused(write, tmp_path):
    for path, cause in (
        (write("lm.bin", b"mmap lm http://kheafield.com/code format version 5\n\0"), "binary"),
        (write("lm.txt", "a text\n"), "line 1: expected"),
        (tmp_path / "missing", "no such file"),
        (tmp_path, "model"),
    ):
        with pytest.raises(ChiasmError, match=cause):
            LanguageModel(path)


def test_fallback_discounts_are_announced(cli, write, tmp_path):
    outcome = cli("lm", write("two", "a b\nb c\n"), "-o", tmp_path / "lm.arpa")
    assert outcome.status == 0
    assert "discounts of 1-grams, 2-grams, 3-grams, 4-grams. They get the fallback" in outcome.err
    counts = [1] * 20 + [2] * 6 + [3] * 3 + [4] * 2
    text = " ".join(f"w{word}" for word, count in enumerate(counts) for _ in range(count))
    assert "Warning" not in cli("lm", write("zipf", text), "-o", tmp_path / "a", "--order", 1).err


def test_a_lone_no_break_space_is_a_word_and_is_counted(cli, write, tmp_path):
    text = write("text", "le prix\nprix \u00a0 total\n\u202f a\u00a0b\n")
    outcome = cli("lm", text, "-o", tmp_path / "lm.arpa")
    assert "2 words are nothing but a no-break" in outcome.err
    assert "U+00A0 on line 2" in outcome.err
    scores = LanguageModel(tmp_path / "lm.arpa").word_scores("prix \u00a0 total")
    assert [own.ngram_length for own in scores] == [2, 3, 4, 5]
