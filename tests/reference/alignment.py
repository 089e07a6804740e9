"""Word alignment by the definitions: dictionaries, sets and enumeration.

A pair is (given words, emitted words). Position 0 of an alignment is NULL, whose word is None.
"""

import math
from collections import Counter
from itertools import product


def uniform_prior(i, j, given_length, emitted_length):
    return 1.0


def diagonal_prior(tension, null_probability):
    def prior(i, j, given_length, emitted_length):
        def weight(position):
            return math.exp(-tension * abs(position / given_length - (j + 1) / emitted_length))

        total = sum(weight(position) for position in range(1, given_length + 1))
        return (1 - null_probability) * weight(i) / total if i else null_probability

    return prior


def expected_counts(pairs, table, prior):
    """Counts by (given word, emitted word), and by (i, j, given length, emitted length)."""
    words, positions = Counter(), Counter()
    for given, emitted in pairs:
        shape = len(given), len(emitted)
        for j, f in enumerate(emitted):
            weights = [table[e, f] * prior(i, j, *shape) for i, e in enumerate([None, *given])]
            for i, e in enumerate([None, *given]):
                words[e, f] += weights[i] / sum(weights)
                positions[(i, j, *shape)] += weights[i] / sum(weights)
    return words, positions


def digamma(x):
    return (math.lgamma(x * 1.00001) - math.lgamma(x * 0.99999)) / (x * 0.00002)


def translation_table(counts, dirichlet=None):
    totals = Counter()
    for (e, _), count in counts.items():
        totals[e] += count + (dirichlet or 0)
    if dirichlet is None:
        return {(e, f): count / totals[e] for (e, f), count in counts.items()}
    return {
        (e, f): math.exp(digamma(count + dirichlet) - digamma(totals[e]))
        for (e, f), count in counts.items()
    }


def learned_prior(counts, smoothing):
    def prior(i, j, *shape):
        total = sum(counts[(other, j, *shape)] + smoothing for other in range(shape[0] + 1))
        return (counts[(i, j, *shape)] + smoothing) / total

    return prior


def hmm_paths(emissions, state_weights, null_probability):
    """Each alignment with its probability and its (state, bucket) jumps.

    `emissions[j][i]` is for cell i of word j, and `state_weights[state]` has a weight per bucket.
    """
    end, reach = len(state_weights), len(state_weights[0]) // 2

    def bucket(state, i):
        return max(-reach, min(reach, i - state)) + reach

    def move(state, i):
        sizes = Counter(bucket(state, other) for other in range(1, end + 1))
        total = sum(state_weights[state][used] for used in sizes)
        share = state_weights[state][bucket(state, i)] / sizes[bucket(state, i)]
        return (1 - null_probability) * share / total

    for path in product(range(end), repeat=len(emissions)):
        probability = math.prod(emissions[j][i] for j, i in enumerate(path))
        state, jumps = 0, []
        for i in (*path, end):
            probability *= move(state, i) if i else null_probability
            if i:
                jumps.append((state, bucket(state, i)))
                state = i
        yield path, probability, jumps


def left_out_ratio(e, f, given, emitted, links, levels, same_spelling):
    """t(word at f | word at e) over the former's frequency, from `links[given, emitted position]`.

    A level is (group of each given word, group of each emitted word, smoothing).
    """
    ratio = 1.0
    for given_groups, emitted_groups, smoothing in levels:
        es, fs = [given_groups[w] for w in given], [emitted_groups[w] for w in emitted]
        similar = {(i, j): weight for (i, j), weight in links.items() if es[i] == es[e]}
        total = sum(weight for (i, _), weight in similar.items() if i != e)
        count = sum(w for (i, j), w in similar.items() if fs[j] == fs[f] and (i, j) != (e, f))
        count += same_spelling * (es[e] == fs[f])
        ratio = (count * len(fs) / fs.count(fs[f]) + smoothing * ratio) / (total + smoothing)
    return ratio


def symmetrized(forward, reverse, method):
    plain = {"forward": forward, "reverse": reverse, "union": forward | reverse}
    if method in plain:
        return plain[method]
    kept = forward & reverse

    def new_words(link):
        return sum(all(link[side] != other[side] for other in kept) for side in (0, 1))

    steps = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]
    size = None
    while method != "intersect" and size != len(kept):
        size = len(kept)
        for (i, j), (down, right) in product(sorted(forward | reverse), steps):
            neighbour = i + down, j + right
            if (i, j) in kept and neighbour in forward | reverse and new_words(neighbour):
                kept.add(neighbour)
    if "final" in method:
        for link in sorted(forward) + sorted(reverse):
            if new_words(link) >= (2 if method.endswith("and") else 1):
                kept.add(link)
    return kept
