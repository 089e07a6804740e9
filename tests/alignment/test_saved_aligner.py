import json
import shutil

import numpy as np
import pytest

import chiasm
from chiasm.alignment.best import link_counts
from chiasm.alignment.best.counting import LinkCounter
from chiasm.alignment.best.link_counts import LinkCounts, StemLevel
from chiasm.alignment.best.soft_links import agreed_links, no_links
from chiasm.alignment.best.spelling import stem_ids
from chiasm.alignment.bitext import Bitext
from chiasm.alignment.options import MAX_LENGTH
from chiasm.execution.workers import Workers
from chiasm.text.reading import read_parallel
from chiasm.text.vocabulary import encode
from chiasm.training.demo_corpus import demo_files


@pytest.fixture(scope="module")
def saved(tmp_path_factory, demo_pairs):
    folder = tmp_path_factory.mktemp("aligners") / "demo"
    chiasm.align(demo_pairs, tokenize="auto", save=folder)
    return folder


@pytest.fixture(scope="module")
def new_pairs():
    return list(zip(*read_parallel(demo_files("test")), strict=True))


def overlap(found, expected):
    shared = sum(len(set(a) & set(b)) for a, b in zip(found, expected, strict=True))
    return 2 * shared / sum(map(len, [*found, *expected]))


def mismatched(pairs):
    sources, targets = zip(*pairs, strict=True)
    return list(zip(sources, np.random.default_rng(0).permutation(targets).tolist(), strict=True))


def encoded(pairs):
    (sources, source), (targets, target) = (
        encode(map(str.split, side)) for side in zip(*pairs, strict=True)
    )
    return Bitext.of(source, target), (sources.words(), targets.words())


def test_recalled_counts_treat_a_pair_as_training_would(monkeypatch, demo_pairs):
    """A pair that is in the corpus without links adds only its own words to the frequencies."""
    monkeypatch.setattr(link_counts, "_MIN_SAVED_LINKS", 1e-9)
    pair, letters = ("The doggy reads Zork", "Zork liest der Hundchen"), (3, None)

    def counted(pairs):
        bitext, words = encoded(pairs)
        known, _ = encoded(demo_pairs[:200])
        certain = np.ones(known.cell_count), np.ones(known.swapped().cell_count)
        links = agreed_links(known, *certain)[::5]
        links["weight"] = 0.25
        levels = [StemLevel(*stem_ids(*words, size), 2.0) for size in letters]
        counter, workers = LinkCounter.of(bitext, levels), Workers()
        dealt = counter.deal([bitext], [links], workers.scratch)
        return counter.count([dealt], workers), bitext, words

    def emissions(counts, bitext):
        return next(counts.emissions(bitext, [bitext], [no_links()]))

    counts, _, words = counted(demo_pairs[:200])
    alone, its_words = encoded([pair])
    found = emissions(LinkCounts.recall(counts.saved(words, letters), its_words), alone)
    expected = emissions(*counted([*demo_pairs[:200], pair])[:2])
    for own, whole in zip(found, expected, strict=True):
        assert own == pytest.approx(whole[-len(own) :], rel=0.02)


def test_new_pairs_get_the_links_that_training_would_give(saved, demo_pairs, new_pairs):
    together = chiasm.align(demo_pairs + new_pairs, tokenize="auto")[len(demo_pairs) :]
    assert overlap(chiasm.align(new_pairs, load=saved), together) > 0.95


def test_a_pair_is_aligned_alike_alone_and_among_others(saved, new_pairs):
    for pair, links in zip(new_pairs[:10], chiasm.align(new_pairs, load=saved), strict=False):
        (alone,) = chiasm.align([pair], load=saved)
        assert (alone, alone.score) == (links, links.score)


def test_unseen_words_go_by_their_stems_and_spelling(saved):
    pairs = [("teacherish qqq", "www Lehrerlich"), ("Zork qqq", "www Zork"), ("jjj qqq", "www yyy")]
    by_stem, by_spelling, by_nothing = chiasm.align(pairs, load=saved)
    assert (0, 1) in by_stem
    assert (0, 1) in by_spelling
    assert (0, 1) not in by_nothing


