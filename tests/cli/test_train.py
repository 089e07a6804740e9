"""Corpora as users really have them."""

import errno
import gzip
import json
import math
import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest

import chiasm
from chiasm.model.folder import open_model, writing
from chiasm.training.demo_corpus import demo_files

SOURCE = "a dog\na cat\nthe dog\n"
TARGET = "un chien\nun chat\nle chien\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def arrays(folder):
    return sorted(path.name for path in folder.glob("*.npy"))


def lines(sentences):
    return "".join(f"{sentence}\n" for sentence in sentences)


@pytest.fixture
def train(cli, write, tmp_path):
    def train_on(source, target, *options, name="model"):
        files = write("text.en", source), write("text.fr", target)
        return cli("train", *files, "-o", tmp_path / name, *options), tmp_path / name

    return train_on


@pytest.mark.parametrize("tokenize", ["auto", "none"])
def test_only_lf_and_crlf_end_a_line(train, tokenize):
    source = "red\u2028fox\u0085runs\fvery\rfast\n" + SOURCE
    target = ("renard\n" + TARGET).replace("\n", "\r\n")
    outcome, folder = train(source, target, "--tokenize", tokenize)
    assert "4 used, 0 skipped" in outcome.err
    model = open_model(folder)
    assert "\r" not in "".join(model.source.vocabulary.words() + model.target.vocabulary.words())
    assert chiasm.Translator(folder).translate("a cat").text == "un chat"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.en", b"\xef\xbb\xbf" + SOURCE.encode()),
        ("unended.en", SOURCE.rstrip().encode()),
        ("packed.en.gz", gzip.compress(SOURCE.encode(), mtime=0)),
        ("mes données/été 1.en", SOURCE.encode()),
    ],
)
def test_files_as_people_save_them_give_the_same_model(train, cli, write, tmp_path, name, content):
    _, clean = train(SOURCE, TARGET)
    other = tmp_path / "modèle à part"
    assert cli("train", write(name, content), write("t.fr", TARGET), "-o", other).status == 0
    assert arrays(other) == arrays(clean)


def test_a_pair_with_an_empty_side_is_skipped_and_counted(train, cli, tmp_path):
    outcome, _ = train("a dog\n\na cat", "un chien\nbonjour\nun chat")
    assert "2 used, 1 skipped" in outcome.err
    assert "line 2" in outcome.err
    links = cli("align", tmp_path / "text.en", tmp_path / "text.fr").out.split("\n")
    assert [bool(line) for line in links] == [True, False, True, False]


def test_files_of_different_lengths_stop_before_any_work(train, tmp_path):
    outcome, _ = train("a\nb\nc\nd\n", "a\nb\nc\nd\ne\n")
    outcome.assert_refused("text.en has 4 lines", "text.fr has 5 lines")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["text.en", "text.fr"]


def test_a_shifted_corpus_trains_with_a_warning(train, demo_pairs):
    sources, targets = map(list, zip(*demo_pairs, strict=True))
    targets.append(targets.pop(700))
    outcome, _ = train(lines(sources), lines(targets), "--no-tune")
    assert outcome.status == 0
    assert abs(int(outcome.err.split("near line ")[1].split(".")[0]) - 701) < 15


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 2), ("utf-16", 1)])
def test_another_encoding_must_be_named(train, encoding, line):
    source, target = "a dog\na café\n".encode(encoding), "un chien\nun café\n".encode(encoding)
    train(source, target)[0].assert_refused("text.en", f"line {line}", "--encoding")
    _, folder = train(source, target, "--encoding", encoding)
    assert "café" in open_model(folder).source.vocabulary


@pytest.mark.parametrize("tokenize", ["auto", "none"])
def test_no_token_is_special(train, cli, write, tokenize):
    sources = ["yes | no ||| maybe", "press [X] or [X,1]", "was <s> ten </s> <unk>"]
    targets = ["oui | non ||| bof", "tapez [X] ou [X,1]", "fut <s> dix </s> <unk>"]
    _, folder = train(lines(sources * 3), lines(targets * 3), "--tokenize", tokenize)
    assert cli("translate", folder, write("in", lines(sources))).out == lines(targets)
    listed = cli("translate", folder, write("in", lines(sources)), "--nbest", 3).out.splitlines()
    assert {line.count("|||") for line in listed} == {3}


@pytest.mark.parametrize("preset", ["best", "chiang2005"])
@pytest.mark.parametrize(
    ("source", "target"),
    [("a dog\na cat\n", "un chien\nun chat\n"), ("a dog\n" * 50, "un chien\n" * 50)],
)
def test_tiny_corpora_train_with_no_flag(train, cli, source, target, preset):
    _, folder = train(source, target, "--preset", preset)
    assert chiasm.Translator(folder).translate("a dog").text == "un chien"
    totals = Counter()
    for rule in map(json.loads, cli("rules", folder, "--json").out.splitlines()):
        totals[rule["source"]] += math.exp(rule["features"]["p_target_given_source"])
    assert max(totals.values()) <= 1 + 1e-5
    if preset == "chiang2005":  # `best` sets some mass aside for rules that it has not seen
        assert min(totals.values()) == pytest.approx(1)


@pytest.mark.parametrize("text", ["", "\n \n"])
def test_no_pairs_is_an_error(train, text):
    outcome, folder = train(text, text)
    outcome.assert_refused("no sentence pairs", "text.en")
    assert not folder.exists()


