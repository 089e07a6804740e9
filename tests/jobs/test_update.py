"""`chiasm update`: a project from one release to the next."""

import json
import shutil
import subprocess
from pathlib import Path

import polib
import pytest

import chiasm
from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from chiasm.jobs.layout import Layout
from chiasm.jobs.update import models

EN = {"a": "Open the file", "b": "Close the file", "c": "Open the window", "d": "Save the file"}
DE = {"a": "Datei öffnen", "b": "Datei schließen", "c": "Fenster öffnen", "d": "Datei speichern"}
NEW = {"e": "Open the window"}
POT = """#, fuzzy
msgid ""
msgstr ""
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"

msgid "Open the file"
msgstr "{}"

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save(write):
    return lambda language, strings: write(f"p/{language}.json", json.dumps(strings, indent=1))


def loaded(language):
    return json.loads(Path(f"p/{language}.json").read_text("utf-8"))


def snapshot(folder="p"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def row(outcome, language):
    """Translated, drafted, missing, to review, stale and errors."""
    [line] = (line for line in outcome.out.splitlines() if line.startswith(f"{language} "))
    return line.split()[1:]


def test_two_releases(cli, save):
    save("en", EN), save("de", DE)
    assert "Training" not in cli("update", "p").err
    save("en", EN | NEW | {"a": "Open the old file"})
    before = snapshot()
    checked = cli("update", "p", "--check")
    assert (checked.status, row(checked, "de")) == (1, ["3", "0", "1", "0", "1", "0"])
    assert snapshot() == before
    assert not Path("cache").exists()

    second = cli("update", "p")
    assert (second.status, row(second, "de")) == (0, ["3", "1", "0", "1", "1", "0"])
    assert "de.json:2: stale: the source of a is now “Open the old file”" in second.out
    assert "--redraft" in second.out
    assert loaded("de") == DE | {"e": "Fenster öffnen"}
    assert Path("cache/projects").exists()

    before = snapshot()
    assert "Training" not in cli("update", "p").err
    assert snapshot() == before
    assert cli("update", "p", "--check").status == 0
    assert cli("update", "p", "--check", "--redraft").status == 1
    assert row(cli("update", "p", "--redraft"), "de")[3:5] == ["2", "0"]


def test_only_peoples_work_trains_again(cli, save):
    save("en", EN | NEW), save("de", DE)
    assert "Training" in cli("update", "p").err
    save("en", EN | {"a": "Open a file", "e": "Save the file", "f": "Save"})
    assert "Training" not in cli("update", "p").err
    assert loaded("de")["e"] == "Datei speichern"
    save("de", loaded("de") | {"e": "Datei sichern"})
    save("en", loaded("en") | {"g": "Save the file"})
    assert "Training" in cli("update", "p").err
    assert loaded("de")["g"] == "Datei sichern"


def test_a_renamed_key_gets_its_translation(cli, save):
    save("en", EN | {"old": "Good night"}), save("de", DE | {"old": "Gute Nacht"})
    cli("update", "p")
    save("en", EN | {"new": "Good night"})
    cli("update", "p")
    assert loaded("de") == DE | {"old": "Gute Nacht", "new": "Gute Nacht"}


def test_a_language_that_fails_stops_no_other(cli, save, write):
    save("en", EN | NEW), save("de", DE), save("cs", {})
    broken = write("p/da.json", '{"a": ')
    outcome = cli("update", "p")
    outcome.assert_refused("Not updated: cs, da", "--corpus")
    assert "da.json, line 1" in outcome.err
    assert row(outcome, "da") == ["failed"]
    assert (broken.read_text("utf-8"), loaded("cs"), len(loaded("de"))) == ('{"a": ', {}, 5)
    with pytest.raises(chiasm.ChiasmError, match="cs, da"):
        chiasm.update("p")


def test_a_sparse_variant_keeps_falling_back(cli, save):
    save("en", EN), save("de", DE), save("de-CH", {"b": "Datei schliessen"})
    assert "de-CH is left alone" in cli("update", "p").err
    assert len(loaded("de-CH")) == 1
    cli("update", "p", "--target-lang", "de-CH")
    assert len(loaded("de-CH")) == 4


def test_errors_are_counted_and_placed(cli, save):
    save("en", {"a": "Open {name}"}), save("de", {"a": "Öffnen"})
    outcome = cli("update", "p")
    assert (outcome.status, row(outcome, "de")[5]) == (0, "1")
    assert "de.json:2: error:" in outcome.out
    assert cli("check", "p").status == 1


@pytest.mark.parametrize(("source", "english"), [("app.pot", ""), ("en.po", "Open the file")])
def test_a_new_language_of_gettext(cli, write, msgfmt, source, english):
    write(f"p/po/{source}", POT.format(english))
    corpus = write("c.tsv", "en\tpl\nOpen the file\tOtwórz plik\n%d files\t%d plików\n")
    cli("update", "p", "--target-lang", "pl").assert_refused("--corpus", "--base")
    assert not Path("p/po/pl.po").exists()
    assert cli("update", "p", "--target-lang", "pl", "--corpus", corpus).status == 0
    opening, plural = catalogue = polib.pofile("p/po/pl.po")
    assert catalogue.metadata["Language"] == "pl"
    assert (opening.msgstr, opening.fuzzy) == ("Otwórz plik", True)
    assert len(plural.msgstr_plural) == 3
    msgfmt(Path("p/po/pl.po").read_bytes())
    assert cli("update", "p", "--check").status == 0


@pytest.mark.parametrize("step", range(1, 5))
def test_a_stop_at_any_write_leaves_each_file_old_or_new(cli, save, monkeypatch, step):
    save("en", EN | NEW), save("de", DE), save("nl", DE)
    shutil.copytree("p", "old")
    old = snapshot()
    cli("update", "p")
    new, replace, calls = snapshot(), Path.replace, iter(range(1, 99))
    shutil.rmtree("p"), shutil.copytree("old", "p")

    def stopping(path, target):
        if next(calls) == step:
            raise SystemExit(9)
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stopping)
        assert cli("update", "p").status == 9
    assert all(own in (old.get(path), new[path]) for path, own in snapshot().items())
    cli("update", "p")
    assert snapshot() == new


@pytest.mark.parametrize(
    ("arguments", "mention"),
    [
        (["nowhere"], "no such folder"),
        (["p"], "--target-lang"),
        (["p", "--target-lang", "../x"], "no language code"),
        (["p", "--target-lang", "en"], "the source language"),
    ],
)
def test_refusals(cli, save, arguments, mention):
    save("en", EN)
    cli("update", *arguments).assert_refused(mention)


def values_of(target):
    options = ReadOptions(target_language=target.language)
    values = read(target.path.read_bytes(), str(target.path), options).translations
    return {id: text for id, text in values.items() if text}


def is_accepted(path):
    command = {".po": "msgfmt -c -o scratch", ".xml": "aapt2 compile -o ."}.get(path.suffix)
    if command is None or not shutil.which(command.split()[0]):
        return None
    return subprocess.run([*command.split(), path], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("project", "language"), [("django", "pl"), ("uptime-kuma", "de"), ("antennapod", "pl")]
)
def test_a_real_project(releases, project, language):
    shutil.copytree(releases / project / "old", "p")
    targets = Layout(Path("p"), "en").targets([language])
    before = [(values_of(own), is_accepted(own.path)) for own in targets]
    chiasm.update("p", target_lang=language)
    for own in targets:
        shutil.copy(releases / project / "new" / own.source.relative_to("p"), own.source)
    [report] = chiasm.update("p", target_lang=language).languages
    assert report.drafted > 10
    assert any(": stale: " in note or ": changed: " in note for note in report.notes)
    for own, (values, was_accepted) in zip(targets, before, strict=True):
        assert values.items() <= values_of(own).items()
        assert is_accepted(own.path) or not was_accepted
    after = snapshot(), snapshot("cache")
    chiasm.update("p", target_lang=language)
    assert (snapshot(), snapshot("cache")) == after
