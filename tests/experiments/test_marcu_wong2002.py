import json
import re

import pytest
import sacrebleu

from chiasm.cli.main import run
from chiasm.text.language import tokenize_plain
from chiasm.text.reading import read_lines, read_parallel
from chiasm.training.demo_corpus import demo_files

ROWS = ["ibm4", "joint-em", "joint-constrained", "joint-gibbs", "phrase", "hiero"]
PAIRS, TESTED, REPEATED = 400, 20, 3
LONG = " ".join(["word"] * 21)


def arguments(folder, pairs=PAIRS):
    places = [f"--data={folder}/data", f"-o{folder}/out"]
    return ["experiment", "marcu-wong2002", *places, "--source-lang=en", f"--pairs={pairs}"]


def short(part, count):
    pairs = zip(*read_parallel(demo_files(part)), strict=True)
    return [pair for pair in pairs if all(len(tokenize_plain(s)) <= 20 for s in pair)][:count]


def pairs_under_test():
    return short("test", TESTED - REPEATED) + short("train", REPEATED)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    (folder / "data").mkdir()
    parts = {
        "train": short("train", PAIRS + 50),
        "dev": short("dev", 15),
        "test": pairs_under_test(),
    }
    for part, pairs in parts.items():
        sides = zip((LONG, "Wort"), ("word", LONG), ("", "leer"), *pairs, strict=True)
        for language, lines in zip(("en", "de"), sides, strict=True):
            (folder / "data" / f"{part}.{language}").write_text("\n".join(lines), "utf-8")
    assert run(arguments(folder)) == 0
    return folder


@pytest.fixture
def results(finished):
    return json.loads((finished / "out" / "results.json").read_bytes())


def test_only_short_pairs_are_used_and_repeats_are_counted(results):
    data = results["data"]
    assert (data["train_pairs"], data["dev_sentences"]) == (PAIRS, 15)
    assert data["test_sentences"] == sum(data["test_sentences_by_length"].values()) == TESTED
    assert data["test_sentences_in_training"] == REPEATED


def test_scores_are_those_of_the_kept_translations(finished, results):
    assert list(results["systems"]) == ROWS
    pairs = pairs_under_test()
    middling = [i for i, pair in enumerate(pairs) if 6 <= len(tokenize_plain(pair[0])) <= 10]
    for system in results["systems"].values():
        output = read_lines(finished / "out" / "pieces" / system["runs"][0]["translations"])
        for rows, reported in (
            (range(TESTED), system["bleu"]["mean"]),
            (range(TESTED - REPEATED), system["unseen_bleu"]),
            (middling, system["bleu_by_length"]["6-10"]),
        ):
            score = sacrebleu.corpus_bleu([output[i] for i in rows], [[pairs[i][1] for i in rows]])
            assert reported == pytest.approx(score.score, abs=0.01)


def test_the_systems_share_their_language_model(finished):
    manifests = (finished / "out" / "pieces").glob("*/model.json")
    lms = [json.loads(path.read_bytes())["language_models"] for path in manifests]
    assert lms == [lms[0]] * len(ROWS)


def test_each_joint_training_shows_phrases_of_several_words(results):
    assert list(results["phrase_pairs"]) == ROWS[1:4]
    for pairs in results["phrase_pairs"].values():
        assert pairs
        assert all(" " in pair["source"] and " " in pair["target"] for pair in pairs)


def test_a_second_run_makes_nothing_and_reports_the_same(cli, finished, results):
    outcome = cli(*arguments(finished))
    assert outcome.status == 0
    assert "Making" not in outcome.err
    assert json.loads((finished / "out" / "results.json").read_bytes()) == results
    html = (finished / "out" / "report.html").read_text("utf-8")
    assert "23.25" in html
    assert not re.search(r"<script|src=|href=|url\(", html)


def test_data_without_short_pairs_is_refused(cli, write, tmp_path):
    for name in ("train.en", "train.de", "dev.en", "dev.de", "test.en", "test.de"):
        write(f"data/{name}", LONG)
    cli(*arguments(tmp_path)).assert_refused("dev.en", "1 to 20 words")
