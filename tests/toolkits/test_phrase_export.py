from dataclasses import replace

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.search.beam import Beam
from chiasm.toolkits.exporting import export_model
from chiasm.toolkits.importing import import_model
from chiasm.translation.decoding.line_decoder import LineDecoder
from reference.tiny_models import write_model


def assert_goes_round(model, folder, lines):
    export_model(model, folder, "moses")
    again = import_model(folder / "moses.ini")
    assert (again.system, again.beam) == ("phrase", model.beam)
    assert again.components.distortion_limit == model.components.distortion_limit
    before, after = (
        LineDecoder.of(replace(m, beam=Beam(1000))).translate(lines) for m in (model, again)
    )
    assert [r.score for r in after] == pytest.approx([r.score for r in before], abs=1e-4)
    assert [r.text for r in after] == [r.text for r in before]


def test_an_imported_model_goes_round(write, tmp_path):
    model = import_model(write_model(write, "phrases"))
    assert_goes_round(model, tmp_path / "out", ["a de b", "b a new", "'s &apos;s", ""])


@pytest.mark.parametrize("preset", ["best", "chiang2005"])
def test_a_trained_model_goes_round(demo_pairs, tmp_path, preset):
    pairs = demo_pairs[:200] + [(f"see {word}", f"sieh {word}") for word in ("|||", "[X]", "%s")]
    options = {"system": "phrase", "preset": preset, "tokenize": "none", "tune": False}
    chiasm.train(pairs, tmp_path / "model", **options)
    lines = [source for source, _ in demo_pairs[200:230] + pairs[-3:]]
    assert_goes_round(open_model(tmp_path / "model"), tmp_path / "out", lines)
    assert (tmp_path / "out" / "reordering-table.gz").exists() == (preset == "best")


def test_cdec_is_refused_before_anything_is_written(write, cli, tmp_path):
    cli("import", write_model(write, "phrases"), "-o", tmp_path / "model")
    outcome = cli("export", tmp_path / "model", tmp_path / "out", "--format", "cdec")
    outcome.assert_refused("phrase-based", "cdec", "--format moses")
    assert not (tmp_path / "out").exists()
