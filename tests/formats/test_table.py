import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import chiasm
from chiasm.errors import ChiasmError
from chiasm.formats import table as formats
from chiasm.formats.table import FORMAT_NAMES, FORMATS, Format, Kind, format_of


def test_a_new_format_is_one_file_and_one_row(monkeypatch, cli, write, demo_model, demo_pairs):
    row = Format("shouting", Kind.DOCUMENT, (".shout",), "toys.shouting_format:ShoutingFile")
    monkeypatch.setattr(formats, "FORMATS", (*FORMATS, row))
    source = next(source for source, _ in demo_pairs if source.endswith("."))
    file = write("a.shout", zlib.compress(f"{source} {source}".encode()))
    assert cli("translate", demo_model, file, "-o", file).status == 0
    target = chiasm.Translator(demo_model).translate(source).text.upper()
    assert zlib.decompress(file.read_bytes()).decode() == f"{target} {target}"


def test_a_name_wins_over_the_suffix():
    paths = Path("A.POT.gz"), Path("corpus.en"), None
    assert [format_of(path).name for path in paths] == ["po", "lines", "lines"]
    assert format_of(Path("a.po"), "text").name == "text"
    with pytest.raises(ChiasmError, match=r"no format 'pdf'\. Choose one of lines, text"):
        format_of(None, "pdf")


def test_no_name_or_suffix_is_claimed_twice():
    claims = [*FORMAT_NAMES, *(suffix for format in FORMATS for suffix in format.suffixes)]
    assert len(claims) == len(set(claims))


def test_the_table_imports_no_heavy_library():
    code = "import sys, chiasm.formats.table; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "numpy", "lxml", "markdown_it", "langcodes"} & set(modules)


@pytest.mark.parametrize("format", ["text", "markdown", "po"])
def test_lone_carriage_returns_are_refused(cli, write, demo_model, format):
    outcome = cli("translate", demo_model, write("a", "# a\rb\r"), "--format", format)
    assert outcome.status == 2
    assert "lone carriage return" in outcome.err
