from dataclasses import replace

import numpy as np
import pytest

import chiasm
from chiasm.grammar.build import iter_rules
from chiasm.model.folder import open_model
from chiasm.search.beam import Beam
from chiasm.text.reading import read_lines
from chiasm.toolkits.exporting import export_model
from chiasm.toolkits.importing import import_model
from chiasm.translation.decoding.line_decoder import LineDecoder
from reference.tiny_models import ARPA, write_model

pytestmark = pytest.mark.parametrize("toolkit", ["moses", "cdec"])

AWKWARD = ["|||", "[X]", "[X,1]", "<s>", "</s>", "<unk>", "&amp;", "&", "'s", "a\u00a0b", "%s", "#"]


def exported_and_imported(model, folder, toolkit):
    export_model(model, folder, toolkit)
    return import_model(folder / f"{toolkit}.ini")


def assert_alike(model, other, lines):
    before, after = (LineDecoder.of(m).translate(lines) for m in (model, other))
    assert [r.score for r in after] == pytest.approx([r.score for r in before], abs=1e-4)
    assert [r.text for r in after] == [r.text for r in before]


@pytest.mark.parametrize("origin", ["moses", "cdec", "joshua"])
def test_imported_models_go_round(write, tmp_path, origin, toolkit):
    model = import_model(write_model(write, origin))
    again = exported_and_imported(model, tmp_path / "out", toolkit)
    assert_alike(model, again, ["a de b", "bad a new", "drop 's &apos;s", "B # b", ""])


def test_a_second_language_model_goes_round(write, tmp_path, toolkit):
    changes = [
        ("cdec.ini", "lm.arpa\n", "lm.arpa\nfeature_function=KLanguageModel -n Other other\n"),
        ("weights", "", "Other 0.2\n"),
        ("other", "", ARPA.replace("of", "new")),
    ]
    model = import_model(write_model(write, "cdec", *changes))
    again = exported_and_imported(model, tmp_path / "out", toolkit)
    assert_alike(model, again, ["a de b", "b new a"])


def test_a_trained_model_with_awkward_words_goes_round(demo_pairs, tmp_path, toolkit):
    pairs = demo_pairs[:200] + [(f"see {word}", f"sieh {word}") for word in AWKWARD] * 3
    chiasm.train(pairs, tmp_path / "model", preset="chiang2005", tokenize="none", tune=False)
    model = open_model(tmp_path / "model")
    again = exported_and_imported(model, tmp_path / "out", toolkit)
    assert again.beam == model.beam
    assert set(AWKWARD) <= set(again.source.vocabulary.words()[3:])
    tables = [m.components.grammars[0].table for m in (model, again)]
    links = [sorted(rule.links for rule in iter_rules(table)) for table in tables]
    assert links[0] == links[1]
    lines = [source for source, _ in demo_pairs[200:230] + pairs[-len(AWKWARD) :]]
    assert_alike(replace(model, beam=Beam(1000)), replace(again, beam=Beam(1000)), lines)


def test_features_that_are_left_out_are_named(write, tmp_path, toolkit):
    model = import_model(write_model(write, "moses"))
    (lm,) = model.components.language_models
    classes = replace(lm, name="class_lm", classes=np.array([0, 1, 2, 3, 3, 4, 4], np.int32))
    components = replace(model.components, language_models=(lm, classes))
    note = export_model(
        replace(model, components=components).with_features({"edge": 1.0}),
        tmp_path / "out",
        toolkit,
    )
    assert "edge, class_lm" in note
    assert len(list((tmp_path / "out").glob("lm*"))) == 1


def test_raw_text_is_prepared_for_the_other_decoder(demo_model, cli, write, tmp_path, toolkit):
    text, folder = write("text", "The dog sleeps & <b>\n\n"), tmp_path / "out"
    done = cli("export", demo_model, folder, "--format", toolkit, "--input", text)
    assert "--tokenize none" in done.out
    assert f"{toolkit}.ini < prepared-input.txt" in done.out
    first, second = read_lines(folder / "prepared-input.txt")
    assert first.startswith("the dog sleeps &amp; &lt;")
    assert second == ""


def test_only_an_earlier_export_is_replaced(cli, write, tmp_path, toolkit):
    model, folder = tmp_path / "model", tmp_path / "out"
    cli("import", write_model(write, "cdec"), "-o", model)
    theirs = write("theirs/moses.ini", "precious")
    for place in (theirs, theirs.parent, model):
        cli("export", model, place, "--format", toolkit).assert_refused("not an earlier export")
    assert theirs.read_text("utf-8") == "precious"

    cli("export", model, folder, "--format", "cdec" if toolkit == "moses" else "moses")
    output = write("out/output.txt", "kept")
    assert cli("export", model, folder, "--format", toolkit).status == 0
    assert [path.name for path in folder.glob("*.ini")] == [f"{toolkit}.ini"]
    assert output.read_text("utf-8") == "kept"
