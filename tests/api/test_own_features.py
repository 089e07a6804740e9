import math
import random

import pytest

import chiasm
from chiasm import ChiasmError, Translator
from chiasm.grammar.build import Rule, build_table
from chiasm.grammar.table import GAP
from chiasm.text.reading import read_parallel
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.rule_values import matching_sides

DEV = list(zip(*read_parallel(demo_files("dev")), strict=True))
SOURCES = [source for source, _ in DEV[:10]]


def steps_of(steps):
    for step in steps:
        yield step
        yield from steps_of(step.children)


def assert_weighed_by(weights, result):
    total = sum(weights[name] * value for name, value in result.features.items())
    assert result.score == pytest.approx(total, abs=1e-4)


def test_weights_replace_only_those_that_are_named(demo_model):
    plain, wordy = Translator(demo_model), Translator(demo_model, weights={"words": 5})
    assert wordy.weights == plain.weights | {"words": 5.0}
    before, after = plain.translate(SOURCES[0]), wordy.translate(SOURCES[0])
    assert len(after.target_words) > len(before.target_words)
    assert_weighed_by(wordy.weights, after)


def test_a_function_of_a_translation_reranks(demo_model):
    best, second = Translator(demo_model).nbest(SOURCES[0], 2)
    features = {"is_best": lambda translation: translation.text == best.text}
    translator = Translator(demo_model, features=features, weights={"is_best": -50})
    result = translator.translate(SOURCES[0])
    assert (result.text, result.features["is_best"]) == (second.text, 0)


def test_a_function_of_a_rule_reaches_what_no_reranking_could():
    rules = [f"[X] ||| a ||| w{n} ||| p={-n}" for n in range(500)]
    translator = Translator.from_rules(
        rules,
        weights={"p": 1, "last": 1000},
        rule_features={"last": lambda rule: rule.target == ("w499",)},
        pop_limit=1,
    )
    result = translator.translate("a a")
    assert (result.text, result.features["last"], result.score) == ("w499 w499", 2, 1002)


@pytest.fixture(scope="module", params=["hiero", "phrase"])
def searched_model(request, demo_model, demo_pairs, tmp_path_factory):
    if request.param == "hiero":
        return demo_model
    folder = tmp_path_factory.mktemp("phrase") / "model"
    chiasm.train(demo_pairs[:200], folder, system="phrase", tune=False)
    return folder


def test_a_rule_feature_adds_up_over_the_derivation(searched_model):
    def letters(rule):
        return len(rule.pair)

    plain = Translator(searched_model).translate_batch(SOURCES, 1)
    for weight in (0, -0.05):
        translator = Translator(
            searched_model, rule_features={"size": letters}, weights={"size": weight}
        )
        results = translator.translate_batch(SOURCES, 2)
        for result in results:
            rules = [step.rule for step in steps_of(result.derivation) if not step.rule.is_copy]
            assert result.features["size"] == sum(map(letters, rules))
            assert_weighed_by(translator.weights, result)
        assert (list(map(repr, results)) == list(map(repr, plain))) == (weight == 0)


def test_a_rule_feature_counts_in_forced_and_prefix_decoding_and_in_the_forest():
    rules = ["[X] ||| a ||| one ||| p=1", "[X] ||| a ||| three", "[X] ||| b X1 ||| X1 four"]
    size = {"size": lambda rule: len(rule.target[-1])}
    translator = Translator.from_rules(rules, weights={"p": 1, "size": 1}, rule_features=size)
    assert translator.force("b a", "one four").score == 8
    assert translator.translate("b a", prefix="o").score == 8
    assert translator.forest("b a").nodes[-1].score == 9


def test_a_function_is_called_once_and_only_for_rules_that_match():
    seen = []
    rules = ["[X] ||| a ||| A", "[X] ||| b ||| B", "[X] ||| a X1 ||| X1 A", "[X] ||| X1 a ||| A X1"]
    note = {"seen": lambda rule: seen.append(rule.source) or 0}
    translator = Translator.from_rules(rules, weights={"seen": 0}, rule_features=note)
    assert seen == []
    for _ in range(2):
        translator.translate("a c")
    assert sorted(seen, key=len) == [("a",), ("a", 1)]


def fits(side, words):
    if not side or not words:
        return not side and not words
    if side[0] == GAP:
        return any(fits(side[1:], words[cut:]) for cut in range(1, len(words) + 1))
    return side[0] == words[0] and fits(side[1:], words[1:])


