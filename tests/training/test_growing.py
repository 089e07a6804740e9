"""A model is added to, exported and replaced. The sample text is model-written."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

import chiasm
from chiasm.formats.unit import Unit
from chiasm.model.corrections import LOG
from chiasm.model.folder import open_model
from chiasm.model.holdings import held_units
from chiasm.model.parts.originals import ORIGINALS

FORMATS = Path(__file__).parents[1] / "model" / "formats"
PAIRS = [
    ("The dog sleeps.", "Der Hund schläft."),
    ("The cat sleeps.", "Die Katze schläft."),
    ("The dog eats %s.", "Der Hund frisst %s."),
    ("The cat is big.", "Die Katze ist groß."),
    ("The dog is big.", "Der Hund ist groß."),
]
WOMBAT = "The Wombat sleeps.", "Der Plumpbeutler schläft."
NEW = [("The bird sings.", "Der Vogel singt.")]
PO = r"""msgid ""
msgstr "Language: de\nPlural-Forms: nplurals=2; plural=n != 1;\n"

msgctxt "door"
msgid "Open"
msgstr "Offen"

msgctxt "menu <&>"
msgid "Open"
msgstr "Öffnen"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

msgid "Ring\a <b>now</b>\r\n<x0/> & ]]>"
msgstr "Läute\a <b>jetzt</b>\r\n<x0/> & ]]>"
"""
XLIFF = """<xliff version="1.2"><file source-language="en" target-language="de"><body>
<trans-unit id="1"><source>Page <x id="7"/> of <g id="8">this book</g> &lt;x0/></source>
<target><g id="8">Dieses Buches</g> Seite <x id="7"/> &lt;x0/></target></trans-unit>
</body></file></xliff>"""


def train(data, folder, **options):
    return chiasm.train(data, folder, tune=False, threads=1, **options)


def held(folder):
    return held_units(open_model(folder), folder)


@pytest.fixture
def folder(tmp_path):
    train(PAIRS, tmp_path / "m", source_lang="en", target_lang="de")
    return tmp_path / "m"


@pytest.mark.parametrize(
    "options", [{}, {"tokenize": "none"}, {"system": "phrase"}, {"preset": "chiang2005"}]
)
def test_adding_keeps_all_that_was_given(tmp_path, options):
    pairs = [("word " * 120 + "end", "Wort " * 120 + "Ende"), *PAIRS]
    train(pairs, tmp_path / "m", mono=["Das Zebra rennt."], dev=PAIRS[:2], **options)
    before = open_model(tmp_path / "m").options
    train(NEW, tmp_path / "m", add=True)
    train([], tmp_path / "m", add=True, mono=["Das Zebra rennt.", "Es regnet."])
    model = open_model(tmp_path / "m")
    assert [(unit.source, unit.target) for unit in held(tmp_path / "m")] == pairs + NEW
    assert list(ORIGINALS.of(model).mono) == ["Das Zebra rennt.", "Es regnet."]
    assert "Zebra" in model.target.vocabulary
    assert model.report["dev"]["sentences"] == 2
    assert model.options == before


def test_newer_translations_win(folder, caplog):
    translator = chiasm.Translator(folder)
    translator.learn(*WOMBAT)
    translator.learn(PAIRS[1][0], "Die Mieze schläft.")
    newer = [(PAIRS[0][0], "Der Köter schläft."), (PAIRS[1][0], "Der Kater schläft.")]
    train(newer, folder, add=True)
    assert "no longer answer: 2." in caplog.text
    translator = train([], folder, add=True)
    for source, target in [*newer, WOMBAT]:
        assert translator.translate(source).text == target
    assert "Plumpbeutler" in open_model(folder).target.vocabulary
    assert Unit(PAIRS[1][0], "Die Mieze schläft.") in held(folder)
    translator.learn(PAIRS[1][0], "Die Mieze schläft.")
    assert translator.translate(PAIRS[1][0]).text == "Die Mieze schläft."


def test_a_correction_can_be_undone_after_adding(folder, cli):
    chiasm.Translator(folder).learn(PAIRS[0][0], "Der Köter schläft.")
    assert cli("train", "--add", "-o", folder, "--no-tune").status == 0
    assert cli("learn", folder, "--undo", 1).status == 0
    assert chiasm.Translator(folder).translate(PAIRS[0][0]).text == PAIRS[0][1]


def test_adding_refuses_what_does_not_fit(folder, cli, write):
    french, before = write("fr.tsv", "en\tfr\nThe dog.\tLe chien.\n"), held(folder)
    cli("train", french, "--add", "-o", folder).assert_refused("fr.tsv", "de")
    cli("train", "--add", "-o", folder, "--target-lang", "fr").assert_refused("en → de")
    cli("train", french, "--add", "-o", folder.with_name("none")).assert_refused("no model")
    cli("train", "-o", folder).assert_refused("nothing to train on")
    assert held(folder) == before


def test_languages_without_codes_are_told_by_their_words(tmp_path, demo_pairs, caplog):
    folder, swapped = tmp_path / "m", [pair[::-1] for pair in demo_pairs[200:400]]
    train(demo_pairs[:200], folder).learn(*WOMBAT)
    with pytest.raises(chiasm.ChiasmError, match="in that order"):
        train(swapped, folder, add=True)
    assert train(demo_pairs[200:400], folder, add=True).learned()
    assert not train(swapped, folder, overwrite=True).learned()
    assert "another language pair" in caplog.text


@pytest.mark.parametrize("name", ["1-hiero", "1-ibm4", "1-memory", "2-phrase", "3-hiero"])
def test_a_released_model_is_added_to(tmp_path, name, caplog):
    folder = Path(shutil.copytree(FORMATS / name, tmp_path / "m"))
    system = open_model(folder).system
    translator = train([("The bird.", "L'oiseau.")], folder, add=True)
    assert ("--mono" in caplog.text) == (name < "3")  # earlier formats kept no such text
    assert Unit("The red house.", "La maison rouge.") in held(folder)
    assert translator.translate("The bird.").text == "L'oiseau."
    assert (open_model(folder).system, translator.languages) == (system, ("en", "fr"))


KILLED = """
import os, sys, chiasm
from chiasm.storage import writer
replace = writer.rename
writer.rename = lambda a, b: os._exit(9) if b.name == "model.json" else replace(a, b)
chiasm.train([(sys.argv[2], "Anders.")], sys.argv[1], add=True, tune=False, threads=1)
"""


def test_an_add_killed_at_the_last_moment_leaves_the_model_and_its_corrections(folder):
    chiasm.Translator(folder).learn(*WOMBAT)
    before = [(folder / name).read_bytes() for name in ("model.json", LOG)]
    command = [sys.executable, "-c", KILLED, folder, WOMBAT[0]]
    assert subprocess.run(command, check=False).returncode == 9
    assert [(folder / name).read_bytes() for name in ("model.json", LOG)] == before
    assert chiasm.Translator(folder).translate(WOMBAT[0]).text == WOMBAT[1]
    again = train([(WOMBAT[0], "Anders.")], folder, add=True)
    assert again.translate(WOMBAT[0]).text == "Anders."


def test_nothing_is_lost_through_teaching_adding_and_tmx(tmp_path, cli, write):
    folder, tmx = tmp_path / "m", tmp_path / "all.tmx"
    train([write("a.po", PO)], folder, source_lang="en").learn(*WOMBAT)
    train([write("b.xlf", XLIFF)], folder, add=True)
    assert cli("export", folder, tmx, "--format", "tmx").status == 0
    assert train([tmx], tmp_path / "again").languages == ("en", "de")
    units = held(tmp_path / "again")
    assert units == [*held(folder), Unit(*WOMBAT)]
    assert len(units) == 7
    assert Unit("Open", "Öffnen", "menu <&>") in units
    assert Unit("%d files", "%d Dateien", "", 1) in units
    inline = [(e.tag, e.get("x")) for e in etree.parse(tmx).iterfind(".//seg/*")]
    assert inline == [
        *[("ph", "1"), ("bpt", "2"), ("ept", None)],
        *[("bpt", "2"), ("ept", None), ("ph", "1")],
    ]


def test_a_model_without_codes_is_exported(tmp_path, cli):
    train(PAIRS, tmp_path / "m")
    command = "export", tmp_path / "m", tmp_path / "a.tmx", "--format", "tmx"
    assert "--source-lang" in cli(*command).err
    train([tmp_path / "a.tmx"], tmp_path / "again")
    assert [(unit.source, unit.target) for unit in held(tmp_path / "again")] == PAIRS
    cli(*command, "--source-lang", "en", "--target-lang", "de")
    assert train([tmp_path / "a.tmx"], tmp_path / "again").languages == ("en", "de")


@pytest.mark.parametrize("has_languages", [True, False])
def test_corrections_answer_only_for_their_language_pair(folder, caplog, has_languages):
    chiasm.Translator(folder).learn(*WOMBAT)
    if not has_languages:
        line = json.loads((folder / LOG).read_bytes())
        del line["languages"]
        (folder / LOG).write_text(json.dumps(line) + "\n")
    for _ in range(2):
        french = train([("The dog.", "Le chien.")], folder, source_lang="en", target_lang="fr")
        assert "Plumpbeutler" not in french.translate(WOMBAT[0]).text
    assert "en → de" in caplog.text
    assert french.learn("The cat.", "Le chat.") == 2
    german = train(PAIRS, folder, source_lang="en", target_lang="de")
    assert german.learned() == [(1, *WOMBAT)]


def test_a_small_corpus_over_a_large_model_warns(folder, caplog):
    train(PAIRS, folder)
    assert "--add" not in caplog.text
    train(NEW, folder)
    assert "5 pairs" in caplog.text
    assert "--add" in caplog.text


def test_corrections_give_phrases_after_the_tokens_changed(tmp_path):
    train(PAIRS, tmp_path / "m", tokenize="char").learn(*WOMBAT)
    assert "Plumpbeutler" in train(PAIRS, tmp_path / "m").translate("The Wombat is big.").text


def test_a_file_of_pairs_is_learned_once(folder, cli, write):
    rows = "en\tde\nA cow.\tEine Kuh.\nSay %s\tSag %s %s\nDelete %s\tLöschen\n"
    outcome = cli("learn", folder, write("a.tsv", rows))
    assert "line 3: not learned" in outcome.err
    assert "line 4: The placeholder “%s” is missing" in outcome.err
    assert "Learned 0" in cli("learn", folder, write("a.tsv", rows)).err
    assert cli("learn", folder, "--list").out == "1\tA cow.\tEine Kuh.\n2\tDelete %s\tLöschen\n"
    assert "--add" in cli("learn", folder, write("a.po", PO)).err


def test_a_lost_or_changed_placeholder_is_named(folder, caplog):
    translator = chiasm.Translator(folder)
    for source, target, words in [
        ("Delete %s", "Löschen", "“%s” is missing"),
        ("Hi {name}", "Hallo {Name}", "“{Name}” where the source has “{name}”"),
        ("A <b>dog</b>", "Ein Hund", "“<b>” is missing"),
        ("%s has %d", "%2$d hat %1$s", None),
        ("{n, plural, other {# dogs}}", "{n, plural, other {# Hunde}}", None),
    ]:
        caplog.clear()
        translator.learn(source, target)
        assert words in caplog.text if words else not caplog.text
