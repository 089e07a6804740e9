"""An existing target is updated, and our drafts are told from people's work."""

import json
import shutil
from pathlib import Path

import pytest
from lxml import etree

import chiasm
from chiasm.formats.record import Record
from chiasm.formats.table import read
from chiasm.jobs.fill import updating

OPEN, CLOSE, SAVE = "Open the file", "Close the file", "Save the file"
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
#: For each suffix: the start of a file, an entry with its key, source and text, and the end.
LAYOUTS = {
    ".json": ("{\n", '  "{0}": "{2}",\n', "}\n"),
    ".yml": ("", "{0}: {2}\n", ""),
    ".properties": ("# é\n", "{0}={2}\n", ""),
    ".xml": ("<resources>\n", '  <string name="{0}">{2}</string>\n', "</resources>\n"),
    ".resx": ("<root>\n", '  <data name="{0}"><value>{2}</value></data>\n', "</root>\n"),
    ".strings": ("/* é */\n\n", '"{0}" = "{2}";\n', ""),
    ".po": (HEADER, '\nmsgid "{1}"\nmsgstr "{2}"\n', ""),
    ".csv": ("source,target\n", "{1},{2}\n", ""),
    ".tsv": ("source\ttarget\n", "{1}\t{2}\n", ""),
    ".ts": (
        '<TS language="de">\n<context><name>A</name>\n',
        "<message><source>{1}</source><translation{3}>{2}</translation></message>\n",
        "</context></TS>\n",
    ),
    ".xlf": (
        '<xliff version="1.2"><file original="a"><body>\n',
        '<trans-unit id="{0}"><source>{1}</source><target>{2}</target></trans-unit>\n',
        "</body></file></xliff>\n",
    ),
}
KEYED = [".strings", ".resx", ".json", ".yml", ".properties", ".xml"]


def entries(suffix, *rows):
    start, entry, end = LAYOUTS[suffix]
    marks = ("" if text else ' type="unfinished"' for *_, text in rows)
    return (
        start
        + "".join(entry.format(*row, mark) for row, mark in zip(rows, marks, strict=True))
        + end
    )


def source_file(suffix, **texts):
    return entries(suffix, *((key, text, text * (suffix in KEYED)) for key, text in texts.items()))


def values(name):
    return list(read(Path(name).read_bytes(), name).translations.values())


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")


def snapshot():
    return {
        path: (path.read_bytes(), path.stat().st_ino)
        for path in Path().rglob("*")
        if path.is_file()
    }


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_only_what_is_missing_is_drafted(translate, write, suffix):
    write(f"en{suffix}", source_file(suffix, a=OPEN, b=CLOSE, c=SAVE))
    rows = ("a", OPEN, "Mach auf"), ("c", SAVE, "Sichern"), ("z", "Gone", "Weg")
    target = write(f"de{suffix}", before := entries(suffix, *rows))
    assert "Units: 1 filled" in translate(f"en{suffix}", target).err
    assert values(target.name) == ["Mach auf", "Datei schließen", "Sichern", "Weg"]
    lines = iter(target.read_text("utf-8").splitlines())
    assert all(line in lines for line in before.splitlines())
    once = snapshot()
    assert "Units: 0 filled" in translate(f"en{suffix}", target).err
    assert snapshot() == once


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_our_drafts_follow_the_source_and_an_edited_one_stays(translate, write, suffix):
    write(f"en{suffix}", source_file(suffix, a=OPEN, b=CLOSE, c="Open the window"))
    translate(f"en{suffix}", f"de{suffix}")
    edit(f"de{suffix}", "Datei öffnen", "Mach auf")
    write(f"en{suffix}", source_file(suffix, a=OPEN, b=SAVE))
    assert translate(f"en{suffix}", f"de{suffix}").status == 0
    assert values(f"de{suffix}") == ["Mach auf", "Datei speichern"]