def test_an_overlong_pair_is_skipped_but_can_be_translated(train):
    outcome, folder = train(SOURCE + "a dog " * 750, TARGET + "un chien " * 750)
    assert "more than 100 words: line 4" in outcome.err
    assert chiasm.Translator(folder).translate("a dog " * 750).text == "un chien " * 750


@pytest.mark.parametrize("method", ["mert", "mira"])
def test_a_hopeless_dev_set_keeps_the_weights(train, cli, write, method):
    _, folder = train(SOURCE, TARGET)
    before = chiasm.Translator(folder).weights
    dev = write("dev.en", "a dog\n\nthe cat\n"), write("dev.fr", "xx yy\n\nzz\n")
    outcome = cli("tune", folder, *dev, "--method", method)
    assert outcome.status == 0
    assert "old weights are kept" in outcome.err
    assert chiasm.Translator(folder).weights == before


@pytest.mark.parametrize("method", ["mert", "mira"])
def test_tuning_raises_bleu_and_rewrites_no_array(cli, tmp_path, method):
    folder, (source, reference) = tmp_path / "model", demo_files("dev")
    before = chiasm.train(demo_files("train"), folder, dev=(source, reference), tune=False).report
    names = arrays(folder)
    assert cli("tune", folder, source, reference, reference, "--method", method).status == 0
    assert chiasm.Translator(folder).report["dev"]["bleu"] > before["dev"]["bleu"]
    assert arrays(folder) == names


def test_without_dev_a_slice_is_held_out_and_the_model_still_learns_from_all(tmp_path, demo_pairs):
    report = chiasm.train(demo_pairs, tmp_path / "tuned").report
    chiasm.train(demo_pairs, tmp_path / "untuned", tune=False)
    assert report["dev"]["held_out"]
    assert report["dev"]["bleu"] < 99
    assert arrays(tmp_path / "tuned") == arrays(tmp_path / "untuned")


def test_threads_and_hash_seeds_change_nothing(tmp_path):
    def train_and_translate(threads):
        command, folder = [sys.executable, "-m", "chiasm"], tmp_path / threads
        settings = {"env": os.environ | {"PYTHONHASHSEED": threads}, "check": True}
        options = ["--threads", threads]
        subprocess.run(
            [*command, "train", *demo_files("train"), "-o", folder, *options], **settings
        )
        translate = [*command, "translate", folder, demo_files("test")[0], "--nbest", "5", *options]
        return arrays(folder), subprocess.check_output(translate, env=settings["env"])

    assert train_and_translate("1") == train_and_translate("2")


@pytest.mark.parametrize("files_written", [0, 3])
def test_a_full_disk_leaves_the_old_model(train, monkeypatch, files_written):
    _, folder = train(SOURCE, TARGET)
    before, budget = contents(folder), iter(range(files_written))

    def fsync(descriptor):
        if next(budget, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    outcome, _ = train(SOURCE + "one bird\n", TARGET + "un oiseau\n")
    outcome.assert_refused(".npy", os.strerror(errno.ENOSPC))
    assert contents(folder) == before


def test_retraining_replaces_a_model_and_leaves_nothing_behind(train, tmp_path):
    train(SOURCE + "one bird\n", TARGET + "un oiseau\n")
    (_, folder), (_, fresh) = train(SOURCE, TARGET), train(SOURCE, TARGET, name="fresh")
    assert arrays(folder) == arrays(fresh)
    assert not list(tmp_path.glob("*.work"))


@pytest.mark.parametrize("name", ["model/notes.txt", "model/model.json", "model", "model.work/a"])
def test_what_is_not_a_model_is_never_overwritten(train, write, name):
    precious = write(name, "{}")
    train(SOURCE, TARGET)[0].assert_refused("model")
    assert precious.read_text("utf-8") == "{}"


def test_two_runs_cannot_share_a_folder(train, tmp_path):
    with writing(tmp_path / "model", "tune"):
        train(SOURCE, TARGET)[0].assert_refused("Another run")


def test_given_links_decide_the_rules(train, write):
    links = write("links", "0-1 1-0\n0-1 1-0\n\n")
    _, folder = train(SOURCE, TARGET, "--alignment", links)
    assert chiasm.Translator(folder).translate("cat").text == "un"
    bad = write("bad", "0-0\n0-7\n0-0\n")
    train(SOURCE, TARGET, "--alignment", bad)[0].assert_refused("bad", "line 2")


def test_mono_text_reaches_the_language_model(train, write):
    def lm_score(*options):
        _, folder = train(SOURCE, TARGET, *options)
        return chiasm.Translator(folder).translate("Zorro").features["lm"]

    assert lm_score("--mono", write("mono", "Zorro\n" * 3)) > lm_score() + 1


def test_a_model_can_be_moved(train, tmp_path):
    _, folder = train(SOURCE, TARGET)
    moved = shutil.move(folder, tmp_path / "elsewhere")
    assert chiasm.Translator(moved).translate("a dog").text == "un chien"


def test_the_report_shows_only_steps_that_ran(cli, write, tmp_path):
    pairs = write("pairs.tsv", "the house\tdas Haus\nthe book\tdas Buch\n")
    for shown in ("word alignment", "using what an earlier run finished"):
        report = cli("train", pairs, "-o", tmp_path / "m", "--no-tune").err.lower()
        assert shown in report
        assert "networks" not in report and "s  context" not in report
