import math
import pickle

import pytest

import chiasm
from chiasm import ChiasmError, Translator

RULES = [
    "[X] ||| [X,1] de [X,2] ||| [X,2] of [X,1] ||| p=-0.5",
    "[X] ||| [X,1] de [X,2] ||| [X,1] 's [X,2] ||| p=-1 q=2",
    "[X] ||| mao ||| cat ||| p=-0.25 ||| 0-0",
    "[X] ||| weiba ||| tail ||| p=-0.125",
]
SOURCE = "mao de weiba"


def test_each_feature_weighs_one_until_weights_are_given(caplog):
    best = Translator.from_rules(RULES).translate(SOURCE)
    assert (best.text, best.score) == ("cat 's tail", 0.625)
    assert not caplog.records
    best = Translator.from_rules(RULES, weights={"p": 2}).translate(SOURCE)
    assert (best.text, best.score, best.alignment) == ("tail of cat", -1.75, [(0, 2)])
    assert "no weight, and count 0: q." in caplog.text


@pytest.mark.parametrize(("word", "cause"), [("mao\u00a0", "U+00A0"), ("ma\u0304o", "NFC")])
def test_a_word_that_is_not_what_it_looks_like_is_named_once_and_kept(caplog, word, cause):
    comment = f"# [X] ||| {word} ||| cat0 ||| p=0"
    rules = [comment, RULES[3], *(f"[X] ||| {word} ||| cat{n} ||| p=-{n}" for n in (1, 2))]
    assert Translator.from_rules(rules).translate(word).text == "cat1"
    (warning,) = caplog.messages
    assert "line 3" in warning and cause in warning


@pytest.mark.parametrize(
    "lines",
    [
        ["# a comment", "", *(f"   {rule}  \r\n" for rule in RULES)],
        [rule.replace("[X,1]", "X1").replace("[X,2]", "X2") for rule in RULES],
        [rule.replace("[X,", "[X") for rule in RULES],
        [*RULES, "[S] ||| [S,1] [X,2] ||| [S,1] [X,2]", "[S] ||| [X,1] ||| [1] ||| glue=0"],
        "\n    ".join(["", *RULES, ""]),
        iter(RULES),
    ],
)
def test_every_way_of_writing_gives_the_same_rules(lines):
    assert list(Translator.from_rules(lines).rules()) == list(Translator.from_rules(RULES).rules())


def test_a_file_may_have_a_bom_and_crlf(write):
    path = write("rules.txt", "\ufeff" + "\r\n".join(RULES))
    for given in (path, str(path)):
        assert Translator.from_rules(given).translate(SOURCE).text == "cat 's tail"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("mao ||| cat", "expected `[X] ||| source"),
        ("X -> <a, b, c>", "one comma must divide"),
        ("X -> <mao cat>", "one comma must divide"),
        ("X -> <mao, cat", "no closing"),
        ("NP -> <mao, cat>", "label [NP]"),
        ("[NP] ||| mao ||| cat", "label [NP]"),
        ("[X] ||| [NP,1] de ||| [NP,1]", "label [NP,1]"),
        ("[X] ||| [X,1] de ||| [X,2]", "do not pair up"),
        ("[X] ||| [X,1] ||| [X,1]", "unary"),
        ("[X] ||| [X,1] a [X,2] b [X,3] ||| [X,1] [X,2] [X,3]", "more than 2 gaps"),
        ("[X] ||| mao ||| cat ||| p=high", "not all numbers"),
        ("[X] ||| mao ||| cat ||| p=-inf", "infinite"),
        ("[X] ||| mao ||| cat ||| words=1", "`words` of its own"),
        ("[X] ||| mao ||| cat ||| p=1 ||| 0-3", "past the end"),
        ("[S] ||| [S,1] [X,2] ||| [S,1] [X,2] ||| p=-1", "Set the weight `glue`"),
        ("[S] ||| [S,1] [X,2] ||| [X,2] [S,1]", "label [S]"),
    ],
)
def test_a_faulty_rule_is_named_by_its_line(rule, cause, write):
    path = write("rules.txt", f"{RULES[0]}\n\n{rule}\n")
    for given, name in ((path, str(path)), ([RULES[0], "", rule], "The rules")):
        with pytest.raises(ChiasmError) as refusal:
            Translator.from_rules(given)
        assert str(refusal.value).startswith(f"{name}, line 3: ")
        assert cause in str(refusal.value)


