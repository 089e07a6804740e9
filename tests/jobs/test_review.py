"""`translate -o x.xlf`, a reviewer, and `merge`."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import pytest
from lxml import etree

import chiasm
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import State
from chiasm.jobs.reading import read_segments
from chiasm.training.inputs.memory_files import read_memory
from toys.office_files import word_file

NS = "{urn:oasis:names:tc:xliff:document:1.2}"
SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
PAGE = "# Open the file\n\nClose *the* door. Open the [window](a.md) `now`.\n\nSave the file\n"
SECOND = 'Mach das <g id="2">Fenster</g> <x id="3"/> auf.'
PO = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"

msgid "Close the window"
msgstr "Zu damit"

msgctxt "menu"
msgid "Close the window"
msgstr ""

msgid "Open the door. Save the window now."
msgstr ""

msgid "Open %d file"
msgid_plural "Open %d files"
msgstr[0] ""
msgstr[1] ""
"""
STRINGS = {
    "a": "Open the file",
    "b": "<p>Close the door.  Save the {name}.</p>",
    "c": "https://example.org",
    "d": " Ring\x07 the <g1> file\nOpen the window ",
    "e": "",
    "f": "{n, plural, one {Open # file} other {Open # files}}",
}
SOURCES = {
    "a.md": PAGE + "\n**Open the door. Close it.**\n\nCafe\u0301 & <b>the</b> file\n",
    "a.html": "<p>Open the <b>file</b>.<br>Close it. <img alt='Save the file'></p>",
    "a.docx": word_file(3),
    "a.txt": "Open the file\r\n\r\n  Close the door. Save it.\r\nOpen <x1/> it",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Open the file.</i> Close it.\n",
    "a.json": json.dumps(STRINGS),
    "a.po": PO,
    "a.strings": '"a" = "Open the file";\n"b" = "Close %@. Save it.";\n',
    "a.xcstrings": '{"sourceLanguage": "en", "strings": {"Open the door": {}}, "version": "1.0"}',
    "a.csv": "en,de\nOpen the file,\nSave the file,Sichern\nClose it. Open it.,\n",
}


def edit(changes, state=None, name="a.xlf"):
    """Give units, by id, these targets as XML. None leaves the text."""
    tree = etree.parse(name)
    for id, content in changes.items():
        target = tree.find(f".//{NS}trans-unit[@id='{id}']/{NS}target")
        if content is not None:
            new = etree.fromstring(f'<t xmlns="{NS[1:-1]}">{content}</t>')
            target.text, target[:] = new.text, list(new)
        if state:
            target.set("state", state)
    tree.write(name, encoding="utf-16")


def text_of(name):
    return Path(name).read_text("utf-8")


@pytest.fixture
def page(translate, write):
    write("a.md", PAGE)
    assert translate("a.md", "a.xlf").status == 0


@pytest.fixture
def merge(cli):
    return lambda *more, suffix=".md": cli(
        "merge", f"a{suffix}", "a.xlf", "-o", f"de{suffix}", *more
    )


@pytest.mark.parametrize("options", [(), ("--min-confidence", "0.8")])
@pytest.mark.parametrize("name", SOURCES)
def test_an_unedited_xliff_gives_what_translate_gives(translate, merge, write, name, options):
    suffix = write(name, SOURCES[name]).suffix
    assert translate(name, f"direct{suffix}", *options).status == 0
    assert translate(name, "a.xlf", *options).status == 0
    first = Path("a.xlf").read_bytes()
    outcome = merge(suffix=suffix)
    assert (outcome.status, "Units: 0 reviewed" in outcome.err) == (0, True), outcome
    assert Path(f"de{suffix}").read_bytes() == Path(f"direct{suffix}").read_bytes()
    assert translate(name, f"de{suffix}").status == translate(name, "a.xlf", *options).status == 0
    assert Path("a.xlf").read_bytes() == first


def test_units_have_states_origins_and_codes(page):
    known, _, coded, _ = etree.parse("a.xlf").iter(f"{NS}trans-unit")
    for unit, qualifier, origin in (
        (known, "exact-match", "memory"),
        (coded, "mt-suggestion", "decoder"),
    ):
        assert unit.find(f"{NS}target").get("state") == "needs-review-translation"
        assert unit.find(f"{NS}target").get("state-qualifier") == qualifier
        assert f"from the {origin}" in unit.findtext(f"{NS}note")
        assert (unit.find(f"{NS}alt-trans").get("match-quality") == "100%") == (unit is known)
    assert [code.tag for code in coded.find(f"{NS}source")] == [f"{NS}g", f"{NS}x"]


