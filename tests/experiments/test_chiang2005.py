import json
import re
import shutil

import pytest

from chiasm.cli.main import run
from chiasm.experiments.page import rule_side
from chiasm.model.folder import open_model
from chiasm.model.rules import find_rules
from chiasm.storage.work_folder import task_folder
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files

SCRIPT = "<script>"


def arguments(folder):
    return ["experiment", "chiang2005", f"--data={folder}/data", f"-o{folder}/out", "--seeds=2"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    (data := folder / "data").mkdir()
    for part, size in (("train", 300), ("dev", 15), ("test", 20)):
        for path in demo_files(part):
            lines = [f"{line} {SCRIPT * (part == 'test')}" for line in read_lines(path)[:size]]
            (data / path.name).write_text("\n".join(lines), "utf-8")
            if path.suffix == ".en" and part != "train":
                trees = [f"(S (NP {line.replace(' ', ') ', 1)})" for line in lines]
                (data / f"{path.name}.tree").write_text("\n".join(trees), "utf-8")
    assert run(arguments(folder)) == 0
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def results_in(folder):
    return json.loads((folder / "out" / "results.json").read_bytes())


def made(outcome):
    assert outcome.status == 0
    return re.findall(r"Making (\S+)", outcome.err)


def test_scores_are_those_of_the_kept_translations(cli, finished):
    systems = results_in(finished)["systems"]
    assert list(systems) == ["phrase", "hiero", "constituent"]
    for name, system in systems.items():
        assert len(system["precisions"]) == 8
        for tuning in system["runs"]:
            output = finished / "out" / "pieces" / tuning["translations"]
            scores = json.loads(cli("evaluate", output, finished / "data/test.de", "--json").out)
            assert tuning["bleu"] == pytest.approx(scores["bleu"], abs=0.01)
            assert sum(map(abs, tuning["weights"].values())) == pytest.approx(1)
            assert ("constituent" in tuning["weights"]) == (name == "constituent")


def test_weights_stand_beside_the_papers_with_its_signs(finished):
    results = results_in(finished)
    for name, system in results["systems"].items():
        tuned, shown = system["runs"][system["chosen_run"]]["weights"], results["weights"][name]
        assert shown["ours"].keys() == shown["paper"].keys()
        assert sum(map(abs, shown["paper"].values())) == pytest.approx(1, abs=0.02)
        total = sum(abs(tuned[feature]) for feature in shown["paper"])
        for feature, weight in shown["ours"].items():
            sign = -1 if feature in ("words", "rules", "glue") else 1
            assert weight == pytest.approx(sign * tuned[feature] / total)
    html = (finished / "out" / "report.html").read_text("utf-8")
    row = re.search("Word penalty(.*?)</tr>", html)[1]
    ours = results["weights"]["hiero"]["ours"]["words"]
    assert re.findall(r">(-?[\d.]+)<", row)[2:4] == [f"{ours:.3f}", "-0.320"]


def test_a_finding_rests_on_its_p_value_and_has_its_interval(finished):
    html = (finished / "out" / "report.html").read_text("utf-8")
    for comparison in results_in(finished)["comparisons"]:
        p, (low, high) = comparison["p_value"], comparison["interval"]
        assert low <= comparison["gain"] <= high
        claim = "significant" if p < 0.05 else "not significant"
        assert f"is {claim} (p = {p:.4f}; 95% interval {low:+.2f} to {high:+.2f})" in html


def test_the_models_share_their_alignment_and_language_model(finished):
    folders = [path for path in (finished / "out" / "pieces").iterdir() if path.is_dir()]
    one, other = (json.loads((path / "model.json").read_bytes()) for path in folders)
    assert one["examples"] == other["examples"]
    assert one["language_models"] == other["language_models"]


def test_rules_are_counted_and_ranked(finished):
    model = open_model(finished / "out" / "pieces" / "hiero")
    rules = [(sum(isinstance(s, int) for s in r.source), r.count) for r in find_rules(model, None)]
    results = results_in(finished)
    by_gaps = [sum(gaps == n for gaps, _ in rules) for n in range(3)]
    assert results["systems"]["hiero"]["rules_by_gaps"] == by_gaps
    counts = sorted((count for gaps, count in rules if gaps), reverse=True)
    assert [rule["count"] for rule in results["rules_with_gaps"]] == counts[:20]


def test_the_report_stands_alone_and_escapes_text(finished):
    html = (finished / "out" / "report.html").read_text("utf-8")
    assert "&lt;script&gt;" in html
    assert not re.search(r"<script|src=|href=|url\(", html)


def test_a_gap_does_not_decide_a_rules_direction():
    assert rule_side("X1 של X2").html.startswith('<span dir="rtl">')
    assert rule_side("X1 的 X2").html.startswith('<span dir="ltr">')


def test_only_missing_or_damaged_steps_are_made_again(cli, finished, copy):
    assert made(cli(*arguments(copy))) == []
    next((copy / "out" / "steps").glob("hiero-seed1-weights-*/*.pickle")).write_text("{")
    shutil.rmtree(next((copy / "out" / "steps").glob("phrase-" + "?" * 16)))
    assert made(cli(*arguments(copy), "--threads", 1)) == ["phrase", "hiero-seed1-weights"]
    assert results_in(copy) == results_in(finished)


def test_the_users_files_are_written_again_from_the_steps(cli, finished, copy):
    kept = finished / "out" / "pieces"
    assert len(read_lines(kept / "alignment.txt")) == 300
    shutil.rmtree(copy / "out" / "pieces")
    assert made(cli(*arguments(copy))) == []
    for name in ("alignment.txt", "hiero-seed1-test.txt", "hiero-seed1-weights.json"):
        assert (copy / "out" / "pieces" / name).read_bytes() == (kept / name).read_bytes()


def test_changed_input_remakes_what_depends_on_it(cli, copy):
    (copy / "data" / "test.en.tree").write_text("()\n" * 20)
    assert made(cli(*arguments(copy))) == ["constituent-seed0-test", "constituent-seed1-test"]


def test_without_trees_the_third_system_is_left_out(cli, copy):
    for path in (copy / "data").glob("*.tree"):
        path.unlink()
    assert made(cli(*arguments(copy), "--source-lang", "en")) == []
    assert list(results_in(copy)["systems"]) == ["phrase", "hiero"]


def test_mistakes_are_refused(cli, copy, write):
    cli(*arguments(copy), "--trees", "a.tree").assert_refused("spacy:PIPELINE")
    cli("experiment", "chiang2005", "-o", write("file", "")).assert_refused("cannot be made")
    with task_folder(copy / "out" / "steps", "experiment"):
        cli(*arguments(copy)).assert_refused("Another run")
