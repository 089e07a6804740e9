"""A model that is pruned and packed."""

from dataclasses import replace

import numpy as np
import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.text.reading import read_lines
from chiasm.toolkits.importing import import_model
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.line_decoder import LineDecoder

LINES = read_lines(demo_files("dev")[0])[:30]


@pytest.fixture(scope="module", params=["hiero", "phrase"])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compact") / "model"
    settings = {"max_rules": 10_000, "pack_rules_from": 1, "max_ngrams": 12_000}
    chiasm.train(demo_files("train"), folder, system=request.param, tune=False, settings=settings)
    return folder


def test_packed_features_decode_as_their_values_do(folder):
    model = open_model(folder)
    [grammar] = model.components.grammars
    assert len(grammar.table.codes)
    table = grammar.table.replace(
        features=grammar.table.feature_rows().ravel(), codes=np.empty(0, np.uint8)
    )
    plain = replace(
        model, components=replace(model.components, grammars=(replace(grammar, table=table),))
    )
    for ours, theirs in zip(
        *(LineDecoder.of(m).translate(LINES) for m in (model, plain)), strict=True
    ):
        assert (ours.text, ours.score, ours.features) == (
            theirs.text,
            theirs.score,
            theirs.features,
        )


def test_the_report_accounts_for_every_rule(folder, cli):
    model = open_model(folder)
    rules, ngrams = (model.report["pruned"][part] for part in ("rules", "lm"))
    assert rules["kept"] == len(model.components.grammars[0].table.rules)
    assert rules["found"] == rules["kept"] + sum(rules["by_cause"].values())
    assert ngrams["kept"] <= 12_000 < ngrams["found"]
    assert "least likely to be used" in cli("info", folder).out


def test_it_is_exported_with_the_same_scores(folder, cli, tmp_path):
    assert cli("export", folder, tmp_path / "moses", "--format", "moses").status == 0
    model, again = open_model(folder), import_model(tmp_path / "moses" / "moses.ini")
    model = replace(model, parts={})  # Moses has only the rules and the model of words
    model.weights.update(dict.fromkeys({"class_lm", "suffix_lm"} & set(model.weights), 0.0))
    [ours], [theirs] = (
        LineDecoder.of(m).translate(["my sister turns the radio on"]) for m in (model, again)
    )
    assert ours.score == pytest.approx(theirs.score, abs=1e-3)
