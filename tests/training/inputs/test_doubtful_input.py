"""Memories and glossaries that could be misread: each gives its pairs, or says what is in doubt."""

import pytest

from chiasm import ChiasmError, Translator
from chiasm.formats.glossaries import read_glossary
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.tables.rows import dialect_of
from chiasm.training.inputs.paths import read_inputs

DOG, CAT = ("dog", "Köter"), ("cat", "Katze")


def pairs(path, source=None, target=None):
    found = read_inputs([path], "utf-8", LanguagePair(source, target))
    return [(pair.source, pair.target) for pair in found.pairs]


def terms(path, source=None, target=None):
    return [(term.source, term.target) for term in read_glossary(path, source, target)]


@pytest.mark.parametrize("read", [pairs, terms])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dog,Köter,EN,DE\ncat,Katze,EN,DE\n", [DOG, CAT]),
        ("dog,Köter,en-US,de\n", [DOG]),
        ("dog,Köter,EN,DE\ndog,chien,EN,FR\nKatze,cat,DE,EN\n", [DOG, CAT]),
        ("id,note,en,de\n1,x,dog,Köter\n2,y,it,es\n", [DOG, ("it", "es")]),
        ("dog;Köter, Töle\n", [("dog", "Köter, Töle")]),
        ("dog,Köter; Töle\n", [("dog", "Köter; Töle")]),
        ("dog\tKöter,Töle\n", [("dog", "Köter,Töle")]),
        ('"cat", "Katze"\n"dog", "Köter, Töle"\n', [CAT, ("dog", "Köter, Töle")]),
        ('cat; "Katze"\n', [CAT]),
        ('cat, "Katze" sagt man\n', [("cat", '"Katze" sagt man')]),
        ("Nr;Begriff;Übersetzung\n1;dog;Köter\n", [DOG]),
        ("ID,Term,Translation\nT1,dog,Köter\n", [DOG]),
        ("#,Term,Translation\n1,dog,Köter\n", [DOG]),
        ("Term,Source,Target\nx,dog,Köter\n", [DOG]),
        ("Exported,2020-01-02\nNo,Term,German\n1,dog,Köter\n", [DOG]),
    ],
)
def test_a_table_gives_its_pairs(write, caplog, read, text, expected):
    assert read(write("a.csv", text), "en", "de") == expected
    assert all(message.startswith("Skipped") for message in caplog.messages)


def test_codes_in_most_rows_are_no_header(write):
    path = write("a.csv", "dog,Köter,EN,DE\ncat,Katze,EN,DE\ncow,Kuh,EN,DE\nred,rot\n")
    assert terms(path)[:2] == [DOG, CAT]
    with pytest.raises(ChiasmError, match="line 1: it is not clear what column 3 holds"):
        pairs(path)


@pytest.mark.parametrize("read", [pairs, terms])
@pytest.mark.parametrize("first", [("it", "es"), ("My", "Mi"), ("so", "da")])
def test_a_header_that_may_be_a_pair_is_named(write, caplog, read, first):
    text = "\t".join(first) + "\ndog\tKöter\n"
    assert read(write("a.tsv", text), *first) == [DOG]
    assert read(write("b.tsv", "source\ttarget\n" + text)) == [first, DOG]
    assert not caplog.messages
    assert read(write("a.tsv", text)) == [DOG]
    assert f"line 1: `{first[0].lower()}` and `{first[1].lower()}` are taken for" in caplog.text


@pytest.mark.parametrize(("line", "delimiter"), [("Open", ","), ("a;b,", ","), ("a,b;", ";")])
def test_the_delimiter_of_a_table_that_is_yet_to_be_filled(line, delimiter):
    assert dialect_of([line], ".csv").delimiter == delimiter


def test_two_delimiters_that_fit_alike_are_named(write, caplog):
    assert terms(write("a.csv", "dog;Köter,Töle\n")) == [("dog", "Köter,Töle")]
    assert "commas and semicolons part its rows equally well" in caplog.text


@pytest.mark.parametrize(
    "text", ["Lp;Hasło;Przekład\n1;dog;pies\n", "T1;a;b\nT2;c;d\nT3;e;f\nT4;g;h"]
)
def test_a_numbered_glossary_needs_a_known_header(write, text):
    with pytest.raises(ChiasmError, match="line 2: the first column has numbers"):
        terms(write("a.csv", text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", '# Terms, "draft\n# by Ann, Bo\n# one, two\ndog;Köter\n'),
        ("a.csv", "\ufeff#cat,Katze\r\nen,de\r\n  # a, b, c\r\ndog,Köter\r\n"),
        ("a.tsv", "#\tnotes\n# cat\tKatze\ndog\tKöter\n"),
    ],
)
def test_comment_lines_are_no_terms(write, name, text):
    assert terms(write(name, text)) == [DOG]


def test_a_term_may_hold_a_number_sign(write):
    assert terms(write("a.csv", '"#1",Nr. 1\nC#,Cis\n')) == [("#1", "Nr. 1"), ("C#", "Cis")]


def test_the_encoding_applies_to_the_glossary(cli, write, demo_model):
    glossary = write("a.csv", "dog;Köter\n".encode("cp1252"))
    command = "translate", demo_model, write("a.txt", "the dog\n"), "--glossary", glossary
    cli(*command).assert_refused("--encoding")
    assert "Köter" in cli(*command, "--encoding", "cp1252").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\tdog\n2\tcat\n", "each is a number"),
        ("Hund\tdog\n", "from the target language"),
        ("".join(f"mot{letter}\tWort\n" for letter in "abcdefghijklmnopqrst"), "no word of any"),
        ("gizmo\tDings\n", None),
        ("1\teins\ndog\tKöter\n", None),
    ],
)
def test_a_glossary_that_cannot_apply_gives_a_warning(write, caplog, demo_model, text, cause):
    Translator(demo_model, glossary=write("a.tsv", text))
    assert cause in caplog.text if cause else not caplog.messages


@pytest.mark.parametrize(
    ("charset", "spelled"),
    [("UTF-8", r"T\303\274r"), ("UTF-8", 'T\\303"\n"\\xbcr'), ("ISO-8859-1", r"T\374r")],
)
def test_po_escapes_are_bytes_and_a_script_does_not_hide_the_language(write, charset, spelled):
    header = rf'msgstr "Language: sr@latin\nContent-Type: text/plain; charset={charset}\n"'
    path = write("a.po", f'msgid ""\n{header}\n\nmsgid "door"\nmsgstr "{spelled}"\n')
    assert pairs(path, target="sr") == [("door", "Tür")]


def test_suggestions_and_rejections_are_counted_and_the_first_are_named(write, caplog):
    rejected = [f"rejected-{why}" for why in ("grammar", "inaccurate", "length", "spelling")]
    units = "".join(
        f'<trans-unit id="{n}"><source>s{n}</source>'
        f'<target state="translated" state-qualifier="{qualifier}">t</target></trans-unit>\n'
        for n, qualifier in enumerate(["mt-suggestion", "tm-suggestion", *rejected, "exact-match"])
    )
    path = write("a.xlf", f"<xliff><file><body>\n{units}</body></file></xliff>")
    assert pairs(path) == [("s6", "t")]
    lines = ", ".join(f"line {line} of {path}" for line in range(2, 7))
    assert caplog.messages == [
        f"Skipped 6 units with a fuzzy or unreviewed translation: {lines}, …"
    ]
