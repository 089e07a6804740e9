"""A stopped run goes on, and a changed one redoes only what the change affects."""

import errno
import shutil
from contextlib import suppress

import pytest

import chiasm
from chiasm.training.demo_corpus import demo_files

DEV = demo_files("dev")


@pytest.fixture
def folder(demo_model, tmp_path):
    return shutil.copytree(demo_model, tmp_path / "model")


@pytest.fixture
def short_dev(write):
    """Each resumed run prepares the dev set again."""
    return tuple(
        write(f"dev/{path.name}", b"".join(path.read_bytes().splitlines(keepends=True)[:25]))
        for path in DEV
    )


@pytest.mark.parametrize("has_dev", [True, False])
def test_training_that_is_stopped_after_every_step(
    folder, tmp_path, demo_pairs, steps, contents, short_dev, has_dev
):
    pairs, old, finished = demo_pairs[::3], contents(folder), []
    dev = short_dev if has_dev else None
    with steps() as unbroken:
        chiasm.train(pairs, tmp_path / "unbroken", dev=dev)
    while "saving" not in finished:
        assert contents(folder) == old
        with steps(after=1) as done, suppress(KeyboardInterrupt):
            chiasm.train(pairs, folder, dev=dev)
        finished += done
        assert len(finished) <= len(unbroken)
    assert finished == unbroken
    assert {"linked", "rules", "round1"} <= set(finished)
    assert contents(folder) == contents(tmp_path / "unbroken")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dev", "model", "unbroken"]


def test_a_full_disk_is_explained_and_loses_nothing(tmp_path, demo_model, steps, contents, cli):
    command = "train", *demo_files("train"), "--dev", *DEV, "-o", tmp_path / "model"
    with steps(after=3, fault=OSError(errno.ENOSPC, "No space left on device")):
        cli(*command).assert_refused("No space left", "will go on where it stopped")
    assert "Word alignment: using what an earlier run finished" in cli(*command).err
    assert contents(tmp_path / "model") == contents(demo_model)


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({}, set()),
        ({"threads": 1, "memory": "2G"}, set()),
        ({"dev": demo_files("test")}, {"tuned"}),
        ({"tune": False}, {"scored"}),
        (
            {"mono": ["Der Zeppelin fliegt."]},
            {
                "lm",
                "class_lm",
                "suffix_lm",
                "estimates",
                "lexicon",
                "letter_rates",
                "word_families",
                "match_index",
                "source_context",
                "neural",
                "tuned",
            },
        ),
        ({"system": "phrase"}, {"rules", "source_context", "estimates", "tuned"}),
        ({"settings": {"pop_limit": 20}}, {"tuned"}),
        ({"settings": {"lm_order": 2}}, {"lm", "estimates", "tuned"}),
    ],
)
def test_a_change_redoes_only_its_steps(folder, tmp_path, steps, contents, change, redone):
    options = {"dev": DEV} | change
    with steps() as done:
        chiasm.train(demo_files("train"), folder, **options)
    steps = {step for step in done if not step[-1].isdigit()}  # without the rounds of tuning
    assert steps == {"sentences", "corpus", "saving", *redone}
    chiasm.train(demo_files("train"), tmp_path / "fresh", **options)
    assert contents(folder) == contents(tmp_path / "fresh")


def test_training_again_does_not_take_later_weights_for_its_own(folder, demo_model, contents, cli):
    assert cli("tune", folder, *demo_files("test"), "--method", "mert").status == 0
    assert contents(folder) != contents(demo_model)
    chiasm.train(demo_files("train"), folder, dev=DEV)
    assert contents(folder) == contents(demo_model)


def test_tuning_that_is_stopped_after_every_round(
    folder, tmp_path, steps, contents, cli, short_dev
):
    chiasm.train(demo_files("train"), folder, tune=False)
    unbroken, old, finished = shutil.copytree(folder, tmp_path / "unbroken"), contents(folder), []
    with steps() as rounds:
        assert cli("tune", unbroken, *short_dev).status == 0
    for _ in rounds:
        assert contents(folder) == old
        with steps(after=1) as done:
            cli("tune", folder, *short_dev)
        finished += done
    assert finished == rounds and len(rounds) > 2
    assert "from this very tuning" in cli("tune", folder, *short_dev).err
    assert contents(folder) == contents(unbroken) != old


def test_the_least_memory_gives_the_same_model(tmp_path, demo_model, contents, cli):
    command = "train", *demo_files("train"), "--dev", *DEV, "-o", tmp_path / "model", "--memory"
    refusal = cli(*command, "100M")
    refusal.assert_refused("needs about", "--memory is 100M")
    least = refusal.err.split("needs about ")[1].split()[0]
    assert cli(*command, least).status == 0
    assert contents(tmp_path / "model") == contents(demo_model)


def test_a_long_dev_sentence_is_refused_before_the_work(tmp_path, steps):
    dev = [("A dog.", "Ein Hund."), ("dog " * 5001, "Hund")]
    with steps() as done, pytest.raises(chiasm.ChiasmError, match="line 2 has 5,001 words"):
        chiasm.train(demo_files("train"), tmp_path / "model", dev=dev)
    assert done == ["sentences", "corpus"]


def test_more_words_than_ids_can_number_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("chiasm.training.corpus.MOST_WORDS", 3)
    with pytest.raises(chiasm.ChiasmError, match="a side has 4 words, and the limit is 3"):
        chiasm.train([("a b", "c"), ("d e", "f")], tmp_path / "model")
