"""Sources that have targets of their own: templates, and Xcode's catalogue of all languages."""

import json
from pathlib import Path

import pytest

from chiasm.formats.table import read
from chiasm.formats.unit import State
from chiasm.jobs.update import models
from toys.catalogues import catalogue, plural, string

OPEN = "Open the file"
TEMPLATES = {
    "en.po": f'msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "{OPEN}"\nmsgstr "{OPEN}"\n',
    "app.pot": f'msgid "{OPEN}"\nmsgstr ""\n',
    "app_en.ts": f'<TS language="en_US"><context><name>A</name><message><source>{OPEN}</source>'
    f"<translation>{OPEN}</translation></message></context></TS>",
    "messages.xlf": '<xliff version="1.2"><file source-language="en" original="a"><body>'
    f'<trans-unit id="a"><source>{OPEN}</source></trans-unit></body></file></xliff>',
    "messages.en.xlf": '<xliff version="2.0" srcLang="en" trgLang="en"><file id="f"><unit id="a">'
    f'<segment state="final"><source>{OPEN}</source><target>{OPEN}</target></segment></unit>'
    "</file></xliff>",
}
OUTPUTS = ["de.po", "de.po", "app_de.ts", "messages.de.xlf", "messages.de.xlf"]
PATH = Path("p/Localizable.xcstrings")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "output"), list(zip(TEMPLATES, OUTPUTS, strict=True)))
def test_a_template_starts_a_language(translate, cli, write, name, output):
    write(f"p/{name}", TEMPLATES[name])
    assert cli("update", "p", "--target-lang", "de", "--check").status == 1
    assert translate(f"p/{name}", f"p/{output}").status == 0
    file = read(Path("p", output).read_bytes(), output)
    assert [pair.target for pair in file.languages] == ["de"]
    assert [(unit.target, unit.state) for unit in file.units] == [
        ("Datei öffnen", State.UNREVIEWED)
    ]
    assert (b"nplurals=2" in file.content) == output.endswith(".po")
    assert cli("update", "p", "--check").status == 0


def entries():
    strings = json.loads(PATH.read_bytes())["strings"]
    return {key: entry["localizations"] for key, entry in strings.items()}


def test_a_catalogue_through_two_releases(cli, write):
    done = {"en": string(OPEN), "de": string("Datei öffnen"), "fr": string("Ouvrir le fichier")}
    write(PATH, catalogue({"a": done, "b": {"en": string(OPEN)}}))
    assert cli("update", "p").status == 0
    assert entries()["a"] == done
    assert entries()["b"]["de"] == string("Datei öffnen", "needs_review")
    assert entries()["b"]["fr"] == string("Ouvrir le fichier", "needs_review")
    record = PATH.with_name(f".{PATH.name}.chiasm")
    marks = [line.split()[::3] for line in record.read_text("utf-8").splitlines()[3:]]
    assert marks == [["kept", "de/a"], ["draft", "de/b"], ["kept", "fr/a"], ["draft", "fr/b"]]

    changed = entries()
    changed["a"]["en"], changed["b"]["en"] = string("Open it"), plural(one=OPEN, other=OPEN)
    write(PATH, catalogue(changed))
    out = cli("update", "p").out
    assert "stale: the source of de/a" in out
    assert "stale: the source of fr/a" in out
    assert entries()["a"] == changed["a"]
    assert entries()["b"]["de"] == plural("needs_review", one="Datei öffnen", other="Datei öffnen")
    before = PATH.read_bytes(), record.read_bytes()
    assert "Training" not in cli("update", "p").err
    assert (PATH.read_bytes(), record.read_bytes()) == before


def test_a_catalogue_is_translated_into_another_file(translate, write):
    write("a.xcstrings", catalogue({OPEN: {"fr": string("Ouvrir")}, "Save the file": {}}))
    PATH.parent.mkdir()
    assert translate("a.xcstrings", PATH).status == 0
    write(PATH, catalogue(entries() | {OPEN: {"de": string("Mach auf")}}))
    write("a.xcstrings", catalogue({OPEN: {"fr": string("Ouvrir")}, "Close the file": {}}))
    assert translate("a.xcstrings", PATH).status == 0
    assert entries() == {
        "Close the file": {"de": string("Datei schließen", "needs_review")},
        OPEN: {"de": string("Mach auf"), "fr": string("Ouvrir")},
    }


def test_a_catalogue_is_checked_and_learned_from(cli, write):
    write(PATH, catalogue({"Open %@": {"de": string("%@ öffnen"), "fr": string("Ouvrir")}}))
    found = cli("check", PATH, "--json")
    assert {json.loads(line)["target"] for line in found.out.splitlines()} == {"Ouvrir"}
    assert cli("check", PATH, "--target-lang", "de").status == 0
    assert "de, fr. Choose one" in cli("train", PATH, "-o", "m").err
    assert cli("train", PATH, "-o", "m", "--target-lang", "de").status == 0
    assert cli("check", PATH, "--model", "m").status == 0
    assert cli("translate", "m", write("a.txt", "Open %@\n")).out == "%@ öffnen\n"


def test_strings_in_lproj_folders(cli, write):
    write("p/en.lproj/Localizable.strings", f'"a" = "{OPEN}";\n"b" = "{OPEN}";\n')
    target = Path(write("p/de.lproj/Localizable.strings", ""))
    target.write_text('"a" = "Datei öffnen";\n', "utf-16")
    assert cli("pair", "p/en.lproj/Localizable.strings", target, "-o", "a.tsv").status == 0
    assert "Datei öffnen" in Path("a.tsv").read_text("utf-8")
    assert cli("update", "p").status == 0
    assert target.read_text("utf-16") == '"a" = "Datei öffnen";\n"b" = "Datei öffnen";\n'
    assert cli("check", "p").status == 0