def test_edits_are_merged_and_then_guarded(page, merge, translate):
    assert translate("a.md", "de.md").status == 0
    edit({"2.2": SECOND, "3.1": ""})
    edit({"1.1": None}, "translated")
    assert "2 reviewed, 1 unreviewed, 1 empty" in merge().err
    assert "Mach das [Fenster](a.md) `now` auf.\n\nSave the file\n" in text_of("de.md")
    translate("a.md", "de.md").assert_refused("a reviewer's work", "--overwrite")
    edit({"3.1": "Sichern"})
    assert (merge().status, text_of("de.md")[-8:]) == (0, "Sichern\n")
    Path("de.md").write_text("Von Hand")
    merge().assert_refused("--overwrite")
    assert merge("--overwrite").status == 0


def test_merged_lines_are_guarded(translate, write, merge):
    write("a.txt", "Open the file\n")
    translate("a.txt", "a.xlf")
    edit({"1.1": "Auf damit"})
    assert merge(suffix=".txt").status == 0
    translate("a.txt", "de.txt").assert_refused("--overwrite")
    assert text_of("de.txt") == "Auf damit\n"


@pytest.mark.parametrize("skip", [(), ("--skip", "tags")])
def test_an_error_lets_nothing_be_written(page, merge, skip):
    edit({"2.2": "Mach das Fenster auf."})
    outcome = merge(*skip)
    assert (outcome.status, Path("de.md").exists()) == (1, False)
    assert outcome.out.startswith("a.xlf:") and "not written" in outcome.err


def test_a_changed_source_is_refused_until_the_xliff_follows_it(page, merge, translate, write):
    edit({"2.2": SECOND, "3.1": "Sichern"})
    write("a.md", "New text\n\n`x` *a* door. Open the [window](b.md) `now`.\n")
    merge().assert_refused("has changed", "chiasm translate")
    assert "no longer has 1 sentence" in translate("a.md", "a.xlf", "--overwrite").err
    assert merge().status == 0
    assert "Mach das [Fenster](b.md) `now` auf." in text_of("de.md")
    write("a.md", PAGE)
    translate("a.md", "a.xlf")
    assert (merge().status, text_of("de.md")[-8:]) == (0, "Sichern\n")
    assert "translate=" not in text_of("a.xlf")


def test_an_edit_stays_with_its_own_repeat(translate, write, merge):
    write("a.md", "One\n\nOpen\n\nTwo\n\nOpen\n")
    translate("a.md", "a.xlf")
    edit({"4.1": "Offen"})
    write("a.md", "Two\n\nOpen\n\nOne\n\nOpen\n")
    translate("a.md", "a.xlf")
    assert merge().status == 0
    assert [line == "Offen" for line in text_of("de.md").split()] == [False, True, False, False]


def test_another_xliff_is_not_replaced(translate, write):
    write("a.md", PAGE)
    write("a.xlf", '<xliff version="1.2"><file><body/></file></xliff>')
    translate("a.md", "a.xlf").assert_refused("--overwrite")
    assert translate("a.md", "a.xlf", "--overwrite").status == 0


def segmented(tree, as_trados):
    """Do as a CAT tool does. Trados keeps neither ids nor notes, and has its own states."""
    for number, unit in enumerate(list(tree.iter(f"{NS}trans-unit"))):
        source, target = unit[:2]
        source.addnext(divided := deepcopy(source))
        divided.tag = f"{NS}seg-source"
        for side in divided, target:
            marker = etree.Element(f"{NS}mrk", mtype="seg", mid=str(number))
            marker.text, marker[:] = side.text, list(side)
            side.text, side[:] = None, [marker]
        del unit.attrib["extradata"]
        if as_trados:
            unit.set("id", f"guid-{9 - number}")
            target.attrib.clear()
            del unit[3:]
            for code in unit.iter(f"{NS}g", f"{NS}x"):
                code.set("id", f"pt{number}{code.get('id')}")
            definitions = etree.SubElement(unit, f"{SDL}seg-defs")
            etree.SubElement(definitions, f"{SDL}seg", id=str(number), conf="Translated")
            unit.addprevious(structure := etree.Element(f"{NS}trans-unit", translate="no"))
            etree.SubElement(etree.SubElement(structure, f"{NS}source"), f"{NS}x", id="s")
    if as_trados:
        etree.strip_elements(tree, f"{NS}header")


