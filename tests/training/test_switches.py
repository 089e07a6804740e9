"""The settings that turn a rule source or a reranker on and off."""

import pytest

import chiasm

PAIRS = [("a dog", "ein Hund"), ("a cat", "ein Kater"), ("the dog", "der Hund")]
FEATURES = {
    "fuzzy_matches": "match_rules",
    "word_guesses": "guesses",
    "span_penalties": "long_spans",
    "held_together": "splits_group",
    "wording_reranker": "disagreement",
    "coverage_reranker": "untranslated",
}


@pytest.mark.parametrize("name", FEATURES)
def test_each_part_comes_and_goes_alone(tmp_path, name):
    def parts(preset, settings):
        translator = chiasm.train(PAIRS, tmp_path / "m", preset=preset, settings=settings)
        features = {*translator.translate("the cat").features, *translator.weights}
        return {own for own, feature in FEATURES.items() if feature in features}

    assert parts("best", {name: False}) == set(FEATURES) - {name}
    assert parts("chiang2005", {name: True}) == {"held_together", name}
