"""A whole model with networks. The demo corpus is too small for them, unless the bar is lowered."""

import shutil

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.search.word_links import word_links
from chiasm.text.reading import read_lines
from chiasm.training import networks
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.engine import Engine
from chiasm.translation.result import Translation
from chiasm.translation.searching import new_decoder
from chiasm.translation.source import ExtendedVocabulary, make_batch, prepare
from reference import neural

LINES = [*read_lines(demo_files("test")[0])[:25], "My Zork turns the Blip on.", ""]


def train(folder, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "_FEWEST_WORDS", 0)
        chiasm.train(demo_files("train"), folder, **options)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return train(tmp_path_factory.mktemp("rescoring") / "model", threads=2)


def test_word_links_equal_those_of_the_derivation(folder):
    model = open_model(folder).first_pass()
    decoder = new_decoder(model)
    for line in LINES:
        sentence = prepare(model, line, 1)
        batch = make_batch(model, [sentence], ExtendedVocabulary(model.target.vocabulary))
        found = decoder.search(batch, 20)
        for index, links in enumerate(word_links(found, decoder.scorer, batch)):
            assert sorted(links) == Translation(model, sentence, found, index).alignment


def test_the_score_is_the_weighted_features_and_the_best_of_the_list(folder):
    model = open_model(folder)
    engine, first_pass = Engine(model), Engine(model.first_pass())
    for line in LINES:
        sentence = prepare(model, line, 1)
        batch = make_batch(model, [sentence], ExtendedVocabulary(model.target.vocabulary))
        found = first_pass.search(batch, model.rescoring.list_size)
        scores = []
        for index, target in enumerate(found.words):
            candidate = Translation(model.first_pass(), sentence, found, index)
            features = candidate.features | {
                name: neural.log_prob(network, batch.sources[0], target, candidate.alignment)
                for name, network in model.rescoring.networks.items()
            }
            scores.append(sum(model.weights[name] * value for name, value in features.items()))
        assert engine.translate([line])[0].score == pytest.approx(max(scores), abs=1e-3)


def test_threads_change_nothing(folder, tmp_path):
    other = train(tmp_path / "model", threads=1)
    assert {path.name for path in other.iterdir()} == {path.name for path in folder.iterdir()}
    assert chiasm.Translator(other).weights == chiasm.Translator(folder).weights


def test_the_other_commands_know_of_the_networks(cli, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    assert cli("tune", copy, *demo_files("dev")).status == 0
    assert "neural_backward" in cli("explain", copy, LINES[0], "--chart").out
    exported = cli("export", copy, tmp_path / "moses", "--format", "moses")
    assert "neural_forward" in exported.out + exported.err
