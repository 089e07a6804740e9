import math
import random
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

import chiasm
from chiasm.alignment.joint import em, gibbs
from chiasm.alignment.joint.candidates import find_candidates
from chiasm.alignment.joint.model import Cover, open_pair, place
from chiasm.alignment.joint.operators import SiteOutcomes, next_choice
from chiasm.alignment.joint.stirling import first_table, log_alignment_counts
from chiasm.alignment.options import JointOptions
from chiasm.kernels.arrays import starts_of
from chiasm.text.corpus import Links, Sentences
from reference import joint_model as naive

OPTIONS = JointOptions(stop=0.3, distortion=0.7)
METHODS = ["em", "constrained", "gibbs"]
CONCENTRATION = 2.0


def candidates_of(corpus, links=None, min_count=1):
    sides = map(Sentences.from_lists, zip(*corpus, strict=True))
    return find_candidates(*sides, links and Links.from_lists(links), min_count)


def spelled(candidates, table, values):
    pairs = zip(table.sources, table.targets, values, strict=True)
    return {(tuple(candidates.sources[s]), tuple(candidates.targets[t])): v for s, t, v in pairs}


def put(cover, index, alignment):
    open_pair(cover, index)
    for pair in alignment:
        place(cover, *pair)


def read(cover, index):
    words = cover.words[cover.text.starts[index] : cover.text.starts[index + 1]].tolist()
    return frozenset(pair for pair in words if pair[3] == 0 or pair[0] < pair[2])


def sites(choice, alignment):
    """For each site with a choice: where it is, and the whole alignments that it offers."""
    while next_choice(choice):
        bounds = zip(choice.starts[: choice.count], choice.starts[1:], strict=False)
        outcomes = [set(choice.pairs[start:end].tolist()) for start, end in bounds]
        offered = [alignment - outcomes[choice.in_place] | outcome for outcome in outcomes]
        yield (choice.first, choice.second, choice.has_toggled), offered


