import bz2
import gzip
import io
import lzma
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiasm.errors import ChiasmError
from chiasm.text.modes import learn_language
from chiasm.text.reading import LONGEST_LINE, iter_lines, read_lines, read_parallel

LINES = ["un café", "", "naïve façade"]
TEXT = "un café\n\nnaïve façade\n"


@pytest.fixture
def write(tmp_path):
    def write(content, name="text.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", TEXT),
        ("bom.txt", "\ufeff" + TEXT),
        ("concatenated.txt", "\ufeffun café\n\n\ufeffnaïve façade\n"),
        ("unended.txt", TEXT.rstrip()),
        ("windows.txt", TEXT.replace("\n", "\r\n")),
        ("mon été à Paris.txt", TEXT),
        ("text.gz", gzip.compress(TEXT.encode(), mtime=0)),
        ("text.bz2", bz2.compress(TEXT.encode())),
        ("text.xz", lzma.compress(TEXT.encode())),
    ],
)
def test_every_form_of_a_file_gives_the_same_lines(write, name, content):
    assert read_lines(write(content, name)) == LINES


@pytest.mark.parametrize("content", ["", "\ufeff"])
def test_an_empty_file_has_no_lines(write, content):
    assert read_lines(write(content)) == []


@pytest.mark.parametrize("mode", ["auto", "none"])
def test_only_line_feeds_end_a_line(write, mode):
    source = write("red\u2028fox\u0085runs\fvery\rfast\na cat\n", "source")
    target = write("le renard\r\nun chat\r\n", "target")
    sources, targets = read_parallel([source, target])
    assert (sources[1:], targets) == (["a cat"], ["le renard", "un chat"])
    _, vocabulary, _ = learn_language(sources + targets, mode, None)
    assert not any("\r" in token for token in vocabulary.words())


@given(st.lists(st.text("a é\r\f\x85\u2028\x1c").map(lambda line: line + ".")), st.booleans())
def test_lines_come_back_as_written(tmp_path, lines, windows):
    path = tmp_path / "text"
    path.write_bytes("".join(line + ("\r\n" if windows else "\n") for line in lines).encode())
    assert read_lines(path) == lines


def test_undecodable_text_is_reported_at_its_line(write):
    path = write(b"a dog\n" * 9999 + "café\n".encode("latin-1") + b"a cat\n")
    with pytest.raises(ChiasmError, match=r"text\.txt, line 10000: .*--encoding"):
        read_lines(path)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_is_refused_until_it_is_named(write, encoding):
    path = write(TEXT.encode(encoding))
    with pytest.raises(ChiasmError, match=r"text\.txt, line 1: .*--encoding"):
        read_lines(path)
    assert read_lines(path, encoding) == LINES


def test_utf16_without_a_byte_order_mark_needs_its_order_named(write):
    with pytest.raises(ChiasmError, match="utf-16-le"):
        read_lines(write(TEXT.encode("utf-16-le")), "utf-16")


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_named(write, encoding):
    with pytest.raises(ChiasmError, match=f"--encoding {encoding}: there is no such"):
        read_lines(write(TEXT), encoding)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(ChiasmError, match="absent: there is no such file"):
        read_lines(tmp_path / "absent")
    with pytest.raises(ChiasmError, match="is a folder"):
        read_lines(tmp_path)


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_damaged_compression_is_reported(write, suffix, library):
    whole = library.compress("".join(f"line {n}\n" for n in range(2000)).encode())
    for content in (whole[:-40], whole[:30] + bytes(200) + whole[230:], TEXT):
        with pytest.raises(ChiasmError, match=rf"text\.{suffix}"):
            read_lines(write(content, f"text.{suffix}"))


def test_the_longest_line_is_read_and_a_longer_one_refused(write):
    longest = "a" * LONGEST_LINE
    assert read_lines(write(f"\ufeff{longest}\r\nb")) == [longest, "b"]
    with pytest.raises(ChiasmError, match=r"line 2: .*1,000,000"):
        read_lines(write(f"b\n{longest}a\n"))


@pytest.mark.parametrize(
    "content", ["a dog\ra cat\r", "a dog\ra cat", "a dog\r" * LONGEST_LINE], ids=len
)
def test_classic_mac_line_ends_are_named(write, content):
    with pytest.raises(ChiasmError, match="carriage return"):
        read_lines(write(content))


def test_standard_input_yields_a_line_while_the_pipe_is_open(monkeypatch):
    reader, writer = os.pipe()
    with os.fdopen(reader) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        lines = iter_lines(None)
        for line in LINES:
            os.write(writer, f"{line}\n".encode())
            assert next(lines) == line
        os.close(writer)
        assert list(lines) == []
        assert not stdin.closed


def test_standard_input_is_named_in_errors(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a\n\xff\n")))
    with pytest.raises(ChiasmError, match="standard input, line 2"):
        read_lines(None)


def test_unequal_files_are_named_with_their_counts(write):
    with pytest.raises(ChiasmError, match=r"four has 4 lines, .*five has 5 lines"):
        read_parallel([write("a\n" * 4, "four"), write("a\n" * 5, "five")])


def test_only_surplus_blank_lines_are_dropped(write):
    paths = [write("a dog\n\na cat\n\n \n", "en"), write("un chien\nbonjour\nun chat", "fr")]
    assert read_parallel(paths) == [["a dog", "", "a cat"], ["un chien", "bonjour", "un chat"]]
    assert read_parallel([write("a\n\n", "en"), write("b\nc\n", "fr")]) == [["a", ""], ["b", "c"]]
