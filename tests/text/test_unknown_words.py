from dataclasses import replace

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.text.language import Language
from chiasm.text.unknown_words import foreign_scripts, reread
from chiasm.translation.decoding.line_decoder import LineDecoder

KNOWN = {"snow", "mobile", "sled", "carry", "well", "known", "中国", "航天", "中", "国", "Snow"}


@pytest.mark.parametrize(
    ("word", "tokens"),
    [
        ("snowsled", ["snow", "sled"]),
        ("mobiles", ["mobile"]),
        ("well-known", ["well", "known"]),
        ("中国航天局", ["中国", "航天", "局"]),
        ("snow", ["snow"]),
        ("sleds", ["sleds"]),  # too short a stem to trust
        ("Snowsled", ["Snowsled"]),
        ("well-met", ["well-met"]),
        ("snow@sled.example", ["snow@sled.example"]),
    ],
)
def test_an_unknown_word_is_read_as_known_ones(word, tokens):
    sentence = reread(Language(None).prepare(f"carry {word} snow"), KNOWN)
    assert sentence.tokens == ["carry", *tokens, "snow"]
    typed = zip(sentence.spaces, sentence.surfaces, strict=True)
    assert "".join(" " * space + surface for space, surface in typed) == f"carry {word} snow"


@pytest.mark.parametrize(
    ("source", "target", "scripts"),
    [
        ("猫がいる", "a cat", ("CJK", "HIRAGANA")),
        ("кошка", "a cat", ("CYRILLIC",)),
        ("a cat", "кошка", ()),
        ("猫がいる", "有猫", ("HIRAGANA",)),
    ],
)
def test_scripts_that_the_target_lacks(source, target, scripts):
    assert foreign_scripts(source.split(), target.split()) == scripts


def test_tokenised_text_loses_a_word_in_the_sources_script_unless_asked(cli, write, tmp_path):
    pairs = [("большая кошка", "big cat"), ("большая собака", "big dog"), ("кошка", "cat")]
    folder, line = tmp_path / "model", "большая ящерица iPhone 12"
    result = chiasm.train(pairs, folder, tokenize="none").translate(line)
    assert result.text == "big iPhone 12"
    assert result.unknown_words == ["ящерица", "iPhone", "12"]
    assert result.alignment == [(0, 0), (2, 1), (3, 2)]
    assert "--keep-unknown" in cli("translate", folder, write("in", line)).err
    assert "left out" in cli("explain", folder, line, "--html", tmp_path / "page.html").out
    assert (
        cli("translate", folder, write("in", line), "--keep-unknown").out
        == "big ящерица iPhone 12\n"
    )


def test_no_word_vanishes_from_raw_text(tmp_path):
    pairs = [("我 喜欢 狗", "I like dogs"), ("我 喜欢 猫", "I like cats"), ("狗", "dogs")]
    result = chiasm.train(pairs, tmp_path / "model", tune=False).translate("我 不 喜欢 狗")
    assert "不" in result.text
    assert (result.unknown_words, result.left_out_count) == (["不"], 0)
    assert result.confidence < 0.7
    older = replace(open_model(tmp_path / "model"), foreign_scripts=("CJK",))
    assert "不" in LineDecoder.of(older).translate(["我 不 喜欢 狗"])[0].text