def test_other_mistakes_are_refused():
    with pytest.raises(ChiasmError, match="there is no rule"):
        Translator.from_rules(["# nothing"])
    with pytest.raises(ChiasmError, match="`lm`, but no such feature"):
        Translator.from_rules(RULES, weights={"p": 1, "q": 1, "lm": 1})
    with pytest.raises(ChiasmError, match="no model folder"):
        Translator.from_rules(RULES).learn("mao", "cat")


def test_no_span_or_rule_is_left_untried():
    rules = [
        "[X] ||| ( X1 ) ||| < X1 > ||| p=1",
        *(f"[X] ||| a ||| w{n} ||| p={-n}" for n in range(300)),
    ]
    translator = Translator.from_rules(rules)
    nested = translator.translate("( " * 149 + "a" + " )" * 149)
    assert nested.text == "< " * 149 + "w0" + " >" * 149
    with pytest.raises(ChiasmError, match=r"has 301 words.* the limit is 300"):
        translator.translate("( " * 150 + "a" + " )" * 150)
    assert [own.text for own in translator.nbest("a", 500)] == [f"w{n}" for n in range(300)]


def test_an_unknown_word_is_copied_at_a_price():
    result = Translator.from_rules(RULES, weights={"p": 1, "q": 0}).translate("gou de weiba")
    assert (result.text, result.unknown_words, result.score) == ("tail of gou", ["gou"], -100.625)


def test_a_language_model_chooses_and_knows_copied_words(cli, write, tmp_path):
    text, arpa = write("text", "tail of cat\ntail of gou\n"), tmp_path / "lm.arpa"
    cli("lm", text, "-o", arpa, "--order", 3)
    model = chiasm.LanguageModel(arpa)
    for lm in (arpa, str(arpa), model):
        translator = Translator.from_rules(RULES, weights={"p": 1, "q": 0.5}, lm=lm)
        for source, target in ((SOURCE, "tail of cat"), ("gou de weiba", "tail of gou")):
            assert translator.translate(source).text == target
            for own in translator.nbest(source, 10):
                assert own.features["lm"] == pytest.approx(model.score(own.text) * math.log(10))
    assert pickle.loads(pickle.dumps(translator)).translate(SOURCE).text == "tail of cat"


def test_a_model_folder_lends_its_language_model(demo_model):
    rules = [f"[X] ||| the X1 ||| {article} X1" for article in ("die", "der", "das")]
    rules += ["[X] ||| dog ||| Hund", "[X] ||| cat ||| Katze", "[X] ||| sleeps ||| schläft"]
    translator = Translator.from_rules(rules, lm=demo_model)
    assert translator.translate("the dog sleeps").text == "der Hund schläft"
    assert translator.translate("the cat sleeps").text == "die Katze schläft"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("X -> <the X1, der X1>", "the X1 ||| der X1"),
        ("X → ⟨ X1 de X2 , X2 of X1 ⟩ p=-1 q=2", "X1 de X2 ||| X2 of X1 ||| p=-1 q=2"),
        ("X→⟨X₁ de X_2,X₂ of X_1⟩ ||| p=-1", "X1 de X2 ||| X2 of X1 ||| p=-1"),
        ("[X] --> <a [X,1],[X,1] S1>", "a X1 ||| X1 S1"),
        ("X -> <yes , X1, ja , X1>", "yes , X1 ||| ja , X1"),
        ("X -> < 1,000 > a , 1.000 > b >", "1,000 > a ||| 1.000 > b"),
        ("X -> <do X1, X1>", "do X1 ||| X1"),
    ],
)
def test_the_textbooks_notation_gives_the_same_rule(written, meant):
    expected = list(Translator.from_rules(f"[X] ||| {meant}").rules())
    assert list(Translator.from_rules(written).rules()) == expected


def test_a_textbooks_grammar_translates_and_its_printed_rules_are_read_back():
    glue = ["S -> <S1 X2, S1 X2>", "S -> <X1, X1>"]
    translator = Translator.from_rules([*glue, "X -> <the X1, der X1>", "X -> <dog, Hund>"])
    assert translator.translate("the dog").text == "der Hund"
    printed = list(map(str, translator.rules()))
    assert list(map(str, Translator.from_rules(printed).rules())) == printed
