"""What researchers give `train`: several texts, links from `align`, verses, seeds and mistakes."""

import numpy as np
import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.training.corpus import tokenize
from chiasm.training.held_out import choose_held_out
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import load

PAIRS = [("a dog", "ein Hund"), ("a cat", "ein Kater"), ("the dog", "der Hund")]
VERSES = [*PAIRS, ("", ""), ("<range>", "und so"), ("so on", " <range>"), ("Selah Amen",) * 2]


@pytest.fixture
def files(write):
    def write_pair(name, pairs):
        sides = zip(("en", "de"), zip(*pairs, strict=True), strict=True)
        return tuple(str(write(f"{name}.{code}", "\n".join(own) + "\n")) for code, own in sides)

    return write_pair


def learned(folder):
    """Return the target words of the pairs that the model learned from."""
    model = open_model(folder)
    return set(map(model.target.spell, model.examples.target.unpacked().words.tolist()))


def test_every_mono_file_is_used(cli, files, write, tmp_path):
    one, other = write("one.de", "ein Zeppelin\n"), write("other.de", "ein Ballon\n")
    cli("train", *files("a", PAIRS), "-o", tmp_path / "a", "--mono", one, "--mono", other)
    chiasm.train(PAIRS, tmp_path / "b", mono=[one, "ein Ballon"])
    for name in "ab":
        assert {"Zeppelin", "Ballon"} <= set(open_model(tmp_path / name).target.vocabulary.words())
    with pytest.raises(chiasm.ChiasmError, match="names a file"):
        chiasm.train(PAIRS, tmp_path / "c", mono=[str(one), str(other)])


@pytest.mark.parametrize("mode", [None, "auto", "char"])
def test_links_from_align(demo_pairs, tmp_path, mode):
    pairs = [*demo_pairs[:40], ("", "leer"), ("It's 3.5% (or <b>so</b>).", "Gut, z.B. 3,5 %!")]
    links = chiasm.align(pairs, tokenize=mode)
    for given in (links, [[list(link) for link in row] for row in links]):
        chiasm.train(pairs, tmp_path / "m", alignment=given, tokenize=mode)
        assert list(open_model(tmp_path / "m").examples.links.unpacked()) == [
            *links[:40],
            links[41],
        ]


def test_links_of_other_tokens_are_refused(tmp_path):
    pairs = [("a dog, a cat", "ein Hund, ein Kater")]
    with pytest.raises(
        chiasm.ChiasmError, match="count 5 and 5 tokens, but training reads 4 and 4"
    ):
        chiasm.train(pairs, tmp_path / "m", alignment=chiasm.align(pairs, tokenize="auto"))


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ({"seed": None}, "seed is None"),
        ({"seed": "1"}, "whole number"),
        ({"tune": "no"}, "True or False"),
        ({"threads": 1.5}, "threads"),
        ({"source_lang": 3}, "source_lang"),
        ({"joint_stop": "0.1"}, "joint_stop"),
        ({"data": None}, "data"),
        ({"folder": None}, "folder"),
        ({"dev": 3}, "dev"),
        ({"mono": [None]}, "Item 1 of mono"),
        ({"alignment": [3, 4, 5]}, "links of pair 1"),
        ({"alignment": [[(0, 0.5)], [], []]}, "links of pair 1"),
        ({"alignment": [[], [(0, -1)], []]}, "line 2"),
        ({"alignment": [[], [], [(0, 2)]]}, "outside"),
        ({"alignment": [[]]}, "3 pairs"),
        ({"corpora": [3]}, "corpora"),
        ({"dictionary": [("a", 3)]}, "two strings"),
    ],
)
def test_a_wrong_argument_is_refused(tmp_path, options, mention):
    with pytest.raises(chiasm.ChiasmError, match=mention):
        chiasm.train(**{"data": PAIRS, "folder": tmp_path / "m"} | options)


def test_numpys_values_are_taken(tmp_path):
    how = {"seed": np.int64(3), "tune": np.False_, "neural": np.False_}
    chiasm.train(PAIRS, tmp_path / "m", mono=np.array(["ein Hund"]), **how)
    assert open_model(tmp_path / "m").options["seed"] == 3


def test_the_seed_reaches_every_random_choice(demo_pairs, tmp_path):
    def held_out(seed):
        text = load(demo_pairs, "utf-8")
        corpus = tokenize(text, [], TrainOptions(tokenize="none"))
        return choose_held_out(text, corpus, seed).rows.tolist()

    def trained(seed, **options):
        chiasm.train(demo_pairs[:60], tmp_path / "m", seed=seed, tokenize="none", **options)
        return open_model(tmp_path / "m")

    def context(seed):
        part = SOURCE_CONTEXT.of(trained(seed, settings={"source_context_from": 0}))
        return part.values(np.arange(3, 12, dtype=np.int32)).values.tolist()

    def sampled(seed):
        model = trained(seed, system="joint", joint_training="gibbs")
        return model.components.grammars[0].table.features.tolist()

    def tuned(seed):
        return trained(seed, dev=demo_pairs[40:80], settings={"tuning_method": "mert"}).weights

    for choice in (held_out, context, sampled, tuned):
        assert choice(0) != choice(1), choice.__name__


@pytest.mark.parametrize("way", ["alone", "beside another", "further", "added", "added to"])
def test_marks_and_copies_among_verses_are_not_learned(files, tmp_path, way):
    folder, verses, other = tmp_path / "m", files("verses", VERSES), files("other", PAIRS[:1])
    if way.startswith("added"):
        chiasm.train(other if way == "added" else verses, folder)
        translator = chiasm.train(verses if way == "added" else other, folder, add=True)
    elif way == "further":
        translator = chiasm.train(other, folder, corpora=[verses])
    else:
        translator = chiasm.train(verses if way == "alone" else [verses, other], folder)
    assert learned(folder) == {"ein", "Hund", "Kater", "der"}
    assert not translator.has_match("<range>")
    assert not translator.has_match("so on")


def test_nor_are_they_held_out(demo_pairs):
    odd = [(f"Name {n}",) * 2 for n in range(200)] + [(f"v {n}", "<range>") for n in range(200)]
    text = load([*odd, ("", "leer"), *demo_pairs], "utf-8")
    corpus = tokenize(text, [], TrainOptions())
    assert corpus.skipped == {
        "only <range> on a side": 200,
        "an empty side": 1,
        "the same text on both sides": 200,
    }
    held = choose_held_out(text, corpus, 0).dev
    assert set(zip(held.sources, held.targets, strict=True)) <= set(demo_pairs)


def test_copies_that_are_meant_are_learned(write, tmp_path):
    pairs, folder = [*PAIRS, ("OK", "OK")], tmp_path / "m"
    memory = write("m.tsv", "".join(f"{source}\t{target}\n" for source, target in pairs))
    for data, options in [
        (memory, {}),
        (pairs, {"tokenize": "char"}),
        (pairs, {"settings": {"skip_copies": False}}),
        ([("teh dog", "the dog"), ("a dog", "a dog"), ("a cat", "a cat"), ("OK", "OK")], {}),
    ]:
        chiasm.train(data, folder, **options)
        assert open_model(folder).report["pairs_used"] == 4