@pytest.mark.parametrize("seed", range(20))
def test_matching_sides_are_those_that_fit_some_span(seed):
    pick = random.Random(seed)
    sides = {tuple(pick.choices([GAP, 3, 4, 5], k=pick.randint(1, 5))) for _ in range(80)}
    words, span = pick.choices([3, 4, 5, 6], k=10), pick.randint(1, 7)
    table = build_table([Rule(side, (), ()) for side in sides], 0)
    spans = [words[start : start + size] for start in range(10) for size in range(1, span + 1)]
    found = {side for _, side in matching_sides(table, words, span)}
    assert found & sides == {side for side in sides if any(fits(side, own) for own in spans)}


@pytest.mark.parametrize("kind", ["features", "rule_features"])
@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda _: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 1, "raised TypeError"),
        (lambda _: math.nan, "returned nan"),
        (lambda _: -math.inf, "returned -inf"),
        (lambda _: 10**400, "returned 1000"),
        (lambda _: None, "returned None"),
        (lambda _: "1", "returned '1'"),
    ],
)
def test_a_faulty_function_is_named_with_what_it_was_given(kind, function, cause):
    translator = Translator.from_rules(["[X] ||| chat ||| cat"], **{kind: {"mine": function}})
    for _ in range(2):
        with pytest.raises(ChiasmError, match=f"`mine` {cause}.* for “.*cat.*”"):
            translator.translate("chat")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": {"wrods": 1}}, "Did you mean `words`"),
        ({"weights": {"lm": math.nan}}, "`lm` is nan"),
        ({"features": {"lm": len}}, "has a feature `lm` already"),
        ({"features": {"letters": len}}, "has a feature `letters` already"),
        ({"rule_features": {"learned": len}}, "has a feature `learned` already"),
        ({"features": {"mine": len}, "rule_features": {"mine": len}}, "`mine` is in both"),
    ],
)
def test_names_are_checked(demo_model, options, cause):
    with pytest.raises(ChiasmError, match=cause):
        Translator(demo_model, **options)
    with pytest.raises(ChiasmError, match=cause):
        chiasm.tune(demo_model, DEV, **options)


def test_a_feature_without_a_weight_is_pointed_out(demo_model, caplog):
    Translator(demo_model, features={"mine": len, "other": len}, weights={"other": 0})
    assert "change no translation: mine." in caplog.text


def bleu_of(translator, dev):
    texts = [result.text for result in translator.translate_batch(dev, 1)]
    return chiasm.evaluate(texts, list(dev.values())).bleu


def test_tuning_finds_the_rule_feature_that_made_the_references(demo_model):
    files = {path: path.read_bytes() for path in demo_model.iterdir()}
    own = {"odd": lambda rule: sum(len(word) % 2 for word in rule.target if word not in (1, 2))}
    teacher = Translator(demo_model, weights={"odd": -1}, rule_features=own)
    dev = {source: teacher.translate(source).text for source in SOURCES}
    weights = chiasm.tune(demo_model, dev.items(), rule_features=own, method="mert", threads=1)
    tuned = Translator(demo_model, weights=weights, rule_features=own)
    assert tuned.weights == weights
    assert weights["odd"] < 0
    assert bleu_of(tuned, dev) > bleu_of(Translator(demo_model), dev) + 10
    assert files == {path: path.read_bytes() for path in demo_model.iterdir()}


def test_tuning_trusts_a_feature_that_knows_the_references(demo_model):
    plain = Translator(demo_model)
    dev = {source: plain.nbest(source, 2)[1].text for source, _ in DEV[:20]}
    own = {"right": lambda result: result.text == dev[result.source_text]}
    weights = chiasm.tune(demo_model, dev.items(), features=own, method="mert", threads=1)
    assert weights["right"] > 0
    tuned = Translator(demo_model, weights=weights, features=own)
    assert bleu_of(tuned, dev) > bleu_of(plain, dev) + 10


def test_tuning_starts_from_the_given_weights_and_moves_on(demo_model):
    dev, spoilt = dict(DEV[:40]), {"words": 1.0, "copied": -7.0}
    weights = chiasm.tune(demo_model, dev.items(), weights=spoilt, method="mert", threads=1)
    assert weights["copied"] == -7  # which is never tuned
    before, after = (bleu_of(Translator(demo_model, weights=own), dev) for own in (spoilt, weights))
    assert after > before + 20
