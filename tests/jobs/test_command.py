import gzip
import shutil

import pytest

import chiasm

PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "{}"\nmsgstr ""\n'


@pytest.fixture(scope="module")
def sentence(demo_model, demo_pairs):
    source = next(source for source, _ in demo_pairs if source.endswith("."))
    return source, chiasm.Translator(demo_model).translate(source).text


@pytest.mark.parametrize(
    ("name", "options", "layout"),
    [
        ("a.txt", [], "{0}\n\n{0}\n"),
        ("a.txt", ["--format", "text"], "\ufeff  - {0}  {0}\r\n"),
        ("a.MD", [], "\ufeff# {0}\n\n    the dog\n"),
        ("a.html", [], "\ufeff<p>{0} {0}</p><pre>the dog</pre>"),
    ],
)
def test_a_file_can_be_translated_in_place(cli, write, demo_model, sentence, name, options, layout):
    file = write(name, layout.format(sentence[0]))
    assert cli("translate", demo_model, file, "-o", file, *options).status == 0
    assert file.read_bytes().decode() == layout.format(sentence[1])


def test_a_compressed_catalogue(cli, write, demo_model, sentence):
    file = write("a.po.gz", gzip.compress(PO.format("de", sentence[0]).encode()))
    outcome = cli("translate", demo_model, file)
    assert outcome.out.endswith(f'#, fuzzy\nmsgid "{sentence[0]}"\nmsgstr "{sentence[1]}"\n')
    assert "Units: 1 filled, 0 left alone. Segments: 1 translated" in outcome.err


def test_lone_carriage_returns_are_refused(cli, write, demo_model):
    file = write("a.po", PO.format("de", "dog").replace("\n", "\r"))
    cli("translate", demo_model, file).assert_refused("carriage return")


def test_a_corrected_paragraph_comes_back_whole(cli, write, demo_model, sentence, tmp_path):
    model, paragraph = shutil.copytree(demo_model, tmp_path / "m"), f"{sentence[0]} {sentence[0]}"
    chiasm.Translator(model).learn(paragraph, "Twice.")
    outcome = cli("translate", model, write("a.md", f"> {paragraph}\n"))
    assert outcome.out == "> Twice.\n"
    assert "1 from corrections" in outcome.err


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_glossary_and_patterns(cli, write, demo_model, name):
    file, terms = write(name, "The dog sees §the. Cat§."), write("g.tsv", "dog\tWolfsspitz\n")
    out = cli("translate", demo_model, file, "--glossary", terms, "--protect", "§.*?§").out
    assert "Wolfsspitz" in out
    assert "§the. Cat§" in out


@pytest.mark.parametrize("option", ["--nbest", "--trees"])
def test_options_for_lines_are_refused(cli, write, demo_model, option):
    cli("translate", demo_model, write("a.md", "dog"), option, 2).assert_refused(option, "markdown")


@pytest.mark.parametrize(
    ("name", "content"), [("a.md", b"a\n\xff"), ("a.po", b"\nmsgid"), ("a.xlf", b"<xliff>\n<")]
)
def test_a_bad_file_is_not_lost(cli, write, demo_model, name, content):
    file = write(name, content)
    cli("translate", demo_model, file, "-o", file).assert_refused(f"{name}, line 2")
    assert [path.read_bytes() for path in file.parent.iterdir()] == [content]


def test_html_keeps_its_encoding(cli, write, demo_model):
    file = write("a.html", b"<meta charset=latin-1><pre>\xe9</pre>")
    assert cli("translate", demo_model, file, "-o", file, "--encoding", "latin-1").status == 0
    assert file.read_bytes() == b"<meta charset=latin-1><pre>\xe9</pre>"


@pytest.mark.parametrize("name", ["page.html", "notes.md", "plain.txt"])
def test_python_writes_what_the_command_does(cli, demo_model, write, tmp_path, name):
    path, output = write(name, "The dog sleeps.\n"), tmp_path / f"out-{name}"
    chiasm.Translator(demo_model).translate_file(path, output)
    assert (
        output.read_text("utf-8") == cli("translate", demo_model, path).out == "Der Hund schläft.\n"
    )