@pytest.mark.parametrize("as_trados", [False, True])
def test_it_takes_what_cat_tools_save(page, merge, write, as_trados):
    edit({"2.2": SECOND})
    merge()
    expected, tree = text_of("de.md"), etree.parse("a.xlf")
    Path("de.md").unlink()
    segmented(tree, as_trados)
    tree.write("a.xlf")
    assert (merge().status, text_of("de.md")) == (0, expected)
    write("a.md", PAGE.replace("door", "gate"))
    merge().assert_refused("has changed")


def test_peoples_values_stay_unless_overwritten(translate, write, merge):
    write("a.json", '{"a": "Open the file", "b": "Close the file", "c": "Save the file"}')
    write("de.json", '{"a": "Auf", "b": "Zu"}')
    translate("a.json", "a.xlf")
    edit({"1.1": "Aufmachen", "3.1": "Sichern"})
    assert "1 reviewed unit (a)" in merge(suffix=".json").err
    assert json.loads(text_of("de.json")) == {"a": "Auf", "b": "Zu", "c": "Sichern"}
    assert merge("--overwrite", suffix=".json").status == translate("a.json", "de.json").status == 0
    assert json.loads(text_of("de.json")) == {"a": "Aufmachen", "b": "Zu", "c": "Sichern"}


def test_only_reviewed_units_are_learned(page, cli, strings_model):
    edit({"2.2": SECOND})
    shutil.copytree(strings_model, "model")
    Path(".a.xlf.chiasm").unlink()  # the XLIFF travels alone
    outcome = cli("train", "a.xlf", "-o", "model", "--add", "--no-tune")
    assert "3 units with a draft by chiasm" in outcome.err
    chiasm.Translator("model").translate_file("a.md", "b.xlf")
    matches = etree.parse("b.xlf").iterfind(f".//{NS}target[@state-qualifier='exact-match']")
    assert [target.getparent().get("id") for target in matches] == ["1.1", "2.2", "3.1"]
    assert chiasm.merge("a.md", "b.xlf", "de.md").is_written
    assert "Mach das [Fenster](a.md) `now` auf." in text_of("de.md")


def test_a_sentence_is_learned_with_its_context_and_plural_form(translate, write):
    write("a.po", PO)
    translate("a.po", "a.xlf")
    edit({"2.1": "Zu", "5.1": "%d Dateien auf"})
    [memory] = read_memory(Path("a.xlf"), "utf-8", LanguagePair())
    learned = [
        (u.target, u.context, u.plural_form) for u in memory.units if u.state is State.REVIEWED
    ]
    assert learned == [("Zu", "menu", None), ("%d Dateien auf", "", 1)]


@pytest.mark.parametrize("suffix", ["docx", "md"])
def test_a_real_manual_from_pairing_to_delivery(releases, cli, tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    old = [releases / f"manual/old/manual.{code}.{suffix}" for code in ("en", "de")]
    source, merged = releases / f"manual/new/manual.en.{suffix}", Path(f"de.{suffix}")
    chiasm.pair(*old, "old.tmx", source_lang="en", target_lang="de")
    translator = chiasm.train("old.tmx", "model", tune=False)
    assert cli("count", "model", source).status == 0
    for output in "a.xlf", f"direct.{suffix}":
        translator.translate_file(source, output)
    assert chiasm.merge(source, "a.xlf", merged).is_written
    assert merged.read_bytes() == Path(f"direct.{suffix}").read_bytes()
    tree = etree.parse("a.xlf")
    drafts = tree.findall(f".//{NS}target[@state-qualifier='mt-suggestion']")
    for target in drafts:
        target.text = f"Geprüft {target.text or ''}"
    tree.write("a.xlf")
    assert cli("check", "a.xlf").status == 0
    assert chiasm.merge(source, "a.xlf", merged).reviewed == len(drafts) > 0
    assert sum(text.count("Geprüft") for text in read_segments(merged, "utf-8")) == len(drafts)
