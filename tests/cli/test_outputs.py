"""What a command writes never replaces a person's work, nor the command's own input."""

import os
import shutil

import pytest

import chiasm
from chiasm.experiments.output_folder import output_folder
from chiasm.model.folder import open_model

PAIRS = [("a cat", "eine Katze"), ("a dog", "ein Hund")]
MASTER = """<tmx version="1.4"><header srclang="en"/><body><tu><note>Checked.</note>
<tuv xml:lang="en"><seg>a cat</seg></tuv><tuv xml:lang="de"><seg>eine Katze</seg></tuv>
<tuv xml:lang="fr"><seg>un chat</seg></tuv></tu></body></tmx>"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs") / "model"
    options = {"source_lang": "en", "target_lang": "de", "tokenize": "none", "tune": False}
    chiasm.train(PAIRS, folder, preset="chiang2005", **options)
    return folder


@pytest.fixture
def model(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "model")


@pytest.fixture
def sides(write):
    return [
        write(f"a.{code}", "".join(f"{p[n]}\n" for p in PAIRS))
        for n, code in enumerate(["en", "de"])
    ]


@pytest.mark.parametrize("name", ["master.tmx", "report.docx", "notes"])
def test_an_export_does_not_replace_a_persons_file(cli, write, model, name):
    theirs = write(name, MASTER)
    command = "export", model, theirs, "--format", "tmx"
    cli(*command).assert_refused(name, "--overwrite")
    assert theirs.read_text("utf-8") == MASTER
    assert cli(*command, "--overwrite").status == 0
    assert "ein Hund" in theirs.read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.docx", "tmx"), ("a.pdf", "tmx"), ("a.TSV.gz", "tmx"), ("a.tmx", "moses")],
)
def test_an_export_does_not_pass_for_another_format(cli, model, tmp_path, name, format):
    cli("export", model, tmp_path / name, "--format", format).assert_refused(name, "writes no")
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.tmx", "export.tmx"])
def test_our_own_memory_is_replaced_until_it_is_edited(cli, model, sides, tmp_path, name):
    path = tmp_path / name
    command = ["pair", *sides, "-o", path]
    if name == "export.tmx":
        command = ["export", model, path, "--format", "tmx"]
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    reviewed = path.read_text("utf-8").replace("ein Hund", "ein Köter")
    path.write_text(reviewed, "utf-8")
    cli(*command).assert_refused("was edited", "--overwrite")
    assert path.read_text("utf-8") == reviewed
    assert cli(*command, "--overwrite").status == 0
    assert "ein Hund" in path.read_text("utf-8")


def test_pair_and_export_in_python(model, sides, write):
    reviewed = write("reviewed.tsv", "a cat\tein Kater\n")
    with pytest.raises(chiasm.ChiasmError, match="--overwrite"):
        chiasm.pair(*sides, reviewed)
    assert reviewed.read_text("utf-8") == "a cat\tein Kater\n"
    pairs = chiasm.pair(*map(str, sides), reviewed, overwrite=True)
    assert [(pair.source, pair.target) for pair in pairs] == PAIRS
    assert "ein Hund" in reviewed.read_text("utf-8")
    assert "2 units" in chiasm.export(model, reviewed.with_suffix(".tmx"), format="tmx")


@pytest.mark.parametrize("has_digests", [True, False])
@pytest.mark.parametrize(("format", "name"), [("moses", "moses.ini"), ("cdec", "weights")])
def test_a_tuned_export_is_kept(cli, model, tmp_path, format, name, has_digests):
    folder = tmp_path / "out"
    command = "export", model, folder, "--format", format
    for _ in range(2):
        assert cli(*command).status == 0
        if not has_digests:
            (folder / ".chiasm-export.sha256").unlink()
    (folder / name).write_text("tuned")
    written = (folder / "chiasm-export.txt").stat().st_mtime
    os.utime(folder / name, (written, written + (-5 if has_digests else 5)))
    cli(*command).assert_refused(name, "was edited", "--overwrite")
    assert (folder / name).read_text("utf-8") == "tuned"
    assert cli(*command, "--overwrite").status == 0
    assert (folder / name).read_text("utf-8") != "tuned"


@pytest.mark.parametrize("litter", [".DS_Store", "Thumbs.db", "desktop.ini"])
def test_a_folder_with_only_a_systems_file_is_empty(cli, write, model, litter):
    exported = write(f"out/{litter}", "x").parent
    assert cli("export", model, exported, "--format", "moses").status == 0
    assert (exported / "moses.ini").is_file()
    run = write(f"run/{litter}", "x").parent
    for inner in ("steps", "pieces/hiero"):
        write(f"run/{inner}/{litter}", "x")
    with output_folder(run) as output:
        output.save_model("hiero", open_model(model))
    assert chiasm.Translator(run / "pieces/hiero").translate("a cat").text == "eine Katze"


def test_no_output_replaces_its_own_input(cli, model, sides, tmp_path):
    source, target = sides
    os.link(source, link := tmp_path / "link")
    assert (
        cli("export", model, tmp_path / "out", "--format", "moses", "--input", source).status == 0
    )
    prepared, manifest = tmp_path / "out/prepared-input.txt", next(model.glob("*.json"))
    before = {path: path.read_bytes() for path in (*sides, prepared, manifest)}
    for command in (
        ("lm", source, "-o", source),
        ("lm", source, "-o", link),
        ("align", *sides, "--lexicon", target),
        ("align", *sides, "--load", model, "--lexicon", manifest),
        ("explain", model, "a cat", "--html", manifest),
        ("explain", model, "a cat", "--trees", source, "--html", source),
        ("export", model, prepared.parent, "--format", "moses", "--input", prepared),
    ):
        cli(*command).assert_refused("would overwrite the input")
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("names", "missing", "remedy"),
    [
        (("a.en.docx", "a.de.docx"), 0, "chiasm pair"),
        (("a.en.md", "mistyped.md"), 1, "chiasm pair"),
        (("en.json", "de.json"), 0, "chiasm pair"),
        (("a.en", "a.de"), 0, "--add"),
        (("a.tmx", "b.tmx"), 0, "one memory at a time"),
    ],
)
def test_the_names_of_files_are_not_learned(cli, write, model, tmp_path, names, missing, remedy):
    for name in names[: 2 - missing]:
        write(name, "text")
    cli("learn", model, *(tmp_path / name for name in names)).assert_refused(
        "not sentences", remedy
    )
    assert chiasm.Translator(model).learned() == []


def test_a_word_that_names_a_file_is_still_learned(cli, write, model, tmp_path, monkeypatch):
    monkeypatch.chdir(write("notes", "text").parent)
    assert cli("learn", model, "notes", "Notizen").status == 0
    assert chiasm.Translator(model).translate("notes").text == "Notizen"
