import pytest

import chiasm
from chiasm.explain.explanation import explain
from chiasm.model.folder import open_model
from chiasm.text.reading import read_parallel
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.line_decoder import LineDecoder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "ibm4"
    chiasm.train(demo_files("train"), folder, dev=demo_files("dev"), system="ibm4")
    return folder


@pytest.fixture(scope="module")
def line_decoder(folder):
    return LineDecoder.of(open_model(folder))


def test_it_learns_the_demo_corpus(line_decoder):
    assert line_decoder.model.report["dev"]["bleu"] > 60


def test_each_explanation_accounts_for_every_word_and_for_the_score(line_decoder):
    for result in line_decoder.translate(read_parallel(demo_files("dev"))[0]):
        explanation = explain(line_decoder.model, result)
        sources = sorted(i for node in explanation.nodes for i in node.source.words)
        targets = [j for node in explanation.nodes for j in node.target.words]
        assert sources == [*range(len(result.source_words))]
        assert targets == [*range(len(result.target_words))]
        assert sum(share.score for share in explanation.shares) == pytest.approx(result.score)
        linked = [step.start for step in result.derivation if step.rule.links]
        assert [i for i, _ in result.alignment] == sorted(linked)


def test_unknown_words_empty_lines_and_long_lines(line_decoder):
    copied, empty, long = line_decoder.translate(
        ["My sister sees Zorblax.", "", "I see a dog. " * 300]
    )
    assert copied.unknown_words == ["Zorblax"]
    assert "Zorblax" in copied.text
    assert empty.text == ""
    assert long.text.count("Hund") == 300


def test_the_commands_read_it(cli, folder, tmp_path):
    assert "ibm4" in cli("info", folder).out
    assert "Schwester" in cli("rules", folder, "sister").out
    page = tmp_path / "page.html"
    assert "fertility" in cli("explain", folder, "My sister does not see the dog.").out
    assert cli("explain", folder, "My sister does not see the dog.", "--html", page).status == 0
    assert "Schwester" in page.read_text(encoding="utf-8")


def test_options_of_other_systems_are_refused(cli, folder, write, tmp_path):
    cli("explain", folder, "Hello.", "--chart").assert_refused("--chart", "ibm4")
    cli("translate", folder, "--pop-limit", 5).assert_refused("--pop-limit", "ibm4")
    train = "train", *demo_files("train"), "-o", tmp_path / "new", "--system", "ibm4"
    cli(*train, "--preset", "chiang2005").assert_refused("--preset chiang2005", "ibm4")
    cli(*train, "--alignment", write("links", "0-0\n")).assert_refused("--alignment", "ibm4")
