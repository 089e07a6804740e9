"""A source is never overwritten, and neither is a document that a person may have worked on."""

import io
import json
import os
import stat
from pathlib import Path

import docx
import pytest

from toys.office_files import word_file

OPEN, OFFEN = "Open the file\n", "Datei öffnen\n"
PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "Open the file"\nmsgstr ""\n'


def text(name):
    return Path(name).read_text("utf-8")


def visible_files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("[!.]*.*"))


def test_a_reviewed_entry_in_a_folder_stays(translate, write):
    write("job/a.po", PO.format("de"))
    translate("job", "job-de")
    reviewed = text("job-de/a.po").replace("#, fuzzy\n", "").replace("Datei öffnen", "Mach auf")
    write("job-de/a.po", reviewed)
    for options in [], ["--redraft"], ["--overwrite"]:
        assert translate("job", "job-de", *options).status == 0
        assert text("job-de/a.po") == reviewed


def edited(name, content, words="Mine."):
    if not name.endswith(".docx"):
        return content + f"\n{words}\n".encode()
    document, saved = docx.Document(io.BytesIO(content)), io.BytesIO()
    document.add_paragraph(words)
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("name", ["a.docx", "a.md", "a.html", "a.txt"])
def test_an_edited_document_is_not_replaced(translate, write, name):
    source = word_file(1) if name == "a.docx" else OPEN.encode()
    write(f"job/{name}", source)
    translate("job", "job-de")
    first = Path("job-de", name).read_bytes()
    write(f"job/{name}", edited(name, source, "More."))
    assert translate("job", "job-de").status == 0
    assert Path("job-de", name).read_bytes() != first
    write(f"job-de/{name}", mine := edited(name, first))
    translate("job", "job-de").assert_refused(name, "was edited", "--overwrite")
    assert Path("job-de", name).read_bytes() == mine
    assert translate("job", "job-de", "--overwrite").status == 0
    assert Path("job-de", name).read_bytes() != mine


def test_a_document_that_we_did_not_write_is_not_replaced_but_lines_are(translate, write):
    for name in "a.md", "a.txt":
        write(name, OPEN), write(f"de-{name}", "Mine\n")
    translate("a.md", "de-a.md").assert_refused("not written by chiasm", "--overwrite")
    translate("a.txt", "de-a.md", "--format", "lines").assert_refused("--overwrite")
    assert translate("a.txt", "de-a.txt").status == 0
    assert (text("de-a.md"), text("de-a.txt")) == ("Mine\n", OFFEN)
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.yml"])
def test_translating_in_place_twice_changes_nothing(translate, write, name):
    key = "a: " * (name == "a.yml")
    write(name, key + OPEN)
    for _ in range(2):
        assert translate(name, name).status == 0
        assert text(name) == key + OFFEN
    write(name, key + "Fenster öffnen\n")
    translate(name, name).assert_refused("was edited")
    write(name, key + "Close the file\n")
    translate(name, name)
    assert text(name) == key + "Datei schließen\n"


@pytest.mark.parametrize(
    ("link", "leads_to", "source", "output"),
    [
        ("de/z.md", "../en/z.md", "en", "de"),
        ("de/z.md", "../en/a.md", "en", "de"),
        ("de/z.md", "../en/z.md", "en/z.md", "de/z.md"),
        ("de", "en", "en", "de"),
        ("de", "en", "en/z.md", "de/z.md"),
    ],
)
def test_a_link_to_a_source_is_refused(translate, write, symlink, link, leads_to, source, output):
    write("en/a.md", OPEN), write("en/z.md", OPEN)
    Path(link).parent.mkdir(exist_ok=True)
    symlink(link, leads_to)
    translate(source, output, "--overwrite").assert_refused("is the source file")
    assert text("en/a.md") == text("en/z.md") == OPEN
    assert link == "de" or not Path("de/a.md").exists()


def test_an_output_that_falls_on_another_source_is_refused(translate, write):
    write("p/en/a.md", OPEN), write("p/en/z.md", OPEN), write("p/en/en/z.md", "Close the file\n")
    translate("p/en", "p").assert_refused("is the source file")
    assert visible_files("p") == ["en/a.md", "en/en/z.md", "en/z.md"]
    assert text("p/en/z.md") == OPEN


