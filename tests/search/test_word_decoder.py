import numpy as np
import pytest

from chiasm.execution.workers import Workers
from chiasm.grammar.build import Rule, build_table, rule_at
from chiasm.lm.automaton import build_automaton
from chiasm.lm.kneser_ney import estimate
from chiasm.search.batch import Batch
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.search.greedy.word_decoder import WordDecoder
from chiasm.text.corpus import Sentences
from reference.fertility import random_tables
from reference.word_search import Channel

WORDS = 12
WEIGHTS = ("lm", "p_source_given_target", "fertility", "distortion", "null")


class Problem:
    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.rules = {None: {3: 0.0, 4: 0.0}}
        for source in range(3, WORDS):
            targets = rng.permutation([None, *range(3, WORDS)])[: rng.integers(2, 8)]
            self.rules[source] = {word: float(np.float32(-4 * rng.random())) for word in targets}
        rules = [
            Rule((f,) if f else (), (e,) if e else (), (log_prob,))
            for f, row in self.rules.items()
            for e, log_prob in row.items()
        ]
        self.table, self.tables = build_table(rules, 1), random_tables(rng, WORDS, 3)
        text = Sentences.from_lists(rng.integers(3, WORDS, size=(30, 5)).tolist())
        self.ngrams = estimate(text, WORDS, 3, Workers())
        self.components = Components(
            (SearchGrammar(self.table, ("p_source_given_target",), 1),),
            (SearchLanguageModel("lm", build_automaton(self.ngrams)),),
            fertility=self.tables,
        )
        self.weights = {name: 0.5 + rng.random() for name in WEIGHTS} | {"words": 0.6 * seed}
        self.sources = [rng.integers(3, WORDS, size=length).tolist() for length in (5, 0, 1, 10)]

    def search(self, k):
        sources = Sentences.from_lists(self.sources)
        batch = Batch(sources=sources, copies=Sentences.from_lists([[0]] * len(sources.words)))
        return WordDecoder(self.components, self.tables, self.weights).search(batch, k)

    def cepts(self, found, hypothesis):
        cepts, writers = [], found.word_steps_of(hypothesis).tolist()
        for index, step in enumerate(found.steps_of(hypothesis)):
            (word,) = rule_at(self.table, step["rule"]).target or (None,)
            positions = tuple(range(step["start"], step["end"]))
            if word is not None and index not in writers:
                positions = cepts.pop()[1] + positions
            cepts.append((word, positions))
        return cepts

    def score(self, features):
        return sum(weight * features[name] for name, weight in self.weights.items())


def words_of(cepts):
    return tuple(word for word, _ in cepts if word is not None)


@pytest.mark.parametrize("seed", range(12))
def test_each_hypothesis_has_the_features_and_score_of_its_steps(seed):
    problem = Problem(seed)
    found = problem.search(20)
    for sentence, source in enumerate(problem.sources):
        channel = Channel(problem.rules, problem.tables, problem.ngrams, source)
        for index in range(found.starts[sentence], found.starts[sentence + 1]):
            cepts = problem.cepts(found, index)
            assert sorted(j for _, positions in cepts for j in positions) == [*range(len(source))]
            assert words_of(cepts) == tuple(found.words[index])
            expected = channel.features(cepts)
            row = [expected.get(name, 0) for name in problem.components.feature_names]
            assert found.features[index] == pytest.approx(row, abs=1e-4)
            assert found.scores[index] == pytest.approx(problem.score(expected), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_the_best_is_a_summit_and_the_others_are_its_best_neighbours(seed):
    problem = Problem(seed)
    found, alone = problem.search(5), problem.search(1)
    assert alone.scores.tolist() == found.scores[found.starts[:-1]].tolist()
    for sentence, source in enumerate(problem.sources):
        channel = Channel(problem.rules, problem.tables, problem.ngrams, source)
        summit, best = problem.cepts(alone, sentence), {}
        for cepts in [summit, *channel.neighbours(summit)]:
            if features := channel.features(cepts):
                words = words_of(cepts)
                best[words] = max(problem.score(features), best.get(words, -np.inf))
        scores = found.scores[found.starts[sentence] : found.starts[sentence + 1]]
        assert scores == pytest.approx(sorted(best.values())[::-1][: len(scores)], abs=1e-4)
