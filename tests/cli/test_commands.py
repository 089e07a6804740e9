import json
import math

import pytest

import chiasm
from chiasm.lm.arpa import read_arpa
from chiasm.text.reading import iter_lines


def test_the_demo_shows_a_gap_at_work(cli):
    out = cli("demo").out
    assert "Meine Schwester macht das alte Radio an." in out
    assert "X → ⟨ turns X1 on , macht X1 an ⟩" in out
    assert "chiasm train" in out


@pytest.mark.parametrize("phrase", ["turns X1 on", "turns [X1] on"])
def test_rules_of_one_source_side(cli, demo_model, phrase):
    rules = [
        json.loads(line) for line in cli("rules", demo_model, phrase, "--json").out.splitlines()
    ]
    assert (rules[0]["source"], rules[0]["target"]) == ("turns [X1] on", "macht [X1] an")
    assert rules[0]["count"] > 1
    assert math.exp(rules[0]["features"]["p_target_given_source"]) > 0.5


def test_rules_of_an_unknown_phrase(cli, demo_model):
    outcome = cli("rules", demo_model, "zork")
    assert (outcome.status, outcome.out) == (0, "")
    assert "No rule" in outcome.err


def test_info(cli, demo_model):
    out = cli("info", demo_model, "--verify").out
    for expected in ("1,400 used", "Dev BLEU", "order 5", "p_target_given_source", "all intact"):
        assert expected in out


def test_align_reads_one_file_or_two(cli, write, demo_pairs):
    pairs = demo_pairs[:300]
    sides = [write(f"side{i}", "\n".join(pair[i] for pair in pairs)) for i in (0, 1)]
    joined = write("joined", "\n".join(map(" ||| ".join, pairs)))
    expected = [" ".join(f"{i}-{j}" for i, j in links) for links in chiasm.align(pairs)]
    assert cli("align", *sides).out.splitlines() == expected
    assert cli("align", joined).out.splitlines() == expected
    cli("align", sides[0]).assert_refused("side0, line 1", "|||")


def test_lm_keeps_typed_markers_apart_from_its_own(cli, write, tmp_path):
    text, arpa = write("text", "was <s> ten </s> <unk> \\<s>\n"), tmp_path / "lm.arpa.gz"
    assert cli("lm", text, "-o", arpa, "--order", 2).status == 0
    ngrams, words = read_arpa(iter_lines(arpa), "lm")
    assert ngrams.order == 2
    assert words[3:] == ["was", "\\<s>", "ten", "\\</s>", "\\<unk>", "\\\\<s>"]
    cli("lm", write("empty", "\n"), "-o", arpa).assert_refused("empty", "no words")


def test_evaluate(cli, write, demo_pairs, monkeypatch):
    monkeypatch.setattr("chiasm.metrics.significance.SHUFFLES", 500)
    targets = [target for _, target in demo_pairs[:50]]
    reference = write("reference", "\n".join(targets))
    baseline = write("baseline", "\n".join(target.split(" ", 1)[1] for target in targets))
    scores = json.loads(cli("evaluate", reference, reference, "--baseline", baseline, "--json").out)
    assert (scores["bleu"], scores["ter"]) == pytest.approx((100, 0))
    assert scores["baseline"]["bleu"] < 90
    assert scores["p_values"]["bleu"] < 0.01
    low, high = scores["intervals"]["bleu"]
    assert 0 < low < 100 - scores["baseline"]["bleu"] < high
    shown = cli("evaluate", reference, reference, "--baseline", baseline).out
    assert f"(95% interval {low:+.2f} to {high:+.2f})" in shown
    assert "tok:13a" in cli("evaluate", baseline, reference).out
    cli("evaluate", write("short", "x\n"), reference).assert_refused("short has 1 line")


@pytest.mark.parametrize(
    ("pairs", "options", "mention"),
    [
        ([("a", "b", "c")], {}, "Pair 1"),
        ([("a", "b"), ("a", None)], {}, "Pair 2"),
        ("one file", {}, "two files"),
        ([("a", "b")], {"preset": "paper"}, "chiang2005"),
        ([("a", "b")], {"threads": 0}, "threads"),
        ([("a", "b")], {"dev": []}, "tune on"),
    ],
)
def test_mistakes_in_python_are_named(tmp_path, pairs, options, mention):
    with pytest.raises(chiasm.ChiasmError, match=mention):
        chiasm.train(pairs, tmp_path / "model", **options)
