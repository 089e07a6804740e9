"""The joint model's greedy decoder, and the system around it."""

import random
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import chiasm
from chiasm.execution.workers import Workers
from chiasm.grammar.build import Rule, build_table
from chiasm.lm.automaton import build_automaton, sentence_log_prob
from chiasm.lm.kneser_ney import estimate
from chiasm.search.batch import COPY, Batch
from chiasm.search.beam import UNLIMITED
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.search.greedy.phrase_changes import PAIR_LIMIT, WINDOW
from chiasm.search.greedy.phrase_decoder import GreedyPhraseDecoder
from chiasm.text.corpus import Sentences

WEIGHTS = {"lm": 1.0, "p": 0.5, "words": 0.9, "rules": -0.2, "distortion": 0.1, "copied": -2.0}
WORDS = range(3, 9)
COPIED_WORD = 99


class Problem:
    """A translation is a list of (start, end, target words)."""

    def __init__(self, seed):
        rng = random.Random(seed)
        text = [rng.choices(WORDS, [9, 5, 3, 2, 1, 1], k=rng.randint(1, 8)) for _ in range(30)]
        self.lm = build_automaton(estimate(Sentences.from_lists(text), WORDS.stop, 3, Workers()))
        sides = [s for n in (1, 2, 3) for s in product(WORDS, repeat=n) if rng.random() < 0.9 / n]
        self.rules = {
            side: {
                tuple(rng.choices(WORDS, k=rng.randint(1, 3))): -rng.randrange(64) / 8
                for _ in range(rng.randint(1, PAIR_LIMIT))
            }
            for side in sides
        }
        self.source = tuple(rng.choices(WORDS, k=rng.randint(1, 24)))

    def search(self, k):
        rules = [Rule(s, t, [p]) for s, row in self.rules.items() for t, p in row.items()]
        grammar = SearchGrammar(build_table(rules, 1), ("p",), 3)
        lms = (SearchLanguageModel("lm", self.lm),)
        components = Components((grammar,), lms, distortion_limit=UNLIMITED)
        batch = Batch(
            sources=Sentences.from_lists([self.source]),
            copies=Sentences.from_lists([[COPIED_WORD]] * len(self.source)),
        )
        return components.feature_names, GreedyPhraseDecoder(components, WEIGHTS).search(batch, k)

    def options(self, start, end):
        copy = [(COPIED_WORD,)] if end == start + 1 else []
        return [(start, end, target) for target in self.rules.get(self.source[start:end], copy)]

    def features(self, segments):
        words = np.array([word for *_, target in segments for word in target], np.int32)
        ruled = [s for s in segments if s[2] != (COPIED_WORD,)]
        return {
            "lm": sentence_log_prob(self.lm, words),
            "p": sum(self.rules[self.source[start:end]][target] for start, end, target in ruled),
            "words": len(words),
            "rules": len(segments),
            "distortion": -sum(abs(b[0] - a[1]) for a, b in pairwise([(0, 0), *segments])),
            "copied": len(segments) - len(ruled),
        }

    def score(self, segments):
        return sum(WEIGHTS[name] * value for name, value in self.features(segments).items())

    def rewritings(self, run):
        yield from (run[cut:] + run[:cut] for cut in range(1, len(run)))
        if len(run) > 1:
            yield [run[-1], *run[1:-1], run[0]]
        if len(run) > 2:
            return
        yield from product(*(self.options(start, end) for start, end, _ in run))
        start, end = min(run)[0], max(run)[1]
        if end - start == sum(s[1] - s[0] for s in run):
            yield from ([option] for option in self.options(start, end))
            for middle in range(start + 1, end):
                for pair in product(self.options(start, middle), self.options(middle, end)):
                    yield from (pair, pair[::-1])

    def neighbours(self, segments):
        for first, end in combinations(range(len(segments) + 1), 2):
            if end - first <= WINDOW:
                for run in self.rewritings(segments[first:end]):
                    yield [*segments[:first], *run, *segments[end:]]


