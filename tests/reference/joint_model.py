"""The joint phrase model by enumeration.

An alignment is a frozenset of (start, end, other start, other end), with the target's positions
following the source's. A word that is paired with nothing has the other span 0:0.
"""

import math
from collections import Counter
from itertools import product

from chiasm.alignment.joint.gibbs import PHRASE_STOP
from chiasm.alignment.joint.model import NULL_SHARE


def alignment_count(n, m):
    """Ways to put the words of both sides into the same unnamed groups, none empty on a side."""

    def onto(size, k):
        return sum(len(set(groups)) == k for groups in product(range(k), repeat=size))

    return sum(onto(n, k) * onto(m, k) // math.factorial(k) for k in range(min(n, m) + 1))


def spans(start, end):
    return [(i, j) for i in range(start, end) for j in range(i + 1, end + 1)]


def alignments(n, m):
    def extend(start, free):
        if start == n:
            yield [(j, j + 1, 0, 0) for j in free]
            return
        for rest in extend(start + 1, free):
            yield [(start, start + 1, 0, 0), *rest]
        for end, other in product(range(start + 1, n + 1), spans(n, n + m)):
            if free.issuperset(range(*other)):
                for rest in extend(end, free - set(range(*other))):
                    yield [(start, end, *other), *rest]

    return [frozenset(pairs) for pairs in extend(0, set(range(n, n + m)))]


def phrase_pairs(source, target, alignment):
    words = (*source, *target)
    return [(words[a:b], words[c:d]) for a, b, c, d in sorted(alignment) if d]


def frequency(corpus, side, word):
    words = [w for pair in corpus for w in pair[side]]
    return words.count(word) / len(words)


def probability_without_theta(corpus, index, alignment, options):
    source, target = corpus[index]
    n, words = len(source), (*source, *target)
    result = options.stop * (1 - options.stop) ** (len(alignment) - 1)
    for start, _, other_start, other_end in alignment:
        if other_end:
            distance = abs(other_start - n - start * len(target) / n)
            result *= (1 - 2 * NULL_SHARE) * options.distortion**distance
        else:
            result *= NULL_SHARE * frequency(corpus, start >= n, words[start])
    return result


def base_measure(corpus, tables, pair):
    """`tables[side][given, emitted]` is Model 1, with None for NULL."""
    lengths = math.prod(PHRASE_STOP * (1 - PHRASE_STOP) ** (len(side) - 1) for side in pair)

    def one_way(side):
        given, emitted = pair[side], pair[1 - side]
        sums = [sum(tables[side][g, e] for g in (None, *given)) / (len(given) + 1) for e in emitted]
        return lengths * math.prod(frequency(corpus, side, g) for g in given) * math.prod(sums)

    return math.sqrt(one_way(0) * one_way(1))


def collapsed_probability(corpus, state, options, tables, concentration):
    """Of one alignment for each sentence pair, by the Chinese restaurant process."""
    result, seen = 1.0, Counter()
    for index, alignment in enumerate(state):
        result *= probability_without_theta(corpus, index, alignment, options)
        for pair in phrase_pairs(*corpus[index], alignment):
            prior = concentration * base_measure(corpus, tables, pair)
            result *= (seen[pair] + prior) / (seen.total() + concentration)
            seen[pair] += 1
    return result
