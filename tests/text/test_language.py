import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiasm.errors import ChiasmError
from chiasm.text.modes import learn_language, saved_language
from chiasm.text.reading import read_lines
from chiasm.text.segmentation import load_segmenter
from chiasm.text.vocabulary import decode

ENGLISH = [
    "The dog runs in the park.",
    "A dog sees the cat, and the cat runs!",
    "Then Anna and I visit the US in May.",
    "You may visit us.",
    "Here Mr. Brown sees a brown dog. The dog's ball is brown.",
    "Then Mr. Brown runs.",
    "Hello there.",
]
GERMAN = ["Der Hund rennt auf der Straße.", "Ein Hund sieht, wie groß der Park ist.", "Hallo du."]
TURKISH = ["Bu ılık bir ışık.", "Ben iyi bir İstanbul gördüm."]
GREEK = ["Αυτός ο δρόμος είναι καλός.", "Είναι ο καλός δρόμος."]
CHINESE = ["我们喜欢音乐。", "他们在北京工作，我们在上海。"]


def learned(lines, code=None):
    return learn_language(lines, "auto", code)[0]


def with_tokens(lines, mode, code):
    language, vocabulary, text = learn_language(lines, mode, code)
    return language, list(decode(vocabulary, text))


def round_trip(language, line):
    prepared = language.prepare(line)
    return language.restore(prepared.tokens, prepared)


@pytest.mark.parametrize(
    "line",
    [
        "“Wait!” he said. “It’s late.”",
        "„Komm“, rief sie.",
        "« Où ? » dit-il.",
        "yes | no ||| maybe",
        "press [X] or [X,1]",
        "was <s> ten </s> <unk> &amp;",
        "a￭ ￭b ￭ <joiner>",
        "",
    ],
)
@pytest.mark.parametrize("mode", ["auto", "none"])
def test_tokenising_then_detokenising_changes_nothing(line, mode):
    for lines in ([line], []):
        assert round_trip(learn_language(lines, mode, None)[0], line) == line


@given(st.text() | st.text("aB1 .,'(￭e\u0301"))
def test_copying_every_token_gives_the_line_back(line):
    language = learned(ENGLISH)
    prepared = language.prepare(line)
    assert language.restore(range(len(prepared.tokens)), prepared).split() == line.split()


@pytest.mark.parametrize("lines", [ENGLISH, GERMAN, TURKISH, GREEK, CHINESE])
def test_training_text_is_prepared_like_any_other_and_restored(lines):
    language, sentences = with_tokens(lines, "auto", None)
    assert sentences == [language.prepare(line).tokens for line in lines]
    assert [round_trip(language, line) for line in lines] == lines


@pytest.mark.parametrize(
    ("lines", "line", "tokens"),
    [
        (ENGLISH, "The dog runs. The cat runs.", "the dog runs ￭. the cat runs ￭."),
        (ENGLISH, "THE DOG SEES ANNA", "the dog sees Anna"),
        (ENGLISH, "The Dog Runs In The Park", "the dog runs in the park"),
        (ENGLISH, "The Dog Runs in the Park", "the dog runs in the park"),
        (ENGLISH, "anna and i visit us", "Anna and I visit us"),
        (ENGLISH, "Anna may visit the US in May", "Anna may visit the US in May"),
        (ENGLISH, "The DOG sees Mr. Brown", "the dog sees Mr ￭. Brown"),
        (GERMAN, "der hund rennt", "der Hund rennt"),
        (GERMAN, "DER PARK IST GROSS", "der Park ist groß"),
        (GERMAN, "AUF DER STRAẞE", "auf der Straße"),
        (GERMAN, "AUF DER STRAßE", "auf der Straße"),
        (TURKISH, "ILIK BİR IŞIK İSTANBUL", "ılık bir ışık İstanbul"),
        (TURKISH, "Işık iyi", "ışık iyi"),
        (TURKISH, "iyi istanbul", "iyi İstanbul"),
        (GREEK, "Ο ΔΡΟΜΟΣ ΕΙΝΑΙ ΚΑΛΟΣ", "ο δρόμος είναι καλός"),
    ],
)
def test_words_are_found_in_any_case(lines, line, tokens):
    assert learned(lines).prepare(line).tokens == tokens.split()


@pytest.mark.parametrize(
    ("line", "words", "expected"),
    [
        ("The dog runs.", "der Hund rennt ￭.", "Der Hund rennt."),
        ("The Dog Runs", "der Hund rennt", "Der Hund rennt"),
        ("the dog runs", "der Hund rennt", "der Hund rennt"),
        ("dog runs", "Hund rennt", "Hund rennt"),
        ("hello", "Hallo", "hallo"),
        ("THE DOG", "der Hund ist groß", "DER HUND IST GROSS"),
        ("I", "ich", "Ich"),
        ("2 dogs", "zwei Hunde", "Zwei Hunde"),
        ("A dog. A cat!", "„￭ ein Hund ￭. ￭“ der Park", "„Ein Hund.“ Der Park"),
        ("On 3 May", "am 3 ￭. schönen Tag", "Am 3. schönen Tag"),
    ],
)
def test_the_output_follows_the_case_of_the_input(line, words, expected):
    assert learned(GERMAN).restore(words.split(), learned(ENGLISH).prepare(line)) == expected


