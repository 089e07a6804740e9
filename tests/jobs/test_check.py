"""`chiasm check`, and the same checks on our own drafts."""

import json
from pathlib import Path

import polib
import pytest

import chiasm
from chiasm.checks import table
from chiasm.checks.fault import Fault

SOURCE, BROKEN, SOUND = "Delete {name} now", "Jetzt löschen", "Jetzt {name} löschen"
BILINGUAL = {
    "a.po": 'msgid "Open"\nmsgstr "Öffnen"\n\nmsgid "@S"\nmsgstr "@T"\n',
    "a.tsv": "en\tde\nOpen\tÖffnen\nEmpty\t\n@S\t@T\n",
    "a.tmx": '<tmx><body>\n\n\n<tu><tuv xml:lang="en"><seg>@S</seg></tuv>'
    '<tuv xml:lang="de"><seg>@T</seg></tuv></tu></body></tmx>',
}
SINGLE = {
    ".json": '{\n"a": "1",\n\n"b": "@"}',
    ".txt": "1\n2\n\n@\n",
    ".md": "# 1\n\n\n@\n",
    ".html": "<p>1</p>\n\n\n<p>@</p>",
}


def files_with(write, kind, target):
    if kind in BILINGUAL:
        return [write(f"de/{kind}", BILINGUAL[kind].replace("@S", SOURCE).replace("@T", target))]
    sides = ("en", SOURCE), ("de", target)
    return [write(f"{code}/a{kind}", SINGLE[kind].replace("@", text)) for code, text in sides]


@pytest.mark.parametrize("kind", [*BILINGUAL, *SINGLE])
def test_an_error_is_placed_in_any_format(cli, write, kind):
    paths = files_with(write, kind, BROKEN)
    outcome = cli("check", *paths)
    assert outcome.status == 1
    assert outcome.out.startswith(f"{paths[-1]}:4: error: ")
    assert "{name}" in outcome.out.splitlines()[0]
    assert cli("check", *(path.parent for path in paths)).out == outcome.out
    [found] = map(json.loads, cli("check", *paths, "--json").out.splitlines())
    expected = {"file": str(paths[-1]), "line": 4, "source": SOURCE, "target": BROKEN}
    assert found.items() >= (expected | {"check": "placeholders", "severity": "error"}).items()
    assert cli("check", *paths, "--skip", "placeholders").status == 0
    assert chiasm.check(*files_with(write, kind, SOUND)) == []


def test_a_warning_does_not_fail_a_build(cli, write):
    path, terms = write("a.tsv", "en\tde\nOpen a layer\tSchicht öffnen\n"), "layer\tEbene\n"
    outcome = cli("check", path, "--glossary", write("terms.tsv", terms))
    assert outcome.status == 0
    assert "warning: " in outcome.out
    assert "Ebene" in outcome.out


def test_a_lost_link_is_an_error(write):
    paths = write("a.md", "Read [the guide](a.html).\n"), write("b.md", "Lies die Anleitung.\n")
    assert {finding.check for finding in chiasm.check(*paths)} == {"tags"}


def test_documents_with_other_paragraphs_are_paired_by_sentence(write):
    ours = [f"Step {n} takes {n * 7} minutes." for n in range(1, 9)]
    theirs = [f"Schritt {n} dauert {n * 7 + (n == 5)} Minuten." for n in range(1, 9)]
    target = write("b.md", "\n\n".join(theirs))
    found = chiasm.check(write("a.md", " ".join(ours)), target)
    assert [(own.check, own.line) for own in found] == [("amounts", 9)]


def test_text_cannot_steer_the_terminal(cli, write):
    path = write("a.tsv", "en\tde\nOpen %s\t\x1b[2JÖffnen\n")
    assert "\x1b" not in cli("check", path).out


def test_refusals(cli, write, strings_model, tmp_path):
    source, target = files_with(write, ".json", BROKEN)
    cli("check", source).assert_refused("only one language")
    cli("check", source, write("b.md", "x")).assert_refused("different formats")
    cli("check", source, target, "--skip", "x").assert_refused("placeholders")
    french = write("fr.json", target.read_text("utf-8"))
    cli("check", source, french, "--model", strings_model).assert_refused("into fr")
    write("de/bad.po", 'msgid "a'), files_with(write, "a.po", BROKEN)
    outcome = cli("check", tmp_path / "de")
    outcome.assert_refused("bad.po")
    assert "a.po:4" in outcome.out


def test_a_broken_match_of_the_memory_is_not_written(write, tmp_path):
    pairs = "en\tde\nDelete %s\tLöschen\nOpen %s\t%s öffnen\nDelete\tLöschen\n"
    translator = chiasm.train(write("m.tsv", pairs), tmp_path / "m", tune=False)
    draft = translator.translate("Delete %s")
    assert (draft.origin, draft.text.count("%s"), draft.errors) == ("decoder", 1, [])


@pytest.fixture
def objecting(monkeypatch):
    """Adds a check that finds a fault wherever a function of the target is true."""

    def add(is_faulty, severity="error", span=None):
        def check(unit, _):
            return [Fault(severity, "Not so.", span)] * is_faulty(unit.target)

        monkeypatch.setitem(table.UNIT_CHECKS, "toy", check)

    return add


def test_the_next_best_is_taken_or_the_words_are_copied(demo_model, objecting):
    translator, sentence = chiasm.Translator(demo_model), "The big dog sees my small sister."
    best, second = translator.nbest(sentence, 2)
    objecting(lambda text: text == best.text, "warning")
    assert translator.translate(sentence).confidence == pytest.approx(0.85 * best.confidence)
    objecting(lambda text: text == best.text)
    assert translator.translate(sentence).text == second.text
    objecting(lambda text: "dog" not in text, span=(8, 11))
    assert {"dog", "Schwester."} <= set(translator.translate(sentence).text.split())


def test_with_no_sound_draft_a_unit_is_left_undone(translate, write, monkeypatch):
    def only_files(unit, _):
        return [Fault("error", "Not so.")] * ("file" in unit.source)

    monkeypatch.setitem(table.UNIT_CHECKS, "toy", only_files)
    entries = 'msgid "Open the file"\nmsgstr ""\n\nmsgid "Open the window"\nmsgstr ""\n'
    outcome = translate(write("a.po", entries), "a.po")
    assert [entry.msgstr for entry in polib.pofile("a.po")] == ["", "Fenster öffnen"]
    assert "a.po, line 1: left as it is" in outcome.err
    outcome = translate(write("a.txt", "Open the file\n"), "b.txt")
    assert Path("b.txt").read_text("utf-8") == "Open the file\n"
    assert "Not so." in outcome.err
