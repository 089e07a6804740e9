"""The stated limits, at the command line and in Python."""

import shutil

import pytest

import chiasm
from chiasm.metrics.evaluation import LONGEST_FOR_TER
from chiasm.text.reading import LONGEST_LINE
from chiasm.text.trees.brackets import MAX_DEPTH
from chiasm.translation.decoding.line_decoder import MAX_NBEST
from chiasm.translation.decoding.setup import MAX_POP_LIMIT
from chiasm.translation.decoding.source import LONGEST_SENTENCE

TOO_LONG = "a " * LONGEST_SENTENCE + "dog"


@pytest.fixture
def folder(demo_model, tmp_path):
    return shutil.copytree(demo_model, tmp_path / "model")


def test_every_command_that_reads_lines_limits_their_length(cli, write, folder, tmp_path):
    text, out = write("long.txt", "a\n" + "a" * (LONGEST_LINE + 1)), tmp_path / "out"
    for command in (
        ("translate", folder, text),
        ("tune", folder, text, text),
        ("info", folder, "--coverage", text),
        ("train", text, text, "-o", out),
        ("align", text, text),
        ("lm", text, "-o", out),
        ("evaluate", text, text),
    ):
        cli(*command).assert_refused("long.txt, line 2", "1,000,000")


def test_commands_limit_a_sentence(cli, write, folder):
    text = write("long.txt", TOO_LONG)
    for command in (
        ("translate", folder, text),
        ("tune", folder, text, text),
        ("explain", folder, TOO_LONG),
        ("learn", folder, "a dog", TOO_LONG),
        ("evaluate", text, text),
    ):
        cli(*command).assert_refused("5,001 words", "5,000")


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda t: t.translate(TOO_LONG), "5,000"),
        (lambda t: t.translate_batch(["a dog", TOO_LONG]), "Line 2 .* 5,000"),
        (lambda t: t.nbest(TOO_LONG, 2), "5,000"),
        (lambda t: t.learn(TOO_LONG, "ein Hund"), "5,000"),
        (lambda t: t.nbest("a dog", MAX_NBEST + 1), "10,000"),
        (lambda t: t.translate("a", trees="(X " * (MAX_DEPTH + 1)), "10,000"),
    ],
)
def test_a_translator_has_the_same_limits(folder, call, limit):
    with pytest.raises(chiasm.ChiasmError, match=limit):
        call(chiasm.Translator(folder))


def test_the_pop_limit_is_limited(cli, write, folder):
    beyond = MAX_POP_LIMIT + 1
    cli("translate", folder, write("in", "a"), "--pop-limit", beyond).assert_refused("100,000")
    with pytest.raises(chiasm.ChiasmError, match="100,000"):
        chiasm.Translator(folder, pop_limit=beyond)


@pytest.mark.parametrize("place", range(3), ids=["translation", "reference", "baseline"])
def test_only_ter_limits_what_is_scored(place):
    texts = [["a dog", "the cat sat down"] for _ in range(3)]
    texts[place][0] = "a " * (LONGEST_FOR_TER + 1)
    scores = chiasm.evaluate(texts[0], texts[1], baseline=texts[2])
    assert scores.bleu >= 0 and scores.chrf > 0
    for name in ("ter", "p_values"):
        with pytest.raises(chiasm.ChiasmError, match="Line 1 has 5,001 words"):
            getattr(scores, name)
