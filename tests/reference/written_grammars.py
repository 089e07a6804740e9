"""Small random grammars as a user would write them, with all derivations of a sentence."""

import random
from collections import Counter

import chiasm
from chiasm.grammar.table import GAP
from reference.chart_search import best_scores, derivations
from reference.problems import SOURCE_WORDS, Problem, random_rule

#: Some open others, so that a prefix may end inside a word or after it.
SPELLINGS = {3: "a", 4: "ab", 5: "abc", 6: "b", 7: "B", 13: "s", 14: "t", 15: "u"}
_COPY = 10  # added to a source word


def _line(rule):
    gaps = iter((1, 2))
    source = [f"[X,{next(gaps)}]" if s == GAP else SPELLINGS[s + _COPY] for s in rule.source]
    target = [f"[X,{-s}]" if s < 0 else SPELLINGS[s] for s in rule.target]
    features = "a={} b={}".format(*rule.features)
    return f"[X] ||| {' '.join(source)} ||| {' '.join(target)} ||| {features}"


class WrittenCase:
    def __init__(self, seed):
        rng = random.Random(seed)
        drawn = (random_rule(rng, max_gaps=2) for _ in range(16))
        rules = list({(rule.source, rule.target): rule for rule in drawn if rule.target}.values())
        source = rng.choices(SOURCE_WORDS, k=rng.randint(2, 5))
        copies, grammars = [[word + _COPY] for word in source], [(rules, ("a", "b"), len(source))]
        self.weights = {name: rng.uniform(-1, 1) for name in ("a", "b", "words", "glue", "copied")}
        self.translator = chiasm.Translator.from_rules(list(map(_line, rules)), self.weights)
        self.sentence = " ".join(SPELLINGS[word + _COPY] for word in source)
        found = derivations(Problem(source, copies, grammars, [], Counter(), False))
        spelt = [(" ".join(map(SPELLINGS.get, words)), features) for words, features in found]
        self.scores = [sum(self.weights.get(n, 0) * v for n, v in f.items()) for _, f in spelt]
        #: The best score of each text.
        self.best = best_scores(spelt, Counter(self.weights))
