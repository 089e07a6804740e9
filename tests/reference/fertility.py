"""IBM Models 3 and 4 as Brown et al. (1993) write them. `links[j]` is 0 for NULL, or i from 1."""

import math
from collections import Counter
from itertools import combinations

import numpy as np

from chiasm.alignment.textbook.fertility_tables import (
    FERTILITIES,
    JUMPS,
    MAX_JUMP,
    START_CLASS,
    FertilityTables,
)


def random_tables(rng, words, class_count):
    def rows(count, width):
        return np.log(rng.dirichlet(np.ones(width), count)).astype(np.float32).ravel()

    return FertilityTables(
        fertilities=rows(words, FERTILITIES),
        heads=rows(class_count**2, JUMPS),
        tails=rows(class_count, JUMPS),
        given_classes=rng.integers(class_count, size=words, dtype=np.int32),
        emitted_classes=rng.integers(class_count, size=words, dtype=np.int32),
        class_count=class_count,
        insertion=0.2,
    )


def events(tables, model, given, emitted, links):
    """Each draw from a table, as (table, row, value)."""
    centre, previous_class = -1, START_CLASS
    for i, word in enumerate(given, 1):
        cept = [j for j, link in enumerate(links) if link == i]
        yield "fertilities", word, len(cept)
        for k, j in enumerate(cept):
            word_class = tables.emitted_classes[emitted[j]]
            if model == 3:
                yield "heads", 0, j - math.floor((i - 0.5) * len(emitted) / len(given))
            elif k == 0:
                yield "heads", previous_class * tables.class_count + word_class, j - centre
            else:
                yield "tails", word_class, j - cept[k - 1]
        if cept:
            centre, previous_class = math.ceil(sum(cept) / len(cept)), tables.given_classes[word]


def entry(table, row, value):
    """Where the value is held, and its share of that entry."""
    low, high = (0, FERTILITIES - 1) if table == "fertilities" else (-MAX_JUMP, MAX_JUMP)
    rank = max(abs(value) - high + 1, 0)
    share = 1 / (rank * (rank + 1)) if rank else 1
    return row * (high - low + 1) + min(max(value, low), high) - low, share


def factors(tables, model, given, emitted, links):
    """The probability, without the lexicon, by table."""
    nulls, p1 = list(links).count(0), tables.insertion
    others = len(emitted) - nulls
    found = {"fertilities": 1.0, "heads": 1.0, "tails": 1.0}
    found["null"] = math.comb(others, nulls) * p1**nulls * (1 - p1) ** (others - nulls)
    for table, row, value in events(tables, model, given, emitted, links):
        place, share = entry(table, row, value)
        found[table] *= math.exp(getattr(tables, table)[place]) * share
        if model == 3 and table == "fertilities":
            found[table] *= math.factorial(value)
    return found


def probability(tables, model, given, emitted, links, emissions):
    """P(emitted, links | given). `emissions[j][i]` is t(emitted word j | given word i)."""
    lexical = math.prod(emissions[j][i] for j, i in enumerate(links))
    return lexical * math.prod(factors(tables, model, given, emitted, links).values())


def neighbours(links, given_length):
    """(j, its new cept, its partner in a swap or None), and the links after that."""
    for j, old in enumerate(links):
        for i in set(range(given_length + 1)) - {old}:
            yield (j, i, None), (*links[:j], i, *links[j + 1 :])
    for j, k in combinations(range(len(links)), 2):
        if links[j] != links[k]:
            swapped = list(links)
            swapped[j], swapped[k] = links[k], links[j]
            yield (j, links[k], k), tuple(swapped)


def expected_counts(tables, model, given, emitted, alignments, emissions):
    """By (table, entry), and by ("links", cell)."""
    weights = [probability(tables, model, given, emitted, a, emissions) for a in alignments]
    counts = Counter()
    for links, weight in zip(alignments, np.divide(weights, sum(weights)), strict=True):
        for event in events(tables, model, given, emitted, links):
            counts[event[0], entry(*event)[0]] += weight
        for j, i in enumerate(links):
            counts["links", j * (len(given) + 1) + i] += weight
    return counts
