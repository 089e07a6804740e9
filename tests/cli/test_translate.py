import subprocess
import sys

import pytest

import chiasm

COMMAND = [sys.executable, "-m", "chiasm"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def translator(demo_model):
    return chiasm.Translator(demo_model)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("My father picks the children up.", "Mein Vater holt die Kinder ab."),
        ("MY FATHER PICKS THE CHILDREN UP.", "MEIN VATER HOLT DIE KINDER AB."),
        ("my father picks the children up.", "mein Vater holt die Kinder ab."),
        ("", ""),
        (" \t\u00a0", ""),
    ],
)
def test_the_output_follows_the_input(translator, source, target):
    assert translator.translate(source).text == target


@pytest.mark.parametrize("unknown", ["McZork", "12\u00a0500", "https://a.example/B?c=1", "👩‍👩‍👧"])
def test_unknown_words_are_copied_unchanged(translator, unknown):
    result = translator.translate(f"My father has {unknown} and a car.")
    assert unknown in result.text
    assert result.text.startswith("Mein Vater hat ")
    assert result.unknown_words == ([] if "://" in unknown else [unknown])  # a placeholder


def test_a_result_explains_itself(translator):
    result = translator.translate("My father picks the Zorks up.")

    def words(step):
        for symbol in step.rule.target:
            yield from [symbol] if isinstance(symbol, str) else words(step.children[symbol - 1])

    assert [word for step in result.derivation for word in words(step)] == result.target_words
    linked = {(result.source_words[i], result.target_words[j]) for i, j in result.alignment}
    assert {("father", "Vater"), ("Zorks", "Zorks"), ("up", "ab")} <= linked
    weighted = sum(weight * result.features[name] for name, weight in translator.weights.items())
    assert result.score == pytest.approx(weighted, abs=1e-4)


def test_one_line_out_for_each_line_in(cli, write, demo_model, tmp_path):
    source = write("in.txt", "the dog\n\n  \nthe\u2028dog\r\nthe dog")
    assert cli("translate", demo_model, source, "-o", tmp_path / "out").out == ""
    lines = (tmp_path / "out").read_bytes().decode().split("\n")
    assert [bool(line) for line in lines] == [True, False, False, True, True, False]


def test_nbest_lists_are_distinct_and_in_order(cli, write, demo_model):
    source = write("in", "the dog\nMy sister turns the old radio on.\n")
    rows = [
        line.split(" ||| ")
        for line in cli("translate", demo_model, source, "--nbest", 8).out.splitlines()
    ]
    second = [row for row in rows if row[0] == "1"]
    assert len({row[1] for row in second}) == 8
    assert [float(row[3]) for row in second] == sorted(
        (float(row[3]) for row in second), reverse=True
    )
    assert second[0][1] == cli("translate", demo_model, source).out.splitlines()[1]


def test_a_line_is_answered_while_the_pipe_stays_open(demo_model):
    with subprocess.Popen([*COMMAND, "translate", demo_model], **PIPES) as process:
        for _ in range(2):
            process.stdin.write(b"My father picks the children up.\n")
            process.stdin.flush()
            assert process.stdout.readline() == b"Mein Vater holt die Kinder ab.\n"
        process.stdin.close()
    assert process.returncode == 0


@pytest.mark.parametrize("command", ["translate", "rules"])
def test_a_reader_that_leaves_early_causes_no_traceback(demo_model, write, command):
    source = [write("in", "the dog\n" * 30_000)] if command == "translate" else []
    with subprocess.Popen([*COMMAND, command, demo_model, *source], **PIPES) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_failed_run_leaves_the_old_output(cli, write, demo_model):
    output = write("out", "earlier work")
    outcome = cli("translate", demo_model, write("in", "the dog\n" + "a " * 6000), "-o", output)
    outcome.assert_refused("Line 2", "5,000")
    assert output.read_text("utf-8") == "earlier work"


def test_mistakes_are_named(cli, write, demo_model, tmp_path):
    source = write("in", "the dog\n")
    cli("translate", tmp_path / "nowhere", source).assert_refused("nowhere", "not a model")
    cli("translate", demo_model, tmp_path / "missing").assert_refused("missing")
    for file in source, write("empty", ""):
        cli("translate", demo_model, file, "--nbest", 10**6).assert_refused("10,000")
    cli("translate", demo_model, source, "-o", tmp_path / "no" / "out").assert_refused("out")
    cli("translate", demo_model, source, "--colour").assert_refused("--colour")


def test_help_does_not_import_numba():
    script = (
        "import sys, chiasm.cli.main as m; m.run(['--help']); assert 'numba' not in sys.modules"
    )
    assert b"translate" in subprocess.check_output([sys.executable, "-c", script])


def test_blanks_around_a_line_change_nothing(cli, write, demo_model):
    clean, padded = write("clean", "the dog\n"), write("padded", "  the dog \t\n")
    assert cli("translate", demo_model, padded).out == cli("translate", demo_model, clean).out
