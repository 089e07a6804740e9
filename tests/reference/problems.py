"""Small random models and sentences, for comparing decoders with exhaustive search."""

import random
from dataclasses import dataclass

import numpy as np

from chiasm.execution.workers import Workers
from chiasm.grammar.build import Rule, build_table, rule_at
from chiasm.grammar.table import GAP
from chiasm.lm.automaton import build_automaton
from chiasm.lm.kneser_ney import estimate
from chiasm.search.batch import Batch
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.search.reordering import ORIENTATION_FEATURES
from chiasm.text.corpus import Sentences

SOURCE_WORDS = (3, 4, 5)
TARGET_WORDS = (3, 4, 5, 6, 7)
VOCABULARY_SIZE = 8


def random_ngrams(rng, words, order):
    text = [rng.choices(words, k=rng.randint(0, 7)) for _ in range(rng.randint(1, 25))]
    return estimate(Sentences.from_lists(text), max(words) + 1, order, Workers())


def random_rule(rng, max_gaps):
    gaps = rng.randint(0, max_gaps)
    source = rng.choices(SOURCE_WORDS, k=rng.randint(1, 2)) + [GAP] * gaps
    target = rng.choices(TARGET_WORDS, k=rng.randint(0, 3)) + [-1, -2][:gaps]
    rng.shuffle(source)
    rng.shuffle(target)
    return Rule(tuple(source), tuple(target), [rng.randint(-40, 0) / 8 for _ in range(2)])


@dataclass
class Problem:
    source: list
    copies: list
    grammars: list  # (rules, feature names, longest span)
    language_models: list  # (name, n-grams, classes)
    span_value: dict
    copy_any_word: bool
    distortion_limit: int | None = None
    lexicalised: bool = False

    def orientations(self, grammar, rule):
        """Arbitrary values that follow from the rule. The second grammar has none."""
        rng = random.Random(repr((rule.source, rule.target)))
        return [rng.randint(-16, 0) / 8 for _ in range(6 * (self.lexicalised and grammar == 0))]

    def _grammar(self, number):
        rules, names, span = self.grammars[number]
        table = build_table(rules, len(names))
        values = [self.orientations(number, rule_at(table, row)) for row in range(len(rules))]
        return SearchGrammar(table, names, span, orientations=np.array(values, np.float32).ravel())

    def components(self):
        return Components(
            grammars=tuple(map(self._grammar, range(len(self.grammars)))),
            language_models=tuple(
                SearchLanguageModel(name, build_automaton(ngrams), np.array(classes, np.int32))
                for name, ngrams, classes in self.language_models
            ),
            span_features=("span",),
            copy_any_word=self.copy_any_word,
            distortion_limit=self.distortion_limit,
        )

    def batch(self):
        width = max(span for _, _, span in self.grammars)
        spans = [(i, i + n) for i in range(len(self.source)) for n in range(1, width + 1)]
        return Batch(
            sources=Sentences.from_lists([self.source]),
            copies=Sentences.from_lists(self.copies),
            span_values=np.array([self.span_value.get(span, 0) for span in spans], np.float32),
        )


def random_problem(seed, max_gaps=2, max_length=5):
    """A problem with two grammars and up to two language models, and weights for it."""
    rng = random.Random(seed)
    source = rng.choices((*SOURCE_WORDS, 0), (4, 4, 4, 1), k=rng.randint(0, max_length))
    spans = [(i, j) for j in range(len(source) + 1) for i in range(j)]
    classes = [0, 1, 2, *rng.choices((3, 4), k=len(TARGET_WORDS))]
    language_models = [
        ("lm", random_ngrams(rng, TARGET_WORDS, rng.randint(1, 5)), []),
        ("class_lm", random_ngrams(rng, (3, 4), rng.randint(2, 6)), classes),
    ]
    problem = Problem(
        source=source,
        copies=[rng.choices((7, 20, 21), k=rng.randint(1, 2)) for _ in source],
        grammars=[
            ([random_rule(rng, max_gaps) for _ in range(14)], ("a", "b"), rng.randint(2, 5)),
            ([random_rule(rng, max_gaps) for _ in range(4)], ("b", "c"), rng.randint(1, 4)),
        ],
        language_models=language_models[: rng.choice((0, 1, 1, 2, 2))],
        span_value={span: rng.randint(0, 1) for span in spans},
        copy_any_word=rng.random() < 0.3,
    )
    names = ("words", "rules", "glue", "copied", "lm_unknown", "span", "a", "b", "c")
    weights = {name: rng.uniform(-1, 1) for name in names}
    return problem, weights | {"lm": rng.uniform(0.1, 1), "class_lm": rng.uniform(-0.2, 1)}


def random_phrase_problem(seed):
    problem, weights = random_problem(seed, max_gaps=0, max_length=4)
    rng = random.Random(seed)
    problem.grammars = [(rules[:8], names, span) for rules, names, span in problem.grammars]
    problem.distortion_limit, problem.lexicalised = rng.choice((0, 1, 2, 3, 62)), seed % 3 > 0
    names = ("distortion", *ORIENTATION_FEATURES)
    return problem, weights | {name: rng.uniform(-0.3, 1) for name in names}
