import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chiasm
from chiasm.model.folder import open_model
from chiasm.text.modes import learn_language

CHARACTERS, *_ = learn_language([], "char")

CONSONANTS = {"б": "b", "д": "d", "ж": "zh", "к": "k", "м": "m", "ч": "ch", "щ": "shch"}
VOWELS = {"и": "i", "ю": "yu", "я": "ya", "ы": "y", "э": "e"}


def name(generator):
    """Two made-up words, in Cyrillic and in Latin letters."""
    words = []
    for _ in range(2):
        tables = [CONSONANTS, VOWELS] * generator.randint(1, 3)
        letters = [generator.choice(list(table.items())) for table in tables]
        words.append(["".join(side).title() for side in zip(*letters, strict=True)])
    return tuple(" ".join(side) for side in zip(*words, strict=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    generator, folder = random.Random(0), tmp_path_factory.mktemp("characters") / "model"
    pairs = [name(generator) for _ in range(450)]
    long = [("ки " * 50, "ki " * 50), ("ки " * 101, "ki " * 101)]
    chiasm.train(pairs + long, folder, tokenize="char")
    return folder


def test_a_token_is_a_grapheme_cluster():
    tokens = CHARACTERS.prepare("e\u0301 की👩‍🔧\t▁").tokens
    assert tokens == ["é", "▁", "की", "👩‍🔧", "<U+0009>", "<U+2581>"]


@given(st.text(" \t\n\u00a0▁<U+09>e\u0301\u200d👩￭").filter(str.strip))
def test_detokenising_is_exact(line):
    prepared = CHARACTERS.prepare(line)
    assert CHARACTERS.restore(range(len(prepared.tokens)), prepared) == line
    assert CHARACTERS.restore(prepared.tokens, prepared) == unicodedata.normalize("NFC", line)
    assert all(token.split() == [token] for token in prepared.tokens)


def test_a_transliteration_is_learned(folder):
    generator = random.Random(1)
    sources, targets = zip(*(name(generator) for _ in range(50)), strict=True)
    found = chiasm.Translator(folder).translate_batch(sources)
    assert sum(result.text == target for result, target in zip(found, targets, strict=True)) >= 45


def test_unknown_characters_are_copied_and_a_blank_line_is_empty(folder):
    translator = chiasm.Translator(folder)
    assert translator.translate("Ки ф").text == "Ki ф"
    assert translator.translate("  ").text == ""


def test_the_report_counts_in_characters(folder):
    report = open_model(folder).report
    assert report["pairs_skipped"] == {"more than 300 characters": 1}
    assert report["dev"]["bleu_tokenize"] == "char"


def test_aligning_counts_characters():
    links = chiasm.align([("ab", "xy"), ("a", "x"), ("b", "y")] * 5, tokenize="char")
    assert links[0] == [(0, 0), (1, 1)]
