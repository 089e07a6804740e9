import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.table import read
from toys.bilingual_files import learned_from
from toys.documents import filled


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.csv", "\ufeffa,\r\n\r\nb, x \r\nc,", "\ufeffa,A\r\n\r\nb, x \r\nc,C"),
        ("a.csv", "Title\nid;source;target;note\n1;a;;n\n2;b\n", "1;a;A;n\n2;b;B\n"),
        ("a.csv", 'source,target\r\n"a,\r\n""b""",\r\n', '""b""","A,\r\n""B"""\r\n'),
        ("a.csv", '"source","target"\n"a",""\n', '"a","A"\n'),
        ("a.csv", "de,en,fr\n,a,\n", "de,en,fr\nA,a,\n"),
        ("a.tsv", '# note\na "b"\t\n', '# note\na "b"\tA "B"\n'),
        ("a.tsv", '"a\nb"\t\nc, d\t\n', '"a\nb"\t"A\nB"\nc, d\tC, D\n'),
    ],
)
def test_only_empty_targets_change(shout, name, before, after):
    result = filled(before, name, shout, target_language="de")
    assert result.endswith(after)
    assert before.startswith(result.removesuffix(after))
    assert filled(result, name, list, target_language="de") == result


@pytest.mark.parametrize(
    ("name", "draft", "cell"),
    [
        ("a.csv", "=1+1", "'=1+1"),
        ("a.csv", "@a", "'@a"),
        ("a.csv", "- a; b", '"\'- a; b"'),
        ("a.csv", "-5", "-5"),
        ("a.tsv", "a\t=b\n=c", "a =b =c"),
        ("a.tsv", '"=a"', '\'"=a"'),
        ("a.tsv", '"a" b', '"""a"" b"'),
    ],
)
def test_a_draft_stays_text(name, draft, cell):
    row = "a," if name == "a.csv" else "a\t"
    assert filled(row, name, lambda _: [draft]) == row + cell


def test_the_guard_is_not_learned(write):
    [pair] = learned_from(write("a.csv", "- a,'- b\n")).pairs
    assert pair.target == "- b"


def test_a_doubtful_draft_is_left_out(shout):
    assert filled("a,\n", "a.csv", shout, minimum=0.6) == "a,\n"


def test_a_table_without_the_target_language_is_refused(shout):
    with pytest.raises(ChiasmError, match="names en, fr, and the model's target language is de"):
        filled("en,fr\na,\n", "a.csv", shout, target_language="de")


def test_the_outline_shows_damage():
    sound, *damaged = (
        read(content, "a.csv")._outline(["a"])
        for content in (b"a,A\nb,x\n", b"a,A\nb,y\n", b"a,A\nb,x\nc,\n")
    )
    assert sound == read(b"a,\nb,x\n", "a.csv")._outline(["a"])
    assert sound not in damaged
    with pytest.raises(ChiasmError, match="not clear what column 3 holds"):
        read(b"a,x\nb,A,B\n", "a.csv")


def test_new_rows_take_the_columns_and_the_dialect_of_the_target():
    target = read(b"note;target;source\r\nKim;B;b", "de.csv")
    source = read(b'source,target,note,other\na,,n,o\nb,,,\n"c; d",C,,\n', "en.csv")
    expected = b'note;target;source\r\nn;;a\r\nKim;B;b\r\n;C;"c; d"'
    assert target.updated_from(source).content == expected


def test_a_finished_translation_is_no_longer_fuzzy():
    file = read(b"source,target,fuzzy\na,x,yes\n", "a.csv")
    assert file.write({"a": "A"}) == b"source,target,fuzzy\na,A,no\n"