def test_a_doubtful_line_stays_when_there_is_no_other_copy(translate, write):
    write("n.txt", f"{OPEN} Zork the blorp\n")
    translate("n.txt", "n.txt", "--min-confidence", 0.8)
    assert text("n.txt") == f"{OFFEN} Zork the blorp\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fr.po", PO.format("fr")),
        ("fr/LC_MESSAGES/a.po", PO.format("")),
        ("fr.json", '{"a": "Ouvrir le fichier"}'),
        ("de.json", '{"a": "Datei öffnen"}'),
        ("values-fr/strings.xml", '<resources><string name="a">Ouvrir</string></resources>'),
        ("package.json", '{"name": "app", "description": "Open the file"}'),
        (
            "ci.yml",
            "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    name: Open the file\n",
        ),
        ("pom.xml", "<project/>"),
        ("messages.pot", PO.format("")),
    ],
)
def test_another_language_and_settings_are_left_alone(translate, write, name, content):
    write("po/de.po", PO.format("de_AT")), write(f"po/{name}", content)
    outcome = translate("po", "po")
    assert outcome.status == 0
    assert f"Left alone: {Path('po', name)}" in outcome.err
    assert "1 translated, 0 of other kinds passed over, 1 left alone" in outcome.err
    assert text(f"po/{name}") == content
    assert "Datei öffnen" in text("po/de.po")
    if "fr" in name:
        translate(f"po/{name}", f"po/{name}").assert_refused(" fr, but the model")


def test_a_name_that_only_looks_like_a_language_is_translated(translate, write):
    write("my.json", json.dumps({"a": OPEN.strip()}))
    assert translate("my.json", "out.json").status == 0


def test_our_outputs_are_not_inputs(translate, write):
    write("docs/a.md", OPEN), write("docs/b.txt", OPEN)
    translate("docs", "docs/de")
    write("docs/de/notes.md", "Meine Notizen\n")
    outcome = translate("docs", "docs/de-AT")
    assert visible_files("docs/de-AT") == ["a.md", "b.txt"]
    assert "3 earlier translations passed over" in outcome.err
    assert translate("docs/de", "again").status == 0
    assert visible_files("again") == ["a.md", "b.txt", "notes.md"]


def test_a_linked_folder_is_passed_over(translate, write, symlink):
    write("docs/a.md", OPEN), write("else/c.md", OPEN)
    symlink("docs/more", "../else")
    assert "1 linked folders passed over" in translate("docs", "de").err
    assert visible_files("de") == ["a.md"]


@pytest.mark.parametrize(
    ("source", "output"),
    [("a.docx", "a.json"), ("a.docx", "a.txt"), ("a.docx", "a.pdf"), ("a.txt", "b.docx")],
)
def test_a_name_of_another_format_is_refused(translate, write, source, output):
    write(source, word_file(1) if source == "a.docx" else OPEN)
    translate(source, output).assert_refused(output, "does not convert")
    assert not Path(output).exists()


@pytest.mark.parametrize("suffix", [".md", ".txt", ".yml"])
def test_a_name_of_251_bytes(translate, write, suffix):
    name = "ä" * 100 + "x" * (51 - len(suffix)) + suffix
    write(f"en/{name}", f"a: {OPEN}"), write("de/.DS_Store", "")
    for _ in range(2):
        assert translate("en", "de").status == 0
    assert "öffnen" in text(f"de/{name}")


@pytest.mark.skipif(os.name == "nt", reason="needs Unix permissions")
def test_the_record_is_as_private_as_its_target(translate, write):
    write("en.json", json.dumps({"a": OPEN})), write("de.json", "{}").chmod(0o600)
    translate("en.json", "de.json")
    assert stat.S_IMODE(Path(".de.json.chiasm").stat().st_mode) == 0o600


def test_strings_are_paired_by_key(cli, write):
    source = write("en.json", '{"a": "Open", "b": "Close", "c": "Save"}')
    target = write("de.json", '{"b": "Schließen", "a": "Öffnen"}')
    assert cli("pair", source, target).out.splitlines()[1:3] == [
        "Open\tÖffnen\tno\t1.00",
        "Close\tSchließen\tno\t1.00",
    ]


def test_our_own_draft_of_a_document_is_not_paired(cli, translate, write):
    write("a.md", OPEN)
    translate("a.md", "b.md")
    cli("pair", "a.md", "b.md").assert_refused("own draft")
