"""A model of the demo corpus over a real pretrained engine, which is downloaded."""

import os
import shutil

import pytest

import chiasm
from chiasm.engines.files import find_engine
from chiasm.model.folder import open_model

ENGINE = "google-t5/t5-small"
#: Model-written. The demo corpus lacks most of their words.
DEV = [
    ("The government is discussing the new law.", "Die Regierung diskutiert das neue Gesetz."),
    ("The economy is growing slowly.", "Die Wirtschaft wächst langsam."),
    ("We need more information.", "Wir brauchen mehr Informationen."),
    ("This decision is very important.", "Diese Entscheidung ist sehr wichtig."),
]


@pytest.fixture(scope="module")
def folder(extras, tmp_path_factory, demo_pairs):
    try:
        find_engine(ENGINE)
    except chiasm.ChiasmError as error:
        (pytest.fail if os.environ.get("CHIASM_REQUIRE_EXTRAS") else pytest.skip)(str(error))
    folder = tmp_path_factory.mktemp("base") / "model"
    memory = folder.with_suffix(".tsv")
    memory.write_text("".join(f"{s}\t{t}\n" for s, t in demo_pairs[:400]), encoding="utf-8")
    chiasm.train(memory, folder, dev=DEV, base=ENGINE, source_lang="en", target_lang="de")
    return folder


def test_the_engine_translates_what_the_memory_lacks_and_explain_says_so(folder, cli):
    trial = open_model(folder).report["dev"]["extras"]["base"]
    assert trial["used"]
    assert trial["with"]["edits"] < trial["without"]["edits"] / 2
    result = chiasm.Translator(folder).translate("The parliament has adopted the report.")
    assert ("Parlament" in result.text, result.origin, result.unknown_words) == (
        True,
        "decoder",
        [],
    )
    assert 0 < result.confidence < 1
    lines = cli("explain", folder, "The parliament has adopted the report.").out.splitlines()
    assert any(line.startswith("  engine  ") and "Parlament" in line for line in lines)
    assert "  memory  ." in lines


def test_markup_numbers_and_terms_come_through(folder, write):
    translator = chiasm.Translator(folder, glossary=write("terms.tsv", "report\tRapport\n"))
    lines = [
        "The <b>parliament</b> has adopted %d amendments to {name} (see `a_b.txt`).",
        "The X1 committee needs 1,250 copies of the report. It meets in %s.",
        "%s",
        "",
    ]
    first, second, *rest = (result.text for result in translator.translate_batch(lines))
    assert all(
        first.count(part) == 1 for part in ("<b>", "</b>", "%d", "{name}", "`a_b.txt`", "(", ")")
    )
    assert all(second.count(part) == 1 for part in ("X1", "250", "Rapport", "%s"))
    assert rest == ["%s", ""]


def test_matches_and_corrections_come_first_and_add_keeps_the_engine(folder, demo_pairs, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    translator = chiasm.Translator(copy)
    translator.learn("We need more information.", "Uns fehlen Angaben.")
    results = translator.translate_batch([demo_pairs[0][0], "We need more information."])
    assert [result.origin for result in results] == ["memory", "learned"]
    assert "engine_words" in chiasm.train([], copy, add=True, tune=False).weights


def test_another_language_pair_is_refused(folder, cli, tmp_path):
    arguments = folder.with_suffix(".tsv"), "-o", tmp_path / "model", "--base", ENGINE
    refused = cli("train", *arguments, "--source-lang", "en", "--target-lang", "pl")
    refused.assert_refused("en into de, fr, ro")
