"""`train --neural`, on networks that take seconds."""

import random
import subprocess
import sys
from dataclasses import replace
from zlib import crc32

import numpy as np
import pytest

import chiasm
from chiasm import extras as advice
from chiasm.model.folder import open_model
from chiasm.storage.results import Results
from chiasm.text.corpus import Sentences
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.line_decoder import LineDecoder


@pytest.fixture
def learning(extras, monkeypatch):
    from chiasm.neural import learning

    monkeypatch.setattr(learning, "_PIECES_PER_STEP", 300)
    monkeypatch.setattr(learning, "_MOST_PASSES", 4)
    monkeypatch.setattr(learning, "_STEPS_PER_STAGE", 20)
    return learning


@pytest.fixture(params=["floats", "bytes"])
def tolerance(request, extras, monkeypatch):
    """Scores in floats and then in 8 bits, and gives the error in nats that each may have."""
    import torch

    from chiasm.neural import scoring

    if request.param == "floats":
        monkeypatch.setattr(scoring, "has_fast_bytes", lambda device: False)
        return 1e-3
    if not scoring.has_fast_bytes(torch.device("cpu")):
        pytest.skip("needs a processor with AVX-512 VNNI")
    return 0.2


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 503), (7, 1), (70, 19)])
def test_products_are_off_by_no_more_than_their_rounding(extras, rows, columns):
    import torch

    from chiasm.neural.products import has_fast_bytes, in_bytes

    if not has_fast_bytes(torch.device("cpu")):
        pytest.skip("needs a processor with AVX-512 VNNI")
    torch.manual_seed(0)
    inputs = torch.randn(rows, 192) * 10 ** (2 * torch.randn(rows, 1))
    inputs[1:2] = 0
    weights = torch.randn(columns, 192) * 10 ** torch.randn(columns, 1)
    allowed = 0.005 * torch.outer(inputs.norm(dim=1), weights.norm(dim=1)) + 1e-6
    for addends in torch.randn(columns), torch.randn(rows, columns):
        errors = in_bytes(weights)(inputs, addends) - (inputs @ weights.T + addends)
        assert (errors.abs() <= allowed).all()


@pytest.mark.parametrize("backward", [False, True])
def test_shared_prefixes_score_as_single_sentences_do(tolerance, backward, monkeypatch):
    import torch

    from chiasm.neural.network import EncoderDecoder, padded
    from chiasm.neural.scoring import ListScorer

    monkeypatch.setattr("chiasm.neural.scoring._ENCODED_AT_ONCE", 3)
    torch.manual_seed(0)
    rng, network = random.Random(0), EncoderDecoder(10, 3200)
    for parameter in network.parameters():
        parameter.data += torch.randn_like(parameter) * 0.05
    sources = Sentences.from_lists([[3, 4], [], [5, 9, 3, 3], [7]])
    owners = np.repeat([0, 2, 3], 15)
    rows = [rng.choices((3, 499, 500, 1500, 3199), k=rng.randint(0, 4)) for _ in owners]
    expected = [
        network(
            torch.tensor(padded(sources.between(owner, owner + 1))),
            torch.tensor([[*(row[::-1] if backward else row), 2]]),
        )
        .sum()
        .item()
        for owner, row in zip(owners, rows, strict=True)
    ]
    found = ListScorer(network, backward)(sources, Sentences.from_lists(rows), owners)
    assert found == pytest.approx(expected, abs=tolerance)

    everything = torch.arange(3200)
    total = network.log_probs(torch.randn(1, 192), 0 * everything, everything).exp().sum()
    assert total.item() == pytest.approx(1, abs=1e-4)


def test_saved_weights_keep_their_meaning(tolerance):
    """A released model has such weights. They are made here, since they would take 3 MB."""
    from chiasm.neural.network import EncoderDecoder
    from chiasm.neural.scoring import ListScorer

    network = EncoderDecoder(10, 3200)
    sizes = {name: len(array) for name, array in network.arrays().items()}
    network.load(
        {
            name: 0.1 * np.sin(np.arange(n) ** 1.5 + crc32(name.encode()) % 99)
            for name, n in sizes.items()
        }
    )
    source, target = Sentences.from_lists([[3, 9]]), Sentences.from_lists([[4, 700, 2000, 3100]])
    found = ListScorer(network, backward=True)(source, target, np.zeros(1, np.int64))
    assert found == pytest.approx([-54.552], abs=max(tolerance, 0.01))


