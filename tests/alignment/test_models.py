import math
from collections import defaultdict

import numpy as np
import pytest

from chiasm.alignment.best.counting import LinkCounter
from chiasm.alignment.best.link_counts import StemLevel
from chiasm.alignment.best.link_table import LinkTable, pair_links, summed
from chiasm.alignment.best.seed import model1_posteriors
from chiasm.alignment.best.soft_links import agreed_links
from chiasm.alignment.best.spelling import stem_ids
from chiasm.alignment.bitext import Bitext
from chiasm.alignment.textbook.em import DirectionalModel
from chiasm.alignment.textbook.hmm import BUCKETS, START_CLASS, Hmm
from chiasm.alignment.textbook.ibm import DIAGONAL_NULL_PROBABILITY, Diagonal, Ibm1, Ibm2
from chiasm.alignment.textbook.lexicon import Lexicon
from chiasm.alignment.textbook.pair_table import PairTable
from chiasm.execution.workers import Workers
from chiasm.text.corpus import Sentences
from reference import alignment as reference

WORDS = 9


def bitext_of(pairs):
    return Bitext.of(*(Sentences.from_lists(side) for side in zip(*pairs, strict=True)))


def noisy_copies(rng, count):
    sentences = [rng.integers(WORDS, size=rng.integers(1, 6)).tolist() for _ in range(count)]
    return [(words, [w for w in words if rng.random() < 0.8] + [0]) for words in sentences]


def cells_of(pairs):
    return [
        ((e, f), (i, j, len(given), len(emitted)))
        for given, emitted in pairs
        for j, f in enumerate(emitted)
        for i, e in enumerate([None, *given])
    ]


@pytest.mark.parametrize("name", ["ibm1", "ibm2", "diagonal"])
def test_em_steps_match_the_definitions(name):
    pairs = noisy_copies(np.random.default_rng(0), 30)
    whole, shards = bitext_of(pairs), [bitext_of(pairs[:11]), bitext_of(pairs[11:])]
    distortion = {"ibm1": Ibm1(), "ibm2": Ibm2(shards), "diagonal": Diagonal(shards)}[name]
    model = DirectionalModel(Lexicon(shards), distortion, 0.01 if name == "diagonal" else None)
    table, prior = defaultdict(lambda: 1.0), reference.uniform_prior
    for _ in range(3):
        if name == "diagonal":
            prior = reference.diagonal_prior(distortion.tension, DIAGONAL_NULL_PROBABILITY)
        words, positions = reference.expected_counts(pairs, table, prior)
        table = reference.translation_table(words, model.prior)
        if name == "ibm2":
            prior = reference.learned_prior(positions, 0.01)
        model.iterate(shards, 2)
        found = model.lexicon.probabilities[model.lexicon.entries(whole)]
        assert found == pytest.approx([table[key] for key, _ in cells_of(pairs)], abs=1e-6)

    rows = np.split(
        np.array([table[key] * prior(*place) for key, place in cells_of(pairs)]),
        whole.row_starts()[1:-1],
    )
    if name != "diagonal":  # whose `prior` is one update behind
        chosen = [row[i] for row, i in zip(rows, distortion.viterbi(whole, found), strict=True)]
        assert chosen == pytest.approx([row.max() for row in rows])


def test_the_learned_tension_maximises_expected_likelihood():
    rng = np.random.default_rng(1)
    pairs = noisy_copies(rng, 30)
    bitext = bitext_of(pairs)
    diagonal = Diagonal([bitext])
    posteriors, statistics = diagonal.infer(bitext, rng.random(bitext.cell_count) ** 8)
    diagonal.update(statistics)

    def likelihood(tension):
        prior = reference.diagonal_prior(tension, DIAGONAL_NULL_PROBABILITY)
        return posteriors @ [math.log(prior(*place)) for _, place in cells_of(pairs)]

    assert max(diagonal.tension + np.array([-0.01, 0, 0.01]), key=likelihood) == diagonal.tension