@pytest.mark.parametrize("suffix", LAYOUTS)
@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_losing_the_record_loses_no_translation(translate, write, suffix, options):
    write(f"en{suffix}", source_file(suffix, a=OPEN, b=CLOSE))
    translate(f"en{suffix}", f"de{suffix}")
    edit(f"de{suffix}", "Datei öffnen", "Mach auf")
    Path(f".de{suffix}.chiasm").unlink()
    assert translate(f"en{suffix}", f"de{suffix}", *options).status == 0
    assert values(f"de{suffix}") == ["Mach auf", "Datei schließen"]


def test_a_correction_reaches_an_untouched_draft(cli, write, strings_model, tmp_path):
    model = shutil.copytree(strings_model, tmp_path / "model")
    source, target = write("en.json", json.dumps({"a": OPEN})), tmp_path / "de.json"
    cli("translate", model, source, "-o", target)
    cli("learn", model, OPEN, "Mach auf")
    cli("translate", model, source, "-o", target)
    assert json.loads(target.read_bytes()) == {"a": "Mach auf"}


@pytest.mark.parametrize("suffix", [".json", ".xml", ".xlf"])
@pytest.mark.parametrize("was_ours", [False, True])
def test_a_stale_translation_is_kept_and_reported(translate, write, suffix, was_ours):
    names = f"en{suffix}", f"de{suffix}"
    write(names[0], source_file(suffix, a=OPEN))
    if not was_ours:
        write(names[1], entries(suffix, ("a", OPEN, "Mach auf")))
    assert "stale" not in translate(*names).err
    if was_ours:
        edit(names[1], "Datei öffnen", "Mach auf")
    write(names[0], source_file(suffix, a=CLOSE))
    for _ in range(2):
        assert "has 1 stale translation" in translate(*names).err
        assert values(names[1]) == ["Mach auf"]
    assert "stale" not in translate(*names, "--redraft").err
    assert values(names[1]) == ["Datei schließen"]


@pytest.mark.parametrize("remedy", ["edit", "approve", "revert"])
def test_a_translation_stops_being_stale(translate, write, remedy):
    write("en.json", json.dumps({"a": OPEN})), write("de.json", '{"a": "Auf"}')
    translate("en.json", "de.json")
    write("en.json", json.dumps({"a": CLOSE}))
    assert "stale" in translate("en.json", "de.json").err
    if remedy == "edit":
        edit("de.json", "Auf", "Zu")
    elif remedy == "approve":
        edit(".de.json.chiasm", Path(".de.json.chiasm").read_text("utf-8").splitlines()[-1], "")
    else:
        write("en.json", json.dumps({"a": OPEN}))
    assert "stale" not in translate("en.json", "de.json").err


def test_a_record_works_with_conflict_markers_and_other_line_ends(translate, write):
    write("en.json", json.dumps({"a": OPEN, "b\n" + "long " * 30: CLOSE}))
    translate("en.json", "de.json")
    *head, first, second = Path(".de.json.chiasm").read_text("utf-8").splitlines()
    merged = [*head, "<<<<<<< HEAD", first, "=======", "draft 0 0 a", second, ">>>>>>> other"]
    write(".de.json.chiasm", "\ufeff" + "\r\n".join(merged))
    target = read(Path("de.json").read_bytes(), "de.json")
    assert Record.of(Path("de.json")).drafts_in(target) == set(target.translations)


def test_a_record_of_this_release_is_read(translate, write):
    write("en.json", json.dumps({"a": SAVE, "b": CLOSE, "c": OPEN}))
    write("de.json", json.dumps({"a": "Datei öffnen", "b": "Zu", "c": "Auf"}))
    shutil.copy(Path(__file__).parent / "record-1.chiasm", ".de.json.chiasm")
    assert (
        "2 stale translations, whose source has changed: b, c."
        in translate("en.json", "de.json").err
    )
    assert values("de.json") == ["Datei speichern", "Zu", "Auf"]


def test_what_a_threshold_left_in_the_source_language_is_drafted_later(translate, write):
    write("en.json", json.dumps({"a": OPEN, "b": "Save the window"}))
    translate("en.json", "de.json", "--min-confidence", 0.99)
    assert values("de.json") == ["Datei öffnen", "Save the window"]
    translate("en.json", "de.json")
    assert "Save the window" not in values("de.json")


