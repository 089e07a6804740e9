"""Scores worked out straight from ARPA and Joshua text, with dictionaries."""

import math

from chiasm.text.reading import iter_lines


def read_backoff_model(lines):
    entries = (line.split("\t") for line in lines if "\t" in line)
    return {tuple(e[1].split(" ")): (float(e[0]), float([*e, 0][2])) for e in entries}


def log10_probability(model, words):
    known = ["<s>", *(word if (word,) in model else "<unk>" for word in words), "</s>"]

    def predict(ngram):
        if ngram in model:
            return model[ngram][0]
        return model.get(ngram[:-1], (0, 0))[1] + predict(ngram[1:]) if ngram[1:] else -100

    return sum(predict(tuple(known[: end + 1])) for end in range(1, len(known)))


def _escaped(text):
    return text.replace("[", "-lsb-").replace("]", "-rsb-").replace("|", "-pipe-")


class JoshuaScorer:
    """For a folder with `joshua.config`, `grammar.gz` and `lm.gz`."""

    def __init__(self, folder):
        pairs = (line.split() for line in iter_lines(folder / "joshua.config") if "=" not in line)
        self.weights = {p[0]: float(p[1]) for p in pairs if p and p[0] != "#"}
        self.lm = read_backoff_model(iter_lines(folder / "lm.gz"))
        self.rules = {}
        for line in iter_lines(folder / "grammar.gz"):
            _, source, target, values = line.split(" ||| ")
            costs = (self.weights[f"tm_pt_{i}"] * float(v) for i, v in enumerate(values.split()))
            self.rules[source, target] = max(-sum(costs), self.rules.get((source, target), -1e9))

    def words_for(self, line):
        """Every word that a translation of the line could hold."""
        symbols = {*_escaped(line).split(), "[X,1]", "[X,2]"}
        targets = (target for source, target in self.rules if symbols.issuperset(source.split()))
        return symbols.union(line.split(), *map(str.split, targets))

    def _walk(self, step):
        """The source words, the target words and the score of the rules."""
        children = [self._walk(child) for child in step.children]
        sides = (step.rule.source, step.rule.target)
        texts = tuple(
            " ".join(_escaped(s) if isinstance(s, str) else f"[X,{s}]" for s in x) for x in sides
        )
        if "copied" in step.rule.features:
            assert texts[0] == texts[1]
            score = -100 * self.weights["OOVPenalty"]
        else:
            score = self.rules[texts]
        source, target = (
            [w for s in side for w in ([s] if isinstance(s, str) else children[s - 1][place])]
            for place, side in enumerate(sides)
        )
        assert len(source) <= 12
        return source, target, score + sum(child[2] for child in children)

    def score(self, line, blocks):
        walked = [self._walk(step) for step in blocks]
        covered = [_escaped(word) for source, _, _ in walked for word in source]
        assert covered == _escaped(line).split()
        words = [word for _, target, _ in walked for word in target]
        return (
            sum(score for _, _, score in walked)
            + self.weights["tm_glue_0"] * len(blocks)
            + self.weights["lm_0"] * log10_probability(self.lm, map(_escaped, words))
            - self.weights["WordPenalty"] * (len(words) + 2) / math.log(10)
        )
