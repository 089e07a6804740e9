import pickle
import random
import shutil

import pytest

import chiasm
from benchmarks.completion import keystrokes
from reference.written_grammars import WrittenCase

SENTENCE, REST = "My sister turns the radio on.", "macht das Radio an."
MARKED = "My _sister turns <b>the radio</b> on for {name} and {other}."


@pytest.fixture(scope="module", params=["hiero", "phrase"])
def translator(request, demo_model, phrase_model):
    return chiasm.Translator(demo_model if request.param == "hiero" else phrase_model)


@pytest.mark.parametrize("seed", range(25))
def test_completion_agrees_with_exhaustive_search(seed):
    case, rng = WrittenCase(seed), random.Random(seed)
    for text in rng.choices(sorted(case.best), k=8):
        prefix = text[: rng.randint(1, len(text))]
        fitting = {t: score for t, score in case.best.items() if f"{t} ".startswith(prefix)}
        result = case.translator.translate(case.sentence, prefix=prefix)
        assert result.text.startswith(prefix)
        assert result.score == pytest.approx(max(fitting.values()))
        assert result.score == pytest.approx(fitting[result.text.rstrip()])


@pytest.mark.parametrize("sentence", [SENTENCE, "My _sister turns <b>{name}</b> on.", "THE DOG!"])
def test_each_prefix_of_the_translation_gives_it_back(translator, sentence):
    text = translator.translate(sentence).text
    for length in range(len(text) + 1):
        assert translator.translate(sentence, prefix=text[:length]).text == text


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        ("meine schw", f"ester {REST}"),
        ("  MEINE \t SCHWESTER  ", REST),
        ("Meine Cousine ma", "cht das Radio an."),  # a word of the user's own
        ("Meine Cousine ", REST),
        ("Meine liebe Schwester ", REST),  # an addition
        ("Nun, meine Schwester m", "acht das Radio an."),
        ("Meine Schwesterchen", f" {REST}"),
        ("Meine Schwester macht das Ding an.", ""),
        ("Meine Schwester macht das Ding an", "."),
    ],
)
def test_a_prefix_that_no_rule_writes_is_completed(translator, prefix, rest):
    result = translator.translate(SENTENCE, prefix=prefix)
    assert (result.text, result.unknown_words) == (prefix + rest, [])


@pytest.mark.parametrize("prefix", ["Das Radio ", "Qzx ", "Qzx qzy qzz ", "😀 ", "Das Radio m"])
def test_the_rest_has_what_the_prefix_lacks_and_no_more(translator, prefix):
    result = translator.translate(SENTENCE, prefix=prefix)
    assert result.text.startswith(prefix)
    assert [result.text.count(word) for word in ("Schwester", "macht", "Radio")] == [1, 1, 1]
    pairs = {(result.source_words[i], result.target_words[j]) for i, j in result.alignment}
    assert ("radio", "Radio") in pairs
    weights = translator.weights
    assert result.score == pytest.approx(sum(weights[n] * v for n, v in result.features.items()))
    assert "Schwester" in pickle.loads(pickle.dumps(result))._repr_html_()


@pytest.mark.parametrize("prefix", ["{other} ", "{oth", "Qzx {name}", "<b>Radio</b> ", "_Qzx <"])
def test_markup_comes_once(translator, prefix):
    text = translator.translate(MARKED, prefix=prefix).text
    assert text.startswith(prefix)
    assert [text.count(piece) for piece in ("{name}", "{other}", "<b>", "</b>", "_")] == [1] * 5


def test_any_text_is_kept_as_typed(translator):
    rng = random.Random(0)
    pieces = ["Meine", "Radio", "ma", " ", " ", "\n", ".", "„", "<b>", "</", "{", "%s", "_", "İ"]
    pieces += ["ß", "e\u0301", "\u200b", "\u00a0", "￭", "⓿", "犬", "¿", "-", "\ud800", "\x00"]
    for _ in range(60):
        prefix = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        sentence = rng.choice([SENTENCE, MARKED, "", "?", "{n, plural, other {# dogs}}"])
        result = translator.translate(sentence, prefix=prefix)
        assert result.text.startswith(prefix)
        assert 0 <= result.confidence <= 1
        assert result._repr_html_()
        assert translator.force(sentence, prefix) is None or sentence in ("", "?")


def test_an_exact_match_is_completed_and_forced(demo_model, tmp_path):
    translator = chiasm.Translator(shutil.copytree(demo_model, tmp_path / "model"))
    translator.learn(SENTENCE, "Mein Schwesterherz _dreht auf.")
    result = translator.translate(SENTENCE, prefix="mein schwesterherz d")
    assert (result.text, result.origin) == ("mein schwesterherz dreht auf.", "learned")
    assert translator.force(SENTENCE, "Mein Schwesterherz _dreht auf.").origin == "learned"
    other = translator.translate(SENTENCE, prefix="Meine Schwester macht d")
    assert (other.text, other.origin) == (f"Meine Schwester {REST}", "decoder")


def test_a_glossary_term_is_completed_and_not_repeated(demo_model, write):
    glossary = write("terms.tsv", "radio\tRundfunk Empfänger\n")
    translator = chiasm.Translator(demo_model, glossary=glossary)
    for prefix in ("Meine Schwester macht das Rundf", "Qzx macht das Rundfunk Empfänger "):
        assert translator.translate(SENTENCE, prefix=prefix).text.count("Empfänger") == 1


def test_the_simulated_typist_counts_keys():
    assert keystrokes("ab cd", "ab cd", str) == 1
    assert keystrokes("ab cd ef", "ab xy", str) == 1 + len(" cd ef")
    assert keystrokes("ab cd ef", "ab xy", lambda typed: "ab cd ef") == 1 + len(" c") + 1
