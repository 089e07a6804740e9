import json

import pytest

import chiasm
from chiasm.jobs.count.words import plain_texts, words_of


@pytest.fixture
def count(cli, strings_model):
    """Returns the segments and words of each row that has any."""

    def rows(path, *more, status=0):
        done = cli("count", strings_model, path, "--json", *more)
        assert done.status == status, done.err
        found = json.loads(done.out)
        amounts = (found["bands"] | found["apart"]).items()
        return {name: (own["segments"], own["words"]) for name, own in amounts if own["segments"]}

    return rows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't e-mail 3 of them – ever !", 6),
        ("<g1>O</g1>pen<x2/>the <b class='a b'>file</b><br>now", 4),
        ("Copied %d of {total} to a_b.txt", 4),
        ("打开 PDF 文件。", 5),
        ("ファイルを開く", 7),
        ("파일 열기", 2),
        ("{n, plural, one {One file} other {Many new files}}", 5),
    ],
)
def test_words_are_counted_as_cat_tools_do(text, words):
    assert len(words_of(" ".join(plain_texts(text)))) == words


@pytest.mark.parametrize(
    ("text", "band"),
    [
        ("Open the file", "exact"),
        ("open the File", "95-99"),
        ("Open the file!", "95-99"),
        ("**Open** the *file*", "95-99"),
        ("Close the window now", "75-84"),
        ("Open the door", "50-74"),
        ("Purple monkeys dance", "no match"),
    ],
)
def test_a_segment_falls_in_its_band(count, write, text, band):
    assert count(write("a.md", text)) == {band: (1, len(text.split()))}


def test_repetitions_count_across_files_and_nothing_is_written(count, write, tmp_path):
    write("job/a.md", "Purple *monkeys* dance. Zebras *sing* well.\n\nOpen the file\n")
    write("job/b/c.html", "<p>Zebras <i>sing</i> well.</p><p>Open the file</p>")
    write("job/logo.png", b"\x89PNG")
    before = sorted(tmp_path.rglob("*"))
    assert count(tmp_path / "job") == {"repetition": (1, 3), "exact": (2, 6), "no match": (2, 6)}
    assert sorted(tmp_path.rglob("*")) == before


def test_translated_units_are_apart_and_our_drafts_are_not(count, write, translate):
    path = write(
        "de.po",
        'msgid "Hello"\nmsgstr "Hallo"\n\n#, fuzzy\nmsgid "Good bye"\nmsgstr "Ade"\n\n'
        'msgid "Open the file"\nmsgstr ""\n',
    )
    expected = {"exact": (1, 3), "translated": (1, 1), "to review": (1, 2)}
    assert count(path) == expected
    assert translate(path, path).status == 0
    assert count(path) == expected
    assert count(path, "--redraft") == {"exact": (1, 3), "translated": (1, 1), "no match": (1, 2)}


def test_a_bad_file_stops_no_other(count, cli, strings_model, write, tmp_path):
    write("job/a.txt", "Open the file\n\n")
    bad = write("job/b.docx", "no archive")
    assert count(tmp_path / "job", status=2) == {"exact": (1, 3)}
    cli("count", strings_model, bad).assert_refused("b.docx")
    cli("count", strings_model, tmp_path / "none.md").assert_refused("none.md")


def test_edits_follow_confidence_and_a_repetition_has_none(cli, strings_model, write):
    path = write("a.txt", "Open the door\nOpen the door\nOpen the file\n")
    confidence = chiasm.Translator(strings_model).translate("Open the door").confidence
    found = chiasm.count(strings_model, path)
    assert 0 < found.total.edits == pytest.approx(3 * (1 - confidence))
    assert (found.total.words, found.total.characters) == (9, 33)
    assert cli("count", strings_model, path).out == f"{found}\n"