def test_alignment_counts():
    expected = [[naive.alignment_count(n, m) for m in range(5)] for n in range(6)]
    assert np.exp(log_alignment_counts(5, 4)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("links", [None, [[(0, 1)], [(1, 0), (2, 2), (2, 3)], []]])
def test_first_table_counts_frequent_phrases_that_keep_confident_links(links):
    corpus = [((3, 4, 5), (3, 4)), ((4, 5, 3, 4), (5, 3, 4, 4)), ((3,), (4, 4))]
    confident = [[(0, 1)], [(1, 0)], []] if links else [[], [], []]
    seen = [
        Counter(pair[side][i:j] for pair in corpus for i, j in naive.spans(0, len(pair[side])))
        for side in (0, 1)
    ]
    expected = Counter()
    for (source, target), own in zip(corpus, confident, strict=True):
        n, m = len(source), len(target)
        for (a, b), (c, d) in product(naive.spans(0, n), naive.spans(0, m)):
            pair = source[a:b], target[c:d]
            frequent = all(len(p) == 1 or s[p] >= 2 for p, s in zip(pair, seen, strict=True))
            if frequent and all((a <= i < b) == (c <= j < d) for i, j in own):
                rest = naive.alignment_count(n - b + a, m - d + c)
                expected[pair] += rest / naive.alignment_count(n, m)
    candidates = candidates_of(corpus, links, min_count=2)
    table = first_table(candidates, threads=1, min_meetings=1)
    assert spelled(candidates, table, table.counts) == pytest.approx(+expected)


@pytest.mark.parametrize(("n", "m"), [(1, 3), (3, 3), (4, 3)])
def test_sites_offer_the_same_from_every_outcome_and_connect_all_alignments(n, m):
    cover = Cover.unpaired(candidates_of([(range(n), range(m))]).text, OPTIONS)
    offers = {}
    for alignment in naive.alignments(n, m):
        put(cover, 0, alignment)
        offers[alignment] = dict(sites(SiteOutcomes.over(cover), alignment))
    for alignment, own in offers.items():
        neighbours = [other for offered in own.values() for other in offered if other != alignment]
        assert len(set(neighbours)) == len(neighbours)
        for site, offered in own.items():
            assert all(set(offers[other][site]) == set(offered) for other in offered)
    reached = [next(iter(offers))]
    for alignment in reached:
        reached += {a for offered in offers[alignment].values() for a in offered} - set(reached)
    assert len(reached) == len(offers)


@pytest.mark.parametrize("seed", range(4))
def test_move_scores_and_fractional_counts(seed):
    corpus = [((3, 4, 3), (5, 6, 7, 6))]
    candidates = candidates_of(corpus)
    table = first_table(candidates, threads=1, min_meetings=1)
    table = table._replace(counts=np.random.default_rng(seed).random(len(table.counts)) ** 9)
    table.counts[candidates.sources.lengths()[table.sources] > 1] /= 50
    theta = spelled(candidates, table, table.counts / table.counts.sum())
    climber = em.Climber.create(
        Cover.unpaired(candidates.text, OPTIONS), em.Theta.of(table, len(candidates.sources))
    )
    choice = climber.choice

    def probability(alignment):
        drawn = math.prod(theta.get(pair, 0) for pair in naive.phrase_pairs(*corpus[0], alignment))
        return drawn * naive.probability_without_theta(corpus, 0, alignment, OPTIONS)

    for alignment in filter(probability, naive.alignments(3, 4)[seed::4]):
        put(choice.cover, 0, alignment)
        for _, offered in sites(choice, alignment):
            em.score_outcomes(climber)
            ratios = np.exp(choice.scores[: choice.count] - choice.scores[choice.in_place])
            expected = [probability(other) / probability(alignment) for other in offered]
            assert ratios == pytest.approx(expected, rel=1e-4, abs=0)

    em.expect(climber, 0, 1)
    best = read(choice.cover, 0)
    around = {best, *(other for _, offered in sites(choice, best) for other in offered)}
    assert probability(best) == pytest.approx(max(map(probability, around)), rel=1e-4, abs=0)
    counts = dict.fromkeys(theta, 0.0)
    for alignment in filter(probability, around):
        for pair in naive.phrase_pairs(*corpus[0], alignment):
            counts[pair] += probability(alignment) / sum(map(probability, around))
    assert spelled(candidates, table, climber.counts) == pytest.approx(counts, abs=1e-5)


def sampler_of(corpus):
    """With made-up tables for Model 1."""
    rng = random.Random(0)
    tables = [defaultdict(lambda: rng.uniform(0.01, 0.3)) for _ in range(2)]

    def model_1(side):
        rows = [[tables[side][g, e] for e in p[1 - side] for g in (None, *p[side])] for p in corpus]
        cells = np.concatenate(rows).astype(np.float32)
        return gibbs.Model1(cells=cells, cell_starts=starts_of(list(map(len, rows))))

    cover = Cover.unpaired(candidates_of(corpus).text, OPTIONS)
    sampler = gibbs.Sampler.create(cover, model_1(0), model_1(1), CONCENTRATION, seed=0)
    sampler.make_room(range(len(corpus)))
    return sampler, lambda s: naive.collapsed_probability(corpus, s, OPTIONS, tables, CONCENTRATION)


def test_the_sampler_scores_each_outcome_by_the_collapsed_posterior():
    corpus = [((3, 3, 4), (5, 5, 6)), ((3, 4, 3), (5, 6, 5, 5))]
    sampler, probability = sampler_of(corpus)
    choice = sampler.choice
    for _ in range(40):
        sampler.make_room(range(2))
        gibbs.sweep(sampler, 0, 2, False)
        first, second = read(choice.cover, 0), read(choice.cover, 1)
        counts, total = sampler.counts.copy(), sampler.total
        for _, offered in sites(choice, second):
            gibbs.lift_and_score(sampler)
            sampler.counts[:], sampler.total = counts, total
            ratios = np.exp(choice.scores[: choice.count] - choice.scores[choice.in_place])
            expected = [probability((first, a)) / probability((first, second)) for a in offered]
            assert ratios == pytest.approx(expected, rel=1e-4, abs=0)


def test_the_sampler_converges_to_the_posterior():
    corpus = [((3, 3, 4), (5, 6)), ((3, 4), (5, 6))]
    sampler, probability = sampler_of(corpus)
    weights = {s: probability(s) for s in product(naive.alignments(3, 2), naive.alignments(2, 2))}
    sweeps, visits = 40_000, Counter()
    for _ in range(sweeps):
        gibbs.sweep(sampler, 0, 2, False)
        visits[read(sampler.choice.cover, 0), read(sampler.choice.cover, 1)] += 1
    total = sum(weights.values())
    assert max(weights.values()) / total < 0.7
    assert sum(abs(visits[s] / sweeps - w / total) for s, w in weights.items()) / 2 < 0.03


IDIOMS = {"s0 s1 s2": "died", "s3 s4": "t7 t8 t9", "s5 s6": "t10 t11"}


@pytest.fixture(scope="module")
def idiom_pairs():
    """Word `s7` translates as `t7`, and so on, except within an idiom."""
    rng, pairs = random.Random(0), []
    while len(pairs) < 1500:
        units = [(f"s{word}", f"t{word}") for word in rng.sample(range(60), rng.randint(3, 6))]
        if rng.random() < 0.2:
            units.insert(rng.randrange(len(units)), rng.choice(list(IDIOMS.items())))
        pairs.append(tuple(map(" ".join, zip(*units, strict=True))))
    return pairs


@pytest.mark.parametrize("method", METHODS)
def test_planted_idioms_are_recovered(method, idiom_pairs, tmp_path):
    translator = chiasm.train(
        idiom_pairs, tmp_path / "m", system="joint", joint_training=method, tune=False
    )
    for source, target in IDIOMS.items():
        found = translator.translate(f"s20 {source} s21")
        assert found.text == f"t20 {target} t21"
        assert (tuple(source.split()), tuple(target.split())) in [
            (step.rule.source, step.rule.target) for step in found.derivation
        ]
    assert translator.translate("s1 s30 s4 s31 s5").text == "t1 t30 t4 t31 t5"


@pytest.mark.parametrize("method", METHODS)
def test_links_join_whole_phrases_on_any_number_of_threads(method, idiom_pairs):
    pairs = [("s20 s0 s1 s2 s21", "t20 died t21"), ("", "t1"), ("s1", "t1 " * 9), *idiom_pairs]
    links = chiasm.align(pairs, model="joint", joint_training=method, threads=1)
    assert links[:2] == [[(0, 0), (1, 1), (2, 1), (3, 1), (4, 2)], []]
    assert chiasm.align(pairs, model="joint", joint_training=method, threads=3) == links
