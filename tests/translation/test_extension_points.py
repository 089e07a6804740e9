"""A new rule source or reranker is one small file and one table row."""

from dataclasses import replace
from typing import get_args

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.model.systems import SYSTEMS
from chiasm.training.options import SystemName
from chiasm.translation import rerankers, rule_sources
from chiasm.translation.decoding.line_decoder import LineDecoder
from toys.brevity_reranker import BrevityReranker
from toys.shouting_rules import ShoutingRules


@pytest.fixture
def shouting(monkeypatch):
    monkeypatch.setattr(rule_sources, "RULE_SOURCES", [*rule_sources.RULE_SOURCES, ShoutingRules])


@pytest.mark.parametrize("system", ["hiero", "phrase"])
def test_a_source_is_tuned_and_its_rules_stay_in_their_sentence(
    shouting, demo_pairs, tmp_path, system
):
    loud = [f"{source} loudly" for source, _ in demo_pairs[300:360]]
    dev = [(line, line.upper()) for line in loud] + demo_pairs[360:420]
    options = {"system": system, "tokenize": "none"}
    untuned = chiasm.train(demo_pairs[:300], tmp_path / "untuned", tune=False, **options)
    assert untuned.weights["shouted"] == 0
    tuned = chiasm.train(demo_pairs[:300], tmp_path / "tuned", dev=dev, **options)
    assert tuned.weights["shouted"] > 0
    before, after = (
        sum(r.features["shouted"] for r in t.translate_batch(loud)) for t in (untuned, tuned)
    )
    assert after > before

    model = open_model(tmp_path / "tuned")
    line_decoder = LineDecoder.of(replace(model, weights=model.weights | {"shouted": 100.0}))
    lines = ["the dog", "the dog loudly", "the dog", "loudly zork", "zork"]
    results = line_decoder.translate(lines)  # one batch
    assert [result.features["shouted"] for result in results] == [0, 3, 0, 2, 0]
    assert sorted(results[1].target_words) == ["DOG", "LOUDLY", "THE"]
    assert [result.text for result in results] == [
        line_decoder.translate([s])[0].text for s in lines
    ]


def test_a_reranker_chooses_by_the_text(demo_model, monkeypatch):
    line = "The children want to see our old house because it is big."
    usual = chiasm.Translator(demo_model).translate(line)
    monkeypatch.setattr(rerankers, "RERANKERS", [*rerankers.RERANKERS, BrevityReranker])
    brief = chiasm.Translator(demo_model).translate(line)
    assert brief.features["characters"] == len(brief.text) < len(usual.text)


def test_the_command_line_offers_every_system():
    assert get_args(SystemName) == tuple(SYSTEMS)