def test_networks_of_a_few_pairs_are_not_used(learning, tmp_path, caplog):
    translator = chiasm.train([("a dog", "ein Hund"), ("a", "ein")], tmp_path / "m", neural=True)
    assert "--neural is not used" in caplog.text
    assert "network_forward" not in translator.translate("a dog").features
    assert "neural" not in open_model(tmp_path / "m").parts  # no time went into them


def test_the_seed_reaches_them(learning, tmp_path):
    def weights(seed):
        chiasm.train([("a dog", "ein Hund")], tmp_path / "m", neural=True, tune=False, seed=seed)
        return open_model(tmp_path / "m").parts["neural"].weights

    for ours, theirs in zip(weights(0), weights(1), strict=True):
        assert not all(np.array_equal(ours[name], theirs[name]) for name in ours)


def test_they_learn_and_a_stopped_run_ends_as_an_unbroken_one(learning, tmp_path, monkeypatch):
    from chiasm.neural.network import EncoderDecoder
    from chiasm.neural.scoring import ListScorer

    rng = random.Random(0)
    rows = [rng.choices(range(3, 11), k=rng.randint(2, 4)) for _ in range(600)]
    pairs = Sentences.from_lists(rows), Sentences.from_lists([w + 8 for w in row] for row in rows)
    (unbroken := tmp_path / "unbroken").mkdir()
    whole = learning.train_networks(pairs, (11, 19), 0, 2, Results(unbroken))

    take_steps, begun = learning._Learner.take_steps, []

    def stopping(self, steps, advance):
        begun.append(steps.start)
        if begun == [0, 0, 20, 20, 40]:
            raise KeyboardInterrupt
        take_steps(self, steps, advance)

    monkeypatch.setattr(learning._Learner, "take_steps", stopping)
    with pytest.raises(KeyboardInterrupt):
        learning.train_networks(pairs, (11, 19), 0, 1, Results(tmp_path))
    resumed = learning.train_networks(pairs, (11, 19), 0, 1, Results(tmp_path))
    assert min(begun[5:]) == 40

    for backward, (ours, theirs) in enumerate(zip(whole, resumed, strict=True)):
        assert all(np.array_equal(ours[name], theirs[name]) for name in ours)
        network = EncoderDecoder(11, 19)
        network.load(ours)
        targets = Sentences.from_lists([[11, 13, 15], [11, 14, 15]])
        source = Sentences.from_lists([[3, 5, 7]])
        right, wrong = ListScorer(network, backward)(source, targets, np.zeros(2, np.int64))
        assert right > wrong + 2


def test_a_whole_model(learning, tmp_path, cli, monkeypatch, demo_pairs, caplog):
    monkeypatch.setattr(learning, "_MOST_PASSES", 0.1)
    folder, dev = tmp_path / "model", [read_lines(path)[:20] for path in demo_files("dev")]
    chiasm.train(demo_pairs[:500], folder, dev=list(zip(*dev, strict=True)), neural=True)
    model = open_model(folder)
    assert model.turned_down == ("neural",)  # they have hardly begun to learn
    assert "With --neural" in (shown := cli("info", folder).out)
    assert "it is not used" in shown

    line_decoder = LineDecoder.of(replace(model, turned_down=()))
    lines = ["My sister sees %s, Zork \ud83d.", "", "the dog " * 80]
    first, blank, long = line_decoder.translate(lines)
    assert first.features["network_forward"] < 0 == long.features["network_forward"]
    assert ("%s" in first.text, blank.text) == (True, "")
    weighted = sum(
        line_decoder.model.weights[name] * value for name, value in first.features.items()
    )
    assert first.score == pytest.approx(weighted, abs=1e-3)

    with monkeypatch.context() as in_use:
        in_use.setattr("chiasm.api.tuning.open_model", lambda _: line_decoder.model)
        weights = chiasm.tune(folder, list(zip(*dev, strict=True)))
    assert weights["network_forward"] == 0 != line_decoder.model.weights["network_forward"]
    assert "so these weigh 0: network_forward" in caplog.text

    monkeypatch.setattr(advice, "find_spec", lambda module: None)
    assert chiasm.Translator(folder).translate("The dog.").text
    with pytest.raises(chiasm.ChiasmError, match=r"pip install \"\.\[neural\]"):
        LineDecoder.of(replace(model, turned_down=()))
    cli("train", *demo_files("train"), "-o", tmp_path / "new", "--neural").assert_refused(
        "[neural]"
    )


def test_the_demo_loads_none_of_the_extras_libraries():
    program = (
        "import sys; from chiasm.cli.main import run; assert run(['demo']) == 0; "
        "heavy = {'torch', 'sentencepiece', 'ctranslate2', 'transformers', 'huggingface_hub'}; "
        "sys.exit(' '.join(heavy.intersection(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