def test_a_saved_aligner_keeps_its_segmenter(tmp_path):
    pairs = [("わたしは日本大学にいます", "I am at Nihon University")] * 5
    pytest.importorskip("fugashi")
    chiasm.align(pairs, tokenize="auto", save=tmp_path / "ja")
    manifest = json.loads((tmp_path / "ja" / "aligner.json").read_bytes())
    assert manifest["source"] == {"mode": "auto", "segmenter": "ja"}
    assert chiasm.align(pairs[:1], load=tmp_path / "ja")[0]


def test_a_model_serves_as_an_aligner(cli, saved, demo_model, new_pairs, write, tmp_path):
    by_model = chiasm.align(new_pairs, load=demo_model)
    assert overlap(by_model, chiasm.align(new_pairs, load=saved)) > 0.95
    chiasm.train([("a", "b")], tmp_path / "given", alignment=write("links", "0-0\n"))
    cli("align", write("pair", "a ||| b"), "--load", tmp_path / "given").assert_refused(
        "no aligner"
    )


def test_mismatched_pairs_score_lower(saved, demo_pairs, new_pairs):
    noisy = chiasm.align(demo_pairs + mismatched(new_pairs), tokenize="auto")
    in_training = noisy[: len(demo_pairs)], noisy[len(demo_pairs) :]
    loaded = (chiasm.align(pairs, load=saved) for pairs in (new_pairs, mismatched(new_pairs)))
    for good, bad in (in_training, loaded):
        threshold = np.quantile([links.score for links in good], 0.05)
        assert np.mean([links.score < threshold for links in bad]) > 0.9


def test_scores_follow_the_links_and_long_pairs_are_named(cli, saved, write):
    pairs = write("pairs", f"The dog. ||| Der Hund.\n\n{'a ' * (MAX_LENGTH + 1)}||| b\n")
    outcome = cli("align", pairs, "--load", saved, "--scores")
    (links,) = chiasm.align([("The dog.", "Der Hund.")], load=saved)
    assert outcome.out.splitlines() == [f"0-0 1-1 2-2 ||| {links.score:.3f}", *[" ||| 0.000"] * 2]
    assert "Skipped 1 pair with more than 1,000 words: line 3" in outcome.err


def test_saving_replaces_an_aligner_and_gives_the_same_bytes(saved, demo_pairs, tmp_path):
    folder = tmp_path / "again"
    chiasm.align([("a", "b")], save=folder)
    chiasm.align(demo_pairs, tokenize="auto", save=folder, threads=1)
    assert sorted(p.name for p in folder.iterdir()) == sorted(p.name for p in saved.iterdir())
    assert (folder / "aligner.json").read_bytes() == (saved / "aligner.json").read_bytes()


def test_mistakes_are_refused(cli, saved, demo_model, write, tmp_path):
    pair, new = write("notes/pair", "a ||| b"), tmp_path / "new"
    cli("align", pair, "--save", pair.parent).assert_refused("not an aligner", "left as it is")
    cli("align", pair, "--save", demo_model).assert_refused("not an aligner")
    cli("align", pair, "--load", pair.parent).assert_refused("chiasm align --save")
    cli("align", pair, "--save", new, "--model", "hmm").assert_refused("--save", "--model hmm")
    cli("align", pair, "--load", saved, "--model", "hmm").assert_refused("--load", "--model hmm")
    cli("align", pair, "--load", saved, "--save", new).assert_refused("--load", "--save")
    cli("align", pair, "--load", saved, "--tokenize", "none").assert_refused("--tokenize auto")
    cli("align", write("empty", "\n"), "--save", new).assert_refused("no sentence pairs")
    assert not new.exists()


def test_a_damaged_or_newer_aligner_is_refused(cli, saved, write, tmp_path):
    pair, folder = write("pair", "a ||| b"), shutil.copytree(saved, tmp_path / "copy")
    array = next(folder.glob("*.npy"))
    array.write_bytes(array.read_bytes()[:-1])
    cli("align", pair, "--load", folder).assert_refused(array, "damaged")
    write("copy/aligner.json", '{"format_version": 99}')
    cli("align", pair, "--load", folder).assert_refused("Upgrade")