def test_an_acronym_is_not_a_sentence_in_upper_case():
    source = learned(["We like NASA."]).prepare("NASA")
    assert learned(GERMAN).restore(["die", "NASA"], source) == "Die NASA"


@pytest.mark.parametrize(("code", "upper"), [("tr", "İYİ"), ("tr-TR", "İYİ"), ("pt-BR", "IYI")])
def test_the_code_chooses_the_casing_rules(code, upper):
    assert learned([], code).restore(["iyi"], learned(ENGLISH).prepare("THE DOG")) == upper


@pytest.mark.parametrize("line", ["我们喜欢音乐。", "DNA和RNA"])
def test_a_caseless_source_gets_the_habit_of_the_target(line):
    source = learned(CHINESE).prepare(line)
    assert learned(ENGLISH).restore(["the", "dog"], source) == "The dog"
    assert learned([line.lower() for line in ENGLISH]).restore(["the", "dog"], source) == "the dog"


@pytest.mark.parametrize("line", ["the dog's ball .", "the dog’s ball.", "the dog ' s ball ."])
def test_marks_are_found_however_they_are_spaced_or_styled(line):
    english = learned(ENGLISH)
    assert english.prepare(line).tokens == english.prepare("the dog's ball.").tokens


def test_a_stray_spacing_in_training_makes_no_second_token():
    _, sentences = with_tokens(["Un chien !"] * 30 + ["Un chien!"], "auto", None)
    assert sentences[-1] == sentences[0]


@pytest.mark.parametrize(
    "unknown", ["zorB", "ZE\u0301", "1,000.5", "https://x.example/aB", "👩🏽‍🚀"]
)
def test_copied_tokens_keep_their_typed_form(unknown):
    source = learned(ENGLISH).prepare(f"{unknown} THE DOG")
    assert learned(GERMAN).restore([0, "der", 0, "￭."], source) == f"{unknown} DER {unknown}."


def test_copied_marks_keep_their_side():
    source = learned(ENGLISH).prepare("The [dog] ©")
    assert learned(GERMAN).restore(["der", 1, "Hund", 3, 4], source) == "Der [Hund] ©"
    source = learned(CHINESE).prepare("《音乐》")
    assert learned(ENGLISH).restore(["the", 0, "dog", 2, "runs"], source) == "The 《dog》 runs"


def test_chinese_has_one_entry_per_word_and_comes_out_without_spaces():
    chinese, sentences = with_tokens(CHINESE, "auto", None)
    assert (
        sentences[0]
        == ["我们", "喜欢", "音乐", "。"]
        == chinese.prepare("我们 喜欢 音乐 。").tokens
    )
    source = learned(ENGLISH).prepare("We like New York")
    assert chinese.restore(["我们", "喜欢", 2, 3, "。"], source) == "我们喜欢New York。"


@pytest.mark.parametrize("code", [None, "ja"])
def test_japanese_is_segmented_and_joined(code):
    pytest.importorskip("fugashi")
    line = "私はコーヒーが好きです。"
    japanese, sentences = with_tokens([line], "auto", code)
    assert sentences == [["私", "は", "コーヒー", "が", "好き", "です", "。"]]
    assert round_trip(japanese, line) == line


def test_a_missing_segmenter_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    load_segmenter.cache_clear()
    with pytest.raises(ChiasmError, match=r'pip install "\.\[ja\]"'):
        learned(["私は猫です。"])


def test_mode_none_changes_nothing():
    language, sentences = with_tokens(["The  Cafe\u0301 ￭.", "the the"], "none", "zh")
    assert sentences[0] == ["The", "Cafe\u0301", "￭."]
    assert language.restore(["a", "￭.", 1], language.prepare("THE DOG!")) == "a ￭. DOG!"
    assert (language.plain("￭."), learned(ENGLISH).plain("￭.")) == ("￭.", ".")


@pytest.mark.parametrize("mode", ["auto", "none"])
@pytest.mark.parametrize("lines", [ENGLISH, TURKISH, CHINESE, []])
def test_a_saved_language_behaves_the_same(tmp_path, lines, mode):
    language, *_ = learn_language(lines, mode, None)
    arrays = {}
    for name, array in language.arrays().items():
        np.save(tmp_path / name, array)
        arrays[name] = np.load(tmp_path / f"{name}.npy", mmap_mode="r")
    saved = saved_language(json.loads(json.dumps(language.settings())), arrays)
    for line in [*lines, *map(str.upper, lines), "a dog ."]:
        assert saved.prepare(line) == language.prepare(line)
        assert round_trip(saved, line) == round_trip(language, line)


@pytest.mark.parametrize("name", ["multi30k/dev.de", "multi30k/dev.en", "hansards/dev.fr"])
def test_real_text_survives_the_round_trip(shared_data, name):
    lines = read_lines(shared_data / name)
    language = learned(lines)
    same = sum(round_trip(language, line).split() == line.split() for line in lines)
    assert same > 0.97 * len(lines)
