"""A whole model with networks. The demo corpus is too small for them, unless the bar is lowered."""

import json
import shutil
from dataclasses import replace

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.model.parts import networks
from chiasm.search.word_links import word_links
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoded import translations
from chiasm.translation.engine import Engine
from reference import neural

LINES = [*read_lines(demo_files("test")[0])[:25], "My Zork turns the Blip on.", ""]


def train(folder, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "_FEWEST_WORDS", 0)
        chiasm.train(demo_files("train"), folder, tokenize="none", **options)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return train(tmp_path_factory.mktemp("rescoring") / "model", threads=2)


def search_alone(model):
    return Engine(replace(Engine.of(model).setup, reranks=False))


def test_word_links_equal_those_of_the_derivation(folder):
    engine = search_alone(open_model(folder))
    decoder = engine.new_decoder()
    for line in LINES:
        batch = engine.batch(engine.read([line]))
        found = decoder.search(batch.numbered, 20)
        results = translations(engine.model, engine.feature_names, batch, found)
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
    for line, result in zip(LINES, Engine.of(model).translate(LINES), strict=True):
        assert result.score == pytest.approx(best_reranked_score(model, line), abs=1e-3)


def test_the_search_uses_a_weight_that_was_edited(cli, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    manifest = json.loads((copy / "model.json").read_bytes())
    manifest["weights"]["lm"] = 0
    del manifest["weights_checksum"]
    (copy / "model.json").write_text(json.dumps(manifest))
    assert "0.0000  lm\n" in cli("info", copy).out

    engine = Engine.of(open_model(copy))
    assert engine.new_decoder().scorer.weights[engine.feature_names.index("lm")] == 0


def test_the_seed_reaches_the_networks(tmp_path):
    lines = read_lines(demo_files("train")[0])
    links = tmp_path / "links"
    links.write_text("0-0\n" * len(lines))  # so that nothing else follows the seed
    first, second = (
        networks.NETWORKS.of(
            open_model(train(tmp_path / f"{seed}", seed=seed, tune=False, alignment=links))
        )
        for seed in (0, 1)
    )
    for name, network in first.by_feature.items():
        assert (network.weights != second.by_feature[name].weights).any()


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
