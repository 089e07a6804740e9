from pathlib import Path

import pytest

import chiasm
from chiasm.formats.language_pair import LanguagePair
from chiasm.jobs.pair.twins import find_twins
from chiasm.training.inputs.paths import read_inputs

HUT = "The hut was built in 1921 by Anna Keller.", "Die Hütte wurde 1921 von Anna Keller gebaut."
BEDS = "It has 48 beds in 12 rooms.", "Sie hat 48 Betten in 12 Zimmern."
CODES = ("--source-lang", "en", "--target-lang", "de")


@pytest.fixture
def folders(write, tmp_path):
    for code, hut, beds in zip(("en", "de"), HUT, BEDS, strict=True):
        write(f"{code}/a/hut.md", hut)
        write(f"{code}/=beds.{code}.html", f"<p>{beds}</p>")
        write(f"{code}/logo.png", b"\x89PNG")
        write(f"{code}/LICENSE.txt", "The same text.")
    return tmp_path / "en", tmp_path / "de"


def pairs_in(path):
    return [(p.source, p.target) for p in read_inputs([path], "utf-8", LanguagePair()).pairs]


@pytest.mark.parametrize(
    ("name", "mark"),
    [("m.tsv", "\t'=beds.en.html\n"), ("m.csv", ",a/hut.md\n"), ("m.tmx", '"x-file">a/hut.md<')],
)
def test_one_memory_comes_out_and_names_the_files(cli, folders, write, tmp_path, name, mark):
    write("en/new.md", "New.")
    write("de/old.md", "Alt.")
    done = cli("pair", *folders, "-o", tmp_path / name, *CODES)
    assert done.status == 0
    assert all(name in done.err for name in ("new.md", "old.md", "LICENSE.txt"))
    assert pairs_in(tmp_path / name) == [BEDS, HUT]
    assert mark in (tmp_path / name).read_text("utf-8")


def test_a_bad_file_stops_no_other(cli, folders, write, tmp_path):
    write("en/0.docx", "no archive")
    write("de/0.docx", "no archive")
    cli("pair", *folders, "-o", tmp_path / "m.tsv").assert_refused("0.docx")
    assert pairs_in(tmp_path / "m.tsv") == [BEDS, HUT]
    assert HUT[1] in cli("pair", *folders).out
    with pytest.raises(chiasm.ChiasmError, match=r"0\.docx"):
        chiasm.pair(*folders, tmp_path / "m.tsv")


@pytest.mark.parametrize(
    ("name", "text"), [("c.md", "Open the file"), ("c.json", '{"a": "Open the file"}')]
)
def test_our_drafts_are_skipped(cli, folders, write, translate, name, text):
    assert translate(write(f"en/{name}", text), f"de/{name}").status == 0
    done = cli("pair", *folders)
    assert (done.status, "own draft" in done.err, "öffnen" in done.out) == (0, True, False)


def test_one_folder_may_hold_both_languages(cli, write, tmp_path):
    for name, text in ("a.md", HUT[0]), ("a.de.md", HUT[1]), ("a.fr.md", "La cabane."):
        write(name, text)
    cli("pair", tmp_path, tmp_path).assert_refused("--target-lang")
    assert cli("pair", tmp_path, tmp_path, "--links", *CODES).out == "a.md\t[0]:[0]\n"


def test_what_cannot_be_matched_is_refused(cli, folders, write, tmp_path):
    cli("pair", folders[0], write("x/x.md", "X.")).assert_refused("two of a kind")
    cli("pair", folders[0], tmp_path / "x").assert_refused("no document in common")
    cli("pair", folders[0], tmp_path / "none").assert_refused("no such folder")
    write("de/=beds.fr.html", "<p>Des lits.</p>")
    cli("pair", *folders).assert_refused("de, fr", "--target-lang")


@pytest.mark.parametrize(
    ("source", "targets", "language"),
    [
        ("app.properties", "app_pt_BR.properties app_pt.properties app.properties", "pt-BR"),
        ("values/strings.xml", "values-de/strings.xml", None),
        ("x/en/a.md", "x/de/a.md x/de/b.md", None),
        ("a.en.md", "a.md", None),
        ("a.en.md", "a.md", "de"),
        ("how_to.md", "how_to.md how_it.md", None),
        ("caf\u00e9.md", "cafe\u0301.md", None),
    ],
)
def test_the_first_target_is_the_twin(source, targets, language):
    paths = list(map(Path, targets.split()))
    twins = find_twins([Path(source)], paths[::-1], LanguagePair(None, language), False)
    assert twins == {Path(source): paths[0]}
