import shutil
from dataclasses import replace

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.text.reading import read_lines
from chiasm.text.trees.parsers import read_one_tree
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.rule_sources.constituents import with_constituent_feature

SOURCES, REFERENCES = (read_lines(path)[:30] for path in demo_files("dev"))


def right_branching(words):
    return "".join(f"(X {word} " for word in words) + ")" * len(words)


TREES = [right_branching(line.split()) for line in SOURCES]


def steps_in(steps):
    return [inner for step in steps for inner in (step, *steps_in(step.children))]


@pytest.fixture
def files(write):
    texts = {"dev.en": SOURCES, "dev.de": REFERENCES, "dev.tree": TREES}
    return [write(name, "\n".join(lines) + "\n") for name, lines in texts.items()]


@pytest.fixture
def tuned(cli, demo_model, files, tmp_path):
    folder = shutil.copytree(demo_model, tmp_path / "model")
    assert cli("tune", folder, *files[:2], "--trees", files[2]).status == 0
    return folder


def test_the_feature_counts_rules_over_constituents_and_steers_the_search(demo_model):
    model, totals = with_constituent_feature(open_model(demo_model)), []
    words = [result.source_words for result in LineDecoder.of(model).translate(SOURCES)]
    trees = [read_one_tree(right_branching(sentence), "tree") for sentence in words]
    for weight in (-1.0, 1.0):
        weights = model.weights | {"constituent": weight}
        results = LineDecoder.of(replace(model, weights=weights)).translate(SOURCES, 2, trees)
        for result, tree in zip(results, trees, strict=True):
            steps = [s for s in steps_in(result.derivation) if s.rule.origin != "ending"]
            length = max(s.end for s in steps)
            count = sum(
                (s.start, s.end) in {(i, min(j, length)) for i, j in tree.spans} for s in steps
            )
            assert result.features["constituent"] == count
            score = sum(weights[name] * value for name, value in result.features.items())
            assert result.score == pytest.approx(score, abs=1e-3)
        totals.append(sum(result.features["constituent"] for result in results))
    assert totals[0] < totals[1]


def test_the_command_and_python_agree(cli, tuned, files):
    outcome = cli("translate", tuned, files[0], "--trees", files[2])
    translator = chiasm.Translator(tuned)
    results = translator.translate_batch(SOURCES, trees=TREES)
    assert (outcome.out.splitlines(), outcome.err) == ([r.text for r in results], "")
    one = translator.translate(SOURCES[0], trees=TREES[0])
    assert one.features["constituent"] == results[0].features["constituent"] > 0
    assert translator.translate_batch(SOURCES[:1], trees=[None])[0].features["constituent"] == 0


def test_without_trees_there_is_one_warning(cli, tuned, files):
    outcome = cli("translate", tuned, files[0], "--nbest", 2)
    assert (outcome.status, outcome.err.count("tuned with trees")) == (0, 1)
    assert cli("tune", tuned, *files[:2]).err.count("tuned with trees") == 1


def test_trees_that_do_not_fit_are_refused(cli, tuned, files, write):
    gap = write("gap.tree", "\n".join(TREES[:4] + TREES[5:]))
    cli("translate", tuned, files[0], "--trees", gap).assert_refused(gap, "line 5")
    cli("tune", tuned, *files[:2], "--trees", gap).assert_refused(gap, "line 5")
    surplus = write("surplus.tree", "\n".join(TREES * 2))
    cli("translate", tuned, files[0], "--trees", surplus).assert_refused("line 31")
    translator = chiasm.Translator(tuned)
    for trees in (TREES[:1], TREES[0], [1, 2], TREES[1::-1], [TREES[0] * 2, None]):
        with pytest.raises(chiasm.ChiasmError, match=r"(?i)tree"):
            translator.translate_batch(SOURCES[:2], trees=trees)


def test_models_that_cannot_use_trees_refuse_them(cli, demo_model, demo_pairs, files, tmp_path):
    trees = "--trees", files[2]
    cli("translate", demo_model, files[0], *trees).assert_refused("`constituent`", "chiasm tune")
    phrases = tmp_path / "phrases"
    chiasm.train(demo_pairs[:50], phrases, system="phrase", tune=False)
    cli("translate", phrases, files[0], *trees).assert_refused("--trees", "phrase")
    cli("tune", phrases, *files[:2], *trees).assert_refused("--trees", "phrase")
