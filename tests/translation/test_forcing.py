import random

import pytest

import chiasm
from chiasm.search.constrained import search
from reference.written_grammars import WrittenCase

#: Chiang 2005, figure 1.
CHIANG = """
[X] ||| yu [X,1] you [X,2] ||| have [X,2] with [X,1] ||| p=-1
[X] ||| [X,1] de [X,2] ||| the [X,2] that [X,1] ||| p=-1
[X] ||| [X,1] zhiyi ||| one of [X,1] ||| p=-1
[X] ||| Aozhou ||| Australia ||| p=-1
[X] ||| shi ||| is ||| p=-1
[X] ||| Beihan ||| North Korea ||| p=-1
[X] ||| bangjiao ||| diplomatic relations ||| p=-1
[X] ||| shaoshu guojia ||| few countries ||| p=-1
"""
AMBIGUOUS = """
[X] ||| a ||| b ||| p=-1
[X] ||| a ||| b b ||| p=-1
[X] ||| a a ||| b ||| p=-1
[X] ||| [X,1] a [X,2] ||| [X,2] b [X,1] ||| p=-1
[X] ||| c ||| d ||| p=-1
"""
RAW = [
    "My sister turns the old radio on.",
    "THE DOG SLEEPS!",
    "the teacher reads a book",
    "My _sister turns <b>the gramophone</b> on, {name} says: %s?",
    'The cat sees "Zorblax" today...',
    "",
]


def test_chiangs_rules_derive_his_translation():
    translator = chiasm.Translator.from_rules(CHIANG)
    source = "Aozhou shi yu Beihan you bangjiao de shaoshu guojia zhiyi"
    target = "Australia is one of the few countries that have diplomatic relations with North Korea"
    result = translator.force(source, target)
    assert (result.text, result.features["p"], result.features["glue"]) == (target, -8, 2)
    assert result.derivation[-1].rule.source == (1, "zhiyi")
    assert translator.force(source, target.replace("Australia is", "is Australia")) is None


@pytest.mark.parametrize("seed", range(25))
def test_forcing_agrees_with_exhaustive_search(seed):
    case, rng = WrittenCase(seed), random.Random(seed)
    targets = rng.sample(sorted(case.best), min(6, len(case.best)))
    targets += [" ".join(rng.sample(text.split(), len(text.split()))) for text in targets]
    for target in [*targets, targets[0].swapcase(), targets[0].replace(" ", "", 1), ""]:
        result = case.translator.force(case.sentence, target)
        assert (result is not None) == (target in case.best)
        if result:
            assert (result.text, result.score) == (target, pytest.approx(case.best[target]))


@pytest.mark.parametrize("system", ["hiero", "phrase"])
@pytest.mark.parametrize("source", RAW)
def test_a_translation_is_forced_with_the_features_that_it_had(
    demo_model, phrase_model, system, source
):
    translator = chiasm.Translator(demo_model if system == "hiero" else phrase_model)
    best = translator.translate(source)
    result = translator.force(source, best.text)
    assert (result.text, result.score) == (best.text, pytest.approx(best.score))
    assert result.features == pytest.approx(best.features)
    assert translator.force(source, f"Qzx {best.text}") is None


@pytest.mark.parametrize("source", RAW)
def test_the_narrowest_beam_loses_nothing_of_the_widest(demo_model, source):
    narrow, wide = (chiasm.Translator(demo_model, pop_limit=limit) for limit in (1, 2000))
    for other in wide.nbest(source, 8):
        assert narrow.force(source, other.text).text == other.text


def test_a_target_must_have_the_form_that_the_model_writes(demo_model):
    translator, source = chiasm.Translator(demo_model), "The dog sleeps."
    assert translator.force(source, " Der  Hund schläft.\n").text == "Der Hund schläft."
    assert translator.force(source, "Der Hund schla\u0308ft.").text == "Der Hund schläft."
    for target in ("Der hund schläft.", "Der Hund schläft!", "Der Hund", "DerHund schläft."):
        assert translator.force(source, target) is None


@pytest.mark.parametrize("target", ["b " * 100 + "z", "b " * 100 + "d", "b " * 201, "b " * 49])
def test_repetitive_input_without_a_derivation_gives_none(target):
    assert chiasm.Translator.from_rules(AMBIGUOUS).force("a " * 100, target) is None


def test_a_search_that_is_too_large_is_refused_and_harms_no_later_one(monkeypatch):
    translator = chiasm.Translator.from_rules(AMBIGUOUS)
    monkeypatch.setattr(search, "_MOST_TRIES", 10_000)
    with pytest.raises(chiasm.ChiasmError, match="too many ways"):
        translator.force("a " * 60, "b " * 70)
    assert translator.force("a a a", "b b b b").features["p"] == -3
    with pytest.raises(chiasm.ChiasmError, match="The target has 6,000 words"):
        translator.force("a", "b " * 6000)


def test_a_greedy_system_says_what_it_cannot_do(demo_pairs, tmp_path):
    translator = chiasm.train(demo_pairs[:60], tmp_path / "model", system="ibm4", tune=False)
    for ask in (
        lambda: translator.force("The dog", "Der Hund"),
        lambda: translator.forest("The dog"),
        lambda: translator.translate("The dog", prefix="Der"),
    ):
        with pytest.raises(chiasm.ChiasmError, match="--system hiero or phrase"):
            ask()


def test_the_users_features_count_in_forcing_and_completing():
    translator = chiasm.Translator.from_rules(
        AMBIGUOUS,
        {"p": 1, "long_rules": 3, "letters": 0.5},
        features={"letters": lambda translation: len(translation.text)},
        rule_features={"long_rules": lambda rule: len(rule.target) > 1},
    )
    for result in (translator.force("a a", "b b b"), translator.translate("a", prefix="b ")):
        [same] = [t for t in translator.nbest(result.source_text, 9) if t.text == result.text]
        assert (result.features, result.score) == (same.features, same.score)
        assert result.features["long_rules"] == 1