def segments_of(found, index):
    words, steps = found.words[index], found.word_steps_of(index)
    return [
        (int(step["start"]), int(step["end"]), tuple(words[steps == place].tolist()))
        for place, step in enumerate(found.steps_of(index))
    ]


@pytest.mark.parametrize("seed", range(30))
def test_scores_are_true_and_the_best_is_a_local_optimum(seed):
    problem = Problem(seed)
    names, found = problem.search(k=10)
    for index, score in enumerate(found.scores):
        segments = segments_of(found, index)
        covered = sorted(word for start, end, _ in segments for word in range(start, end))
        assert covered == list(range(len(problem.source)))
        features = {name: found.features[index][names.index(name)] for name in WEIGHTS}
        assert features == pytest.approx(problem.features(segments), abs=1e-4)
        assert features["copied"] == sum(found.steps_of(index)["grammar"] == COPY)
        assert score == pytest.approx(problem.score(segments), abs=1e-4)
    best, by_words = segments_of(found, 0), {}
    for segments in sorted([best, *problem.neighbours(best)], key=problem.score):
        by_words[sum((target for *_, target in segments), ())] = problem.score(segments)
    assert found.scores == pytest.approx(sorted(by_words.values(), reverse=True)[:10], abs=1e-4)
    assert segments_of(problem.search(k=1)[1], 0) == best


@pytest.fixture(scope="module")
def joint_model(demo_pairs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "joint"
    chiasm.train(demo_pairs, folder, system="joint", joint_stop=0.2)
    return folder


def test_empty_unknown_and_long_lines(joint_model):
    lines = ["", "My sister sees Zorblax.", "My sister turns the radio on. " * 220]
    empty, unknown, long = chiasm.Translator(joint_model).translate_batch(lines)
    assert empty.text == ""
    assert "Zorblax" in unknown.unknown_words
    assert "Zorblax" in unknown.text
    assert long.text.count("Radio") == 220
    assert {source for source, _ in long.alignment} == set(range(len(long.source_words)))


def test_commands(joint_model, cli, write):
    assert "p_source_given_target" in cli("explain", joint_model, "My sister sleeps.").out
    assert "Schwester" in cli("rules", joint_model, "sister").out
    assert "Joint training" in cli("info", joint_model).out
    text = write("text", "My sister sleeps.\n")
    assert cli("translate", joint_model, text, "--nbest", 3).out.count("\n") == 3


def test_options_that_do_not_apply_are_refused(joint_model, cli, write, tmp_path):
    text = write("text", "a\n")
    train, align = ("train", text, text, "-o", tmp_path / "m"), ("align", text, text)
    refusals = {
        "--pop-limit": ("translate", joint_model, text, "--pop-limit", 5),
        "--trees": ("translate", joint_model, text, "--trees", text),
        "--chart": ("explain", joint_model, "a", "--chart"),
        "export": ("export", joint_model, tmp_path / "out", "--format", "moses"),
        "--preset chiang2005": (*train, "--system", "joint", "--preset", "chiang2005"),
        "--joint-training": (*train, "--joint-training", "em"),
        "--joint-stop": (*train, "--system", "joint", "--joint-stop", 1),
        "--joint-distortion": (*align, "--joint-distortion", 0.5),
        "--symmetrize": (*align, "--model", "joint", "--symmetrize", "union"),
    }
    for option, command in refusals.items():
        cli(*command).assert_refused(option)


@pytest.mark.parametrize("method", ["em", "constrained", "gibbs"])
@pytest.mark.parametrize("pair", [("a", "b"), ("a", "b c d e f g h i")])
def test_one_pair_is_enough_to_train_on(method, pair, tmp_path):
    translator = chiasm.train([pair], tmp_path / "m", system="joint", joint_training=method)
    assert translator.translate("z").text == "z"
