"""No file is damaged, and a folder is translated file by file."""

import zlib

import pytest

import chiasm
from chiasm.formats import table as formats
from chiasm.formats.table import Format, Kind
from chiasm.model.folder import open_model
from chiasm.translation.paragraphs import ParagraphSplitter

DOG, HUND = "The dog is big.\n", "Der Hund ist groß.\n"


@pytest.mark.parametrize("name", ["a.pdf", "a.DOC", "a.rtf", "a.xls", "a.SFM", "a.tmx.gz"])
def test_a_format_that_we_lack_is_refused_by_name(cli, demo_model, write, name):
    path = write(name, DOG)
    cli("translate", demo_model, path, "-o", path).assert_refused(name, "--format lines")
    assert path.read_text("utf-8") == DOG


@pytest.mark.parametrize(
    ("name", "more"), [("a.rtf", ["--format", "lines"]), ("corpus.en", []), ("a.txt", [])]
)
def test_lines_stay_lines(cli, demo_model, write, name, more):
    assert cli("translate", demo_model, write(name, DOG), *more).out == HUND


def test_a_result_of_another_structure_is_not_written(cli, demo_model, write, monkeypatch):
    lossy = Format("lossy", Kind.DOCUMENT, (".lossy",), "toys.shouting_format:LossyFile")
    monkeypatch.setattr(formats, "FORMATS", (*formats.FORMATS, lossy))
    path = write("a.lossy", content := zlib.compress(DOG.encode() * 2))
    cli("translate", demo_model, path, "-o", path).assert_refused("structure")
    assert [own.read_bytes() for own in path.parent.iterdir()] == [content]


def test_a_replaced_file_keeps_its_mode_and_a_read_only_one_stays(cli, demo_model, write):
    path = write("a.md", DOG)
    path.chmod(0o600)
    mode = path.stat().st_mode
    assert cli("translate", demo_model, path, "-o", path).status == 0
    assert (path.read_text("utf-8"), path.stat().st_mode) == (HUND, mode)
    path.chmod(0o444)
    cli("translate", demo_model, write("b.md", "Hello."), "-o", path).assert_refused("read-only")
    assert path.read_text("utf-8") == HUND


def test_one_bad_file_does_not_stop_a_folder(cli, demo_model, write, tmp_path):
    for name in "in/a.md", "in/deep/z.txt", "in/b.pdf", "in/logo.png", "in/.git/x.md":
        write(name, DOG)
    write("in/c.po", "msgid oops")
    out = tmp_path / "in" / "de"
    for _ in range(2):  # the second run does not translate the first one's output
        outcome = cli("translate", demo_model, tmp_path / "in", "-o", out)
        outcome.assert_refused("b.pdf is a PDF", "c.po, line 1")
        assert outcome.err.count("Files: 2 translated, 1 of other kinds passed over. Segm") == 1
    files = {
        p.relative_to(out).as_posix(): p.read_text("utf-8")
        for p in out.rglob("[!.]*")
        if p.is_file()
    }
    assert files == {"a.md": HUND, "deep/z.txt": HUND}


def test_a_folder_needs_a_folder(cli, demo_model, write, tmp_path):
    write("in/a.md", DOG)
    cli("translate", demo_model, tmp_path / "in").assert_refused("-o")


def test_coverage_reads_a_document(cli, demo_model, write):
    po = write("a.po", 'msgid "The zebra is big."\nmsgstr ""\n')
    plain = write("a.txt", "The zebra is big.\n")
    reports = {cli("info", demo_model, "--coverage", path).out for path in (po, plain)}
    assert len(reports) == 1
    assert "zebra" in reports.pop()


@pytest.mark.parametrize("code", ["de", "deu", "ger", "de_AT", None])
def test_sentences_are_cut_where_the_memory_would_cut_them(tmp_path, code):
    pairs = [(f"Am {n}. Mai kam er bzw. Anna.", f"On May {n} he or Anna came.") for n in range(4)]
    chiasm.train(pairs, tmp_path / "m", source_lang=code, tune=False)
    splitter = ParagraphSplitter.for_model(open_model(tmp_path / "m"), ())
    text = "Am 3. Oktober kam Frau Meier bzw. Herr Roth."
    assert splitter.split(f"{text} Es war kalt.").sentences == [text, "Es war kalt."]


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.vtt"])
def test_a_reference_of_thousands_of_digits_is_refused_by_line(cli, demo_model, write, name):
    path = write(name, f"WEBVTT\n\n00:01.000 --> 00:02.000\nA &#{'1' * 5000}; dog\n")
    cli("translate", demo_model, path).assert_refused(f"{name}, line 4")
