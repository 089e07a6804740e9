"""One memory is a dev set, for `train` and for `tune`."""

import pytest

from chiasm.model.folder import open_model


@pytest.fixture
def memories(write, demo_pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs = list(dict(demo_pairs).items())
    for name, own in {"train.po": pairs[:30], "dev.po": pairs[30:35], "b.po": pairs[35:38]}.items():
        write(name, "".join(f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in own))


@pytest.mark.parametrize(
    ("words", "sentences"),
    [
        ("train.po --dev dev.po --source-lang en", 5),
        ("train.po --dev=dev.po", 5),
        ("--dev dev.po -- train.po", 5),
        ("--dev dev.po b.po train.po", 8),
    ],
)
def test_train_takes_one_memory_or_two(memories, cli, tmp_path, words, sentences):
    assert cli("train", "-o", "model", "--no-tune", *words.split()).status == 0
    assert open_model(tmp_path / "model").report["dev"]["sentences"] == sentences


def test_tune_takes_a_memory(memories, cli, tmp_path):
    assert cli("train", "train.po", "-o", "model", "--no-tune").status == 0
    assert cli("tune", "model", "dev.po").status == 0
    assert open_model(tmp_path / "model").report["dev"]["sentences"] == 5


def test_what_is_missing_is_named(memories, cli, write):
    train = "train", "-o", "model"
    cli(*train, "train.po", "--dev", write("dev.en", "a dog\n")).assert_refused("got 1 file")
    cli(*train, "--dev", "dev.po", "train.po").assert_refused("before --dev")