def test_an_edit_that_is_saved_during_the_run_is_not_lost(translate, write, monkeypatch):
    write("en.json", json.dumps({"a": OPEN, "b": CLOSE})), write("de.json", '{"a": "Auf"}')
    draft = updating.drafts_for

    def while_a_person_saves(*arguments):
        edit("de.json", "Auf", "Mach auf")
        return draft(*arguments)

    monkeypatch.setattr(updating, "drafts_for", while_a_person_saves)
    translate("en.json", "de.json").assert_refused("was changed while")
    assert values("de.json") == ["Mach auf"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("de.json", '{"a": "Auf" <<<', "line 1"),
        ("fr.json", '{"z": "Ouvrir"}', "is in fr"),
        ("package.json", '{"name": "app"}', "settings"),
    ],
)
def test_a_target_that_cannot_be_updated_is_refused(translate, write, name, content, cause):
    write("en.json", json.dumps({"a": OPEN})), write(name, content)
    translate("en.json", name).assert_refused(name, cause, "--overwrite")
    assert Path(name).read_text("utf-8") == content
    translate("en.json", name, "--overwrite")
    assert values(name) == ["Datei öffnen"]


def test_a_translation_that_the_source_has_gained_replaces_our_draft(translate, write):
    write("a.po", source_file(".po", a=OPEN))
    translate("a.po", "b.po")
    write("a.po", entries(".po", ("a", OPEN, "Mach auf")))
    translate("a.po", "b.po")
    assert Path("b.po").read_text("utf-8").endswith(Path("a.po").read_text("utf-8")[len(HEADER) :])


PLURAL = """<resources>
  <string name="open">Open the file</string>
  <plurals name="new">{}</plurals>
</resources>"""
ENGLISH = {"one": "%2$s has a new episode", "other": "%2$s has %1$d new episodes"}
POLISH = {
    "one": "%2$s ma nowy odcinek",
    "few": "%2$s ma nowe odcinki",
    "many": "%2$s ma %1$d nowych odcinków",
    "other": "%2$s ma %1$d nowego odcinka",
}


def with_plural(forms):
    return PLURAL.format("".join(f'<item quantity="{q}">{t}</item>' for q, t in forms.items()))


@pytest.mark.parametrize("options", [[], ["--target-lang", "pl"]])
def test_polish_keeps_its_four_forms(cli, write, tmp_path, options):
    source = write("values/strings.xml", with_plural(ENGLISH))
    before = with_plural(POLISH).replace(OPEN, "Otwórz plik")
    target, model = write("values-pl/strings.xml", before), tmp_path / "model"
    assert cli("train", source, target, "-o", model, "--no-tune", *options).status == 0
    assert chiasm.Translator(model).languages[1] == "pl"
    assert cli("translate", model, source, "-o", target).status == 0
    assert target.read_text("utf-8") == before
    fresh = etree.fromstring(cli("translate", model, source).out.encode())
    assert {item.get("quantity"): item.text for item in fresh.iter("item")} == POLISH


@pytest.mark.parametrize(
    ("project", "source", "target"),
    [
        ("uptime-kuma", "en.json", "de-DE.json"),
        ("antennapod", "values/strings.xml", "values-pl/strings.xml"),
    ],
)
def test_a_real_release(cli, releases, tmp_path, project, source, target):
    old = shutil.copytree(releases / project / "old", tmp_path / "old")
    cli("train", old / source, old / target, "-o", tmp_path / "model", "--no-tune")
    before = (old / target).read_bytes()
    shutil.copy(releases / project / "new" / source, old / source)
    assert cli("translate", tmp_path / "model", old / source, "-o", old / target).status == 0
    ours, theirs = (read((old / name).read_bytes(), name) for name in (source, target))
    assert read(before, target).translations.items() <= theirs.translations.items()
    assert [u.id for u in theirs.updated_from(ours).units if u.state.name == "EMPTY"] == []
    lines = iter(line.rstrip(b",") for line in theirs.content.splitlines())
    changed = [line for line in before.splitlines() if b"<resources" not in line]
    assert all(line.rstrip(b",") in lines for line in changed)
