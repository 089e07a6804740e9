import json
import subprocess
import sys

import pytest

import chiasm

PAIRS = [
    ("the house", "das Haus"),
    ("the book", "das Buch"),
    ("the house", "das Haus"),
    ("a book", ""),
    ("a book here", "hier ein Buch"),
]
ROWS = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


@pytest.mark.parametrize(
    "files",
    [
        {"pairs.tsv": ROWS},
        {"pairs.csv": "\ufeffsource,target\r\n" + ROWS.replace("\t", ",").replace("\n", "\r\n")},
        {
            "de.po": "".join(
                f'msgctxt "{n}"\nmsgid "{s}"\nmsgstr "{t}"\n\n' for n, (s, t) in enumerate(PAIRS)
            )
        },
        {"pairs": ROWS.replace("\t", " ||| ")},
        {"a.en": "the house\n", "a.de": "das Haus\n", "b.tsv": ROWS.split("\n", 1)[1]},
    ],
)
def test_each_row_of_any_input_gets_its_line_of_links(cli, write, files):
    paths = [write(name, text) for name, text in files.items()]
    expected = chiasm.align(PAIRS, model="ibm1")
    lines = cli("align", *paths, "--model", "ibm1").out.splitlines()
    assert lines == [links.in_pharaoh_format() for links in expected]
    assert chiasm.align(paths, model="ibm1") == expected


def test_languages_choose_the_columns_and_the_text_is_shown(cli, write):
    table = write("pairs.tsv", "en\tde\tfr\nhouse\tHaus\tmaison\nbook\tBuch\tlivre\n")
    cli("align", table).assert_refused("--target-lang")
    options = "--source-lang=fr", "--target-lang=de", "--with-text", "--model=ibm1"
    rows = [line.split("\t") for line in cli("align", table, *options).out.splitlines()]
    assert [row[:2] for row in rows] == [["maison", "Haus"], ["livre", "Buch"]]


def test_links_are_scored_against_the_gold_of_the_last_pairs(cli, write):
    found, gold = write("found", "5-5\n0-0 1-1 2-2\n0-1\n"), write("gold", "0-0 1?1 2-1\n0p1 1-0\n")
    scores = json.loads(cli("evaluate", "--links", found, gold, "--json").out)
    expected = {"error_rate": 100 * 3 / 7, "precision": 75, "recall": 100 / 3, "pairs": 2}
    assert scores == pytest.approx(expected)


def test_align_reports_the_error_rate_of_the_links_that_it_prints(cli, write):
    table, gold = write("pairs.tsv", ROWS), write("gold", "0-1 1-2 2?0\n")
    outcome = cli("align", table, "--model", "ibm1", "--gold", gold)
    report = cli("evaluate", "--links", write("found", outcome.out), gold).out
    assert report.startswith("AER") and report in outcome.err
    assert str(chiasm.align(table, model="ibm1").evaluate(["0-1 1-2 2?0"])) == report.strip()
    assert "does not fit" not in outcome.err
    assert "does not fit" in cli("align", table, "--gold", write("from-one", "3-3\n")).err


@pytest.mark.parametrize(
    ("gold", "cause"),
    [("0-0\n0:1\n", "line 2"), ("0?0\n", "no sure link"), ("0-0\n" * 6, "only 5 pairs")],
)
def test_faulty_gold_is_refused(cli, write, gold, cause):
    table = write("pairs.tsv", ROWS.replace("book\t\n", "book\tein Buch\n"))
    cli("align", table, "--model=ibm1", "--gold", write("gold", gold)).assert_refused(cause)


def test_the_error_rate_is_that_of_the_datas_own_script(cli, write, shared_data):
    gold = shared_data / "alignment" / "fr-en.gold"
    found = write("found", "0-0 1-1 2-2 3-4\n" * 500)
    script = [sys.executable, shared_data.parent / "aer.py", gold, found]
    expected = subprocess.check_output(script, text=True).strip()
    assert cli("evaluate", "--links", found, gold).out.split()[1] == expected
