"""A whole model with networks, as those of formats 1 and 2 may have."""

import json
import shutil
from dataclasses import replace

import pytest

import chiasm
from chiasm.model.folder import load_model, open_model, writing
from chiasm.model.parts import networks
from chiasm.search.word_links import word_links
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.decoded import translations
from chiasm.translation.decoding.line_decoder import LineDecoder
from reference import neural

LINES = [*read_lines(demo_files("test")[0])[:25], "My Zork turns the Blip on.", ""]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rescoring") / "model"
    chiasm.train(demo_files("train"), folder, tokenize="none", tune=False)
    model = load_model(folder)
    sizes = len(model.source.vocabulary), len(model.target.vocabulary)
    names = "neural_forward", "neural_backward"
    part = networks.Networks({n: neural.random_network(i, i, *sizes) for i, n in enumerate(names)})
    with writing(folder, "test") as writer:
        writer.save(LineDecoder.of(replace(model, parts=model.parts | {"networks": part})).model)
    return folder


def search_alone(model):
    return LineDecoder(replace(LineDecoder.of(model).setup, reranks=False))


def test_word_links_equal_those_of_the_derivation(folder):
    line_decoder = search_alone(open_model(folder))
    decoder = line_decoder.new_decoder()
    for line in LINES:
        batch = line_decoder.batch(line_decoder.read([line]))
        found = decoder.search(batch.numbered, 20)
        results = translations(line_decoder.model, line_decoder.feature_names, batch, found)
        all_links = word_links(found, decoder.scorer, batch.numbered)
        assert [sorted(links) for links in all_links] == [result.alignment for result in results]


def best_reranked_score(model, line):
    search, part = search_alone(model), networks.NETWORKS.of(model)
    batch = search.batch(search.read([line]))
    found, source = search.decode(batch, part.list_size), batch.numbered.sources[0]
    candidates = translations(model, search.feature_names, batch, found)
    return max(
        candidate.score
        + sum(
            model.weights[name] * neural.log_prob(network, source, target, candidate.alignment)
            for name, network in part.by_feature.items()
        )
        for candidate, target in zip(candidates, found.words, strict=True)
    )


def test_the_score_is_the_weighted_features_and_the_best_of_the_list(folder):
    model = open_model(folder)
    for line, result in zip(LINES, LineDecoder.of(model).translate(LINES), strict=True):
        assert result.score == pytest.approx(best_reranked_score(model, line), abs=1e-3)


def test_the_search_uses_a_weight_that_was_edited(cli, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    manifest = json.loads((copy / "model.json").read_bytes())
    manifest["weights"]["lm"] = 0
    del manifest["weights_checksum"]
    (copy / "model.json").write_text(json.dumps(manifest))
    assert "0.0000  lm\n" in cli("info", copy).out

    line_decoder = LineDecoder.of(open_model(copy))
    assert line_decoder.new_decoder().scorer.weights[line_decoder.feature_names.index("lm")] == 0


def test_the_other_commands_know_of_the_networks(cli, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    assert cli("tune", copy, *demo_files("dev")).status == 0
    assert "neural_backward" in cli("explain", copy, LINES[0], "--chart").out
    exported = cli("export", copy, tmp_path / "moses", "--format", "moses")
    assert "neural_forward" in exported.out + exported.err