@pytest.mark.parametrize("kind", [Ibm2, Diagonal])
def test_probabilities_sum_to_one(kind):
    bitext = bitext_of(noisy_copies(np.random.default_rng(2), 20))
    model = DirectionalModel(Lexicon([bitext]), kind([bitext]))
    model.iterate([bitext], 1)
    keys, cells = np.unique(bitext.keys(), return_index=True)
    probabilities = model.lexicon.probabilities[model.lexicon.entries(bitext)[cells]]
    assert np.bincount((keys >> 32) + 1, probabilities) == pytest.approx(1)
    priors = model.distortion.priors[model.distortion.entries(bitext)]
    assert np.add.reduceat(priors, bitext.row_starts()[:-1]) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_hmm_matches_enumeration_of_all_alignments(seed):
    rng = np.random.default_rng(seed)
    shapes = [(1, 1), (3, 4), (12, 2), (1, 5), (4, 3)]
    pairs = [(rng.integers(WORDS, size=i).tolist(), [0] * j) for i, j in shapes]
    bitext = bitext_of(pairs)
    hmm = Hmm(np.arange(WORDS, dtype=np.int32) % 3 + 1, null_probability=0.3, beam=0.0)
    hmm.update(1000 * rng.random(hmm.weights.size))
    assert hmm.weights.sum(axis=1) == pytest.approx(1)
    emissions = rng.random(bitext.cell_count) ** 3

    posteriors, counts, best = [], np.zeros_like(hmm.weights), []
    blocks = np.split(emissions, bitext.cell_starts[1:-1])
    for (given, emitted), block in zip(pairs, blocks, strict=True):
        classes, block = [START_CLASS, *hmm.classes[given]], block.reshape(len(emitted), -1)
        paths = list(reference.hmm_paths(block, hmm.weights[classes], 0.3))
        total, posterior = sum(path[1] for path in paths), np.zeros_like(block)
        for path, probability, jumps in paths:
            posterior[range(len(path)), path] += probability / total
            for state, bucket in jumps:
                counts[classes[state], bucket] += probability / total
        posteriors += posterior.ravel().tolist()
        best += max(paths, key=lambda path: path[1])[0]

    found, statistics = hmm.infer(bitext, emissions)
    assert found == pytest.approx(posteriors)
    assert statistics.reshape(-1, BUCKETS) == pytest.approx(counts)
    assert hmm.viterbi(bitext, emissions).tolist() == best
    hmm.beam = 1e-4
    assert hmm.infer(bitext, emissions)[0] == pytest.approx(posteriors, abs=0.02)


def test_model_1_without_a_table_matches_the_one_with():
    bitext = bitext_of(noisy_copies(np.random.default_rng(5), 30))
    model = DirectionalModel(Lexicon([bitext]), Ibm1())
    for _ in range(3):
        model.iterate([bitext], 1)
    assert model1_posteriors(bitext) == pytest.approx(model.expect(bitext)[1], rel=1e-5)


@pytest.mark.parametrize("pair_count", [1, 100])
def test_a_link_table_gives_each_cell_its_sum(pair_count):
    """Few cells bisect the runs, and many spread them."""
    rng, size = np.random.default_rng(6), 2000
    pairs = noisy_copies(rng, pair_count)
    sources, targets = rng.integers(size, size=9000), rng.integers(WORDS - 1, size=9000)
    table = LinkTable.of(summed(pair_links(sources, targets, np.ones(len(sources)))), WORDS)
    expected = [np.sum((sources == e) & (targets == f)) for (e, f), _ in cells_of(pairs)]
    assert any(expected)
    found = np.empty(len(expected), np.float32)
    table.look_up(bitext_of(pairs), size, found)
    assert found.tolist() == expected


def test_link_counts_leave_out_each_word_in_both_directions(monkeypatch):
    monkeypatch.setattr("chiasm.alignment.best.counting._TARGET_WORDS_PER_PART", 5)
    rng = np.random.default_rng(3)
    bitext = bitext_of(noisy_copies(rng, 8))
    every = agreed_links(bitext, np.ones(bitext.cell_count), np.ones(bitext.swapped().cell_count))
    cells = np.setdiff1d(np.arange(bitext.cell_count), bitext.row_starts())
    links = every[rng.random(len(every)) < 0.4]
    links["weight"] = rng.integers(1, 64, len(links)) / 64
    ids = np.arange(WORDS, dtype=np.int32)
    levels = [StemLevel(ids % 3, ids % 4, 2.0), StemLevel(ids, ids + 5, 0.5)]

    counter, workers = LinkCounter.of(bitext, levels), Workers()
    counts = counter.count([counter.deal([bitext], [links], workers.scratch)], workers)
    ((forward, reverse),) = counts.emissions(bitext, [bitext], [links])
    source, target = bitext.given.words, bitext.emitted.words
    weights = {(i, j): weight for i, j, weight in links.tolist()}
    mirrored = {(j, i): weight for (i, j), weight in weights.items()}
    swapped = [(level.target_ids, level.source_ids, level.smoothing) for level in levels]
    places = every[["source", "target"]].tolist()
    assert forward[cells] == pytest.approx(
        [reference.left_out_ratio(i, j, source, target, weights, levels, 2) for i, j in places]
    )
    assert bitext.transposed(reverse)[cells] == pytest.approx(
        [reference.left_out_ratio(j, i, target, source, mirrored, swapped, 2) for i, j in places]
    )


def test_pair_table_keeps_its_sums_as_it_grows():
    keys = np.random.default_rng(4).integers(20_000, size=30_000)
    table = PairTable()
    table.add(keys, np.ones(len(keys)))
    assert np.array_equal(table.values[table.entries(keys)], np.bincount(keys)[keys])


def test_stems_ignore_case_and_count_wide_characters_as_several_letters():
    source, target = stem_ids(["Über", "übel", "中国", "中心", "hand"], ["Handy", "übt"], 3)
    assert [*source, *target] == [0, 0, 1, 1, 2, 2, 3]
