import pytest

from chiasm.documents.draft import Threshold
from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.tables.file import fill_csv, fill_tsv
from chiasm.training.inputs.memories import read_memories
from toys.documents import document


def filled(fill, text, translate, **options):
    before = document(text.encode(), "a", translate, **options)
    result = fill(before)
    assert result.outline(document(result.content, "a", list)) == result.outline(before)
    return result.content.decode()


@pytest.mark.parametrize(
    ("fill", "before", "after"),
    [
        (fill_csv, "\ufeffa,\r\n\r\nb, x \r\nc,", "\ufeffa,A\r\n\r\nb, x \r\nc,C"),
        (fill_csv, "Title\nid;source;target;note\n1;a;;n\n2;b\n", "1;a;A;n\n2;b;B\n"),
        (fill_csv, 'source,target\r\n"a,\r\n""b""",\r\n', '""b""","A,\r\n""B"""\r\n'),
        (fill_csv, '"source","target"\n"a",""\n', '"a","A"\n'),
        (fill_csv, "de,en,fr\n,a,\n", "de,en,fr\nA,a,\n"),
        (fill_tsv, '# note\na "b"\t\n', '# note\na "b"\tA "B"\n'),
        (fill_tsv, '"a\nb"\t\nc, d\t\n', '"a\nb"\t"A\nB"\nc, d\tC, D\n'),
    ],
)
def test_only_empty_targets_change(shout, fill, before, after):
    result = filled(fill, before, shout, target_language="de")
    assert result.endswith(after)
    assert before.startswith(result.removesuffix(after))
    assert filled(fill, result, list, target_language="de") == result


@pytest.mark.parametrize(
    ("fill", "draft", "cell"),
    [
        (fill_csv, "=1+1", "'=1+1"),
        (fill_csv, "@a", "'@a"),
        (fill_csv, "- a; b", '"\'- a; b"'),
        (fill_csv, "-5", "-5"),
        (fill_tsv, "a\t=b\n=c", "a =b =c"),
        (fill_tsv, '"=a"', '\'"=a"'),
        (fill_tsv, '"a" b', '"""a"" b"'),
    ],
)
def test_a_draft_stays_text(fill, draft, cell):
    row = "a," if fill is fill_csv else "a\t"
    assert filled(fill, row, lambda _: [draft]) == row + cell


def test_the_guard_is_not_learned(write):
    [pair] = read_memories([write("a.csv", "- a,'- b\n")], "utf-8", LanguagePair()).pairs
    assert pair.target == "- b"


def test_a_doubtful_draft_is_left_out(shout):
    assert filled(fill_csv, "a,\n", shout, threshold=Threshold(0.6)) == "a,\n"


def test_a_table_without_the_target_language_is_refused(shout):
    with pytest.raises(ChiasmError, match="names en, fr, and the model's target language is de"):
        filled(fill_csv, "en,fr\na,\n", shout, target_language="de")


def test_the_outline_shows_damage(shout):
    outline = fill_csv(document(b"a,\nb,x\n", "a", shout)).outline
    sound, *damaged = (
        outline(document(content, "a", shout))
        for content in (b"a,A\nb,x\n", b"a,A\nb,y\n", b"a,A,B\nb,x\n")
    )
    assert sound not in damaged
