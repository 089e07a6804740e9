"""The sample lines are model-written, in the spelling of each language."""

import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chiasm
from chiasm.text.form.letter_marks import LetterMarks
from chiasm.text.modes import saved_language
from chiasm.text.raw_language import RawLanguage
from chiasm.text.tokenizer import join, plain, spaces_before, tokenize

AYMARA = ["jupax uñt'ayi", "nayax t'ant'a manq'ta", "jisk'a anu ch'amani"] * 3
DETACHED = ["jupax uñt ’ ayi", "nayax t 'ant 'a manq 'ta", "jisk ’ a anu ch ’ amani"] * 3
BRIBRI = ["ye' dör alà", "ie' tö stsa'wö sãú", "be' kapë'wã"] * 3
WIXARIKA = ["'uki p+ta 'axe", "ne hax+ nep+ka'ie", "+ka pe'anuyeika"] * 3


def learned(lines):
    language = RawLanguage.from_lines(lines, None, lines)[0]
    return saved_language(json.loads(json.dumps(language.settings())), language.arrays())


@pytest.mark.parametrize(
    ("corpus", "line", "tokens"),
    [
        (AYMARA, "uñt'ayi t’ant’a p'iqi", "uñt'ayi t'ant'a p'iqi"),
        (AYMARA, "jupax 'anu' siwa", "jupax “￭ anu ￭” siwa"),
        (DETACHED, "uñt'ayi, t ’ ant 'a", "uñt'ayi ￭, t'ant'a"),
        (DETACHED, "jupax 'anu' siwa", "jupax “￭ anu ￭” siwa"),
        (BRIBRI, "ye', (be') stsa'wö", "ye' ￭, (￭ be' ￭) stsa'wö"),
        (WIXARIKA, "p+ta hax+, +ka 'uki t++ka p+'ane", "p+ta hax+ ￭, +ka 'uki t++ka p+'ane"),
        (WIXARIKA, "2+2 + hax+", "2 ￭+￭ 2 + hax+"),
    ],
)
def test_marks_that_a_corpus_uses_as_letters_stay_in_their_words(corpus, line, tokens):
    assert learned(corpus).prepare(line).tokens == tokens.split()


@pytest.mark.parametrize(
    "line",
    [
        "the dog's ball isn't here, and they're gone",
        "l'image d'un chien qu'il n'a pas, aujourd'hui",
        "l ' image d ' un chien qu ' il n ' a pas",
        "the dog 's ball is n't here , and they 're gone",
        "dün Ankara'da ve İzmir'de idim",
        "press Ctrl+C or Shift+click",
        "he said 'yes' and 'no'",
    ],
)
def test_other_uses_of_the_marks_make_no_letters(line):
    assert LetterMarks.learn([line] * 20) == LetterMarks()


@given(st.text("ab1'’+,( ", max_size=12), st.sampled_from([AYMARA, BRIBRI, WIXARIKA]))
def test_joining_keeps_the_text_and_its_spaces(line, corpus):
    tokens = LetterMarks.learn(corpus).joined(tokenize(line))
    assert join(map(plain, tokens), spaces_before(tokens, None)) == " ".join(line.split())


def test_such_words_are_translated_whole_in_both_directions(tmp_path):
    pairs = [("bueno", "p+ta"), ("agua", "hax+"), ("casa", "k+ye"), ("sol", "t+ma")] * 2
    pairs += [(f"{a} {b}", f"{x} {y}") for (a, x), (b, y) in pairwise(pairs)]
    there = chiasm.train(pairs, tmp_path / "there").translate("Agua bueno.")
    assert (there.text, there.target_words[:2]) == ("Hax+ p+ta.", ["hax+", "p+ta"])
    back = chiasm.train([pair[::-1] for pair in pairs], tmp_path / "back")
    assert back.translate("p+ta k+ye").text == "bueno casa"
