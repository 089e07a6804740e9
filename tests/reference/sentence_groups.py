"""Pairing sentences by listing every way, and scoring a group by its definition."""

import math

from chiasm.alignment.sentences.scores import SHAPES
from chiasm.alignment.sentences.search import FIRST_OMISSION, NEXT_OMISSION


def ways(score, rows, columns, i=0, j=0, after_omission=False):
    """Yield each way's weight and groups. `score(i, j, shape)` is for the group that ends there."""
    if (i, j) == (rows, columns):
        yield 0.0, []
    for a, b in [*SHAPES, (1, 0), (0, 1)]:
        if i + a <= rows and j + b <= columns:
            for weight, groups in ways(score, rows, columns, i + a, j + b, not (a and b)):
                if a and b:
                    own = score(i + a, j + b, SHAPES.index((a, b)))
                    yield weight + own, [[i, i + a, j, j + b], *groups]
                else:
                    yield weight + (NEXT_OMISSION if after_omission else FIRST_OMISSION), groups


def word_score(side, text, other, pairs, ours, theirs):
    """One side's score for the stems of the sentences `ours`, against those of `theirs`."""
    present = other.words[other.starts[theirs.start] : other.starts[theirs.stop]].tolist()
    total = 0.0
    for word in text.words[text.starts[ours.start] : text.starts[ours.stop]].tolist():
        partners = {second for first, second in pairs if first == word}
        if partners:
            reliability = side.odds[word] / (1 + side.odds[word])
            expected = side.rates[word] * len(present)
            chance = expected / (1 + expected)
            is_hit = not partners.isdisjoint(present)
            total += math.log(1 - reliability + (reliability / chance if is_hit else 0))
    return total
