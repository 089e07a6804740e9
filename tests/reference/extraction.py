"""Hierarchical rules by trying every pair of spans, and their features from the definitions."""

from collections import Counter, defaultdict
from itertools import combinations, product
from math import log, prod
from typing import NamedTuple


class Phrase(NamedTuple):
    source: range
    target: range
    slack: int


class Occurrence(NamedTuple):
    links: tuple
    weight: float
    pair: int
    orientations: tuple


class Expected(NamedTuple):
    count: float
    support: int
    choices: set  # each (links, example) that may represent the rule
    features: dict
    orientations: list


def spans(words):
    return [range(start, end) for start, end in combinations(range(len(words) + 1), 2)]


def phrase_pairs(source, target, links, max_span):
    for left, right in product(spans(source), spans(target)):
        inside = [(i, j) for i, j in links if i in left]
        if inside and len(left) <= max_span and inside == [(i, j) for i, j in links if j in right]:
            tight = sum(max(side) - min(side) + 1 for side in zip(*inside, strict=True))
            yield Phrase(left, right, len(left) + len(right) - tight)


def side(words, span, gaps, labels):
    """The symbols of one side, and the place among them of each remaining word."""
    symbols, places = [], {}
    for position in span:
        symbols += [labels[k] for k, gap in enumerate(gaps) if position == gap.start]
        if not any(position in gap for gap in gaps):
            places[position] = len(symbols)
            symbols.append(words[position])
    return tuple(symbols), places


def gap_choices(phrase, phrases, options):
    if phrase.slack <= options.phrase_slack:
        yield ()
    if phrase.slack > 0:
        return
    inner = [
        gap
        for gap in phrases
        if set(gap.source) <= set(phrase.source) and set(gap.target) <= set(phrase.target)
        if len(gap.source) >= options.min_gap_words and gap.slack == 0
    ]
    if options.max_gaps >= 1:
        yield from ((gap,) for gap in inner)
    if options.max_gaps >= 2:
        for first, second in product(inner, inner):
            if first.source.stop < second.source.start and {*first.target}.isdisjoint(
                second.target
            ):
                yield first, second


def rules_of(phrase, phrases, source, target, links, options):
    for gaps in gap_choices(phrase, phrases, options):
        left, left_places = side(source, phrase.source, [gap.source for gap in gaps], (-1, -1))
        right, right_places = side(target, phrase.target, [gap.target for gap in gaps], (-1, -2))
        kept = tuple((left_places[i], right_places[j]) for i, j in links if i in left_places)
        limit = options.max_source_symbols if gaps else options.max_phrase_words
        if kept and len(left) <= limit and len(right) <= (options.max_target_symbols or len(right)):
            yield (left, right), kept


def orientations(phrase, source, target, links):
    """Towards what comes before, and after: 0 is monotone, 1 a swap and 2 discontinuous."""
    points = {*links, (-1, -1), (len(source), len(target))}
    left, right = phrase.source.start - 1, phrase.source.stop
    above, below = phrase.target.start - 1, phrase.target.stop
    kinds = {(True, False): 0, (False, True): 1}
    return (
        kinds.get(((left, above) in points, (right, above) in points), 2),
        kinds.get(((right, below) in points, (left, below) in points), 2),
    )


def orientation_shares(seen, prior):
    """Six probabilities, from the occurrences and six counts that are added to theirs."""
    counts = list(prior)
    for one in seen:
        counts[one.orientations[0]] += one.weight
        counts[3 + one.orientations[1]] += one.weight
    return [count / sum(half) for half in (counts[:3], counts[3:]) for count in half]


def occurrences(corpus, options):
    found = defaultdict(list)
    for pair, (source, target, links) in enumerate(corpus):
        phrases = list(phrase_pairs(source, target, links, options.max_span))
        for phrase in phrases:
            rules = list(rules_of(phrase, phrases, source, target, links, options))
            sides = orientations(phrase, source, target, links)
            for rule, kept in rules:
                weight = 1 / len(rules) if options.fractional_counts else 1
                found[rule].append(Occurrence(kept, weight, pair, sides))
    return found


def flip(links):
    return [(j, i) for i, j in links]


def word_table(corpus):
    """P(target word | source word), where None is NULL."""
    counts = Counter()
    for source, target, links in corpus:
        counts.update((source[i], target[j]) for i, j in links)
        counts.update((word, None) for i, word in enumerate(source) if i not in dict(links))
        counts.update((None, word) for j, word in enumerate(target) if j not in dict(flip(links)))
    totals = Counter(given for given, _ in counts.elements())
    return {key: count / totals[key[0]] for key, count in counts.items()}


def lexical_weight(table, source, target, links):
    def factor(position, word):
        given = [source[i] for i, j in links if j == position] or [None]
        return sum(table[other, word] for other in given) / len(given)

    return prod(factor(position, word) for position, word in enumerate(target) if word >= 0)


def kneser_ney_discounts(supports):
    n = Counter(supports)
    if all(n[k] for k in (1, 2, 3, 4)):
        y = n[1] / (n[1] + 2 * n[2])
        found = 1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]
        if all(discount > 0 for discount in found):
            return found
    return 0.5, 1.0, 1.5


def conditional(counts, supports, kneser_ney):
    """The function P(b | a), for any two sides, from tables with keys (a, b)."""
    discounts = kneser_ney_discounts(supports.values()) if kneser_ney else (0, 0, 0)
    kept, totals, reserved = Counter(), Counter(), Counter()
    for (a, b), count in counts.items():
        discount = count * discounts[min(supports[a, b], 3) - 1] / supports[a, b]
        kept[a, b] = count - discount
        totals[a] += count
        reserved[a] += discount
    partners = Counter(b for _, b in counts)
    return lambda a, b: (kept[a, b] + reserved[a] * partners[b] / len(counts)) / totals[a]


def representatives(seen, corpus):
    frequency = Counter(links for links, _ in {(one.links, one.pair) for one in seen})

    def rank(one):
        return -frequency[one.links], len(corpus[one.pair][0] + corpus[one.pair][1]), one.pair

    best = min(map(rank, seen))
    return {(one.links, one.pair) for one in seen if rank(one) == best}


def extract(corpus, options):
    """Every rule before pruning, as {(source, target): Expected}."""
    found = occurrences(corpus, options)
    counts = {rule: sum(one.weight for one in seen) for rule, seen in found.items()}
    supports = {rule: len({one.pair for one in seen}) for rule, seen in found.items()}
    forward = conditional(counts, supports, options.kneser_ney)
    mirrored = ({rule[::-1]: n for rule, n in table.items()} for table in (counts, supports))
    backward = conditional(*mirrored, options.kneser_ney)
    to_target = word_table(corpus)
    to_source = word_table([(target, source, flip(links)) for source, target, links in corpus])
    overall = orientation_shares([one for seen in found.values() for one in seen], [1] * 6)

    grammar = {}
    for (source, target), seen in found.items():
        count, support = counts[source, target], supports[source, target]
        lex_source = sum(
            w * lexical_weight(to_source, target, source, flip(a)) for a, w, *_ in seen
        )
        lex_target = sum(w * lexical_weight(to_target, source, target, a) for a, w, *_ in seen)
        features = {
            "p_source_given_target": log(backward(target, source)),
            "lex_source_given_target": log(lex_source / count),
            "p_target_given_source": log(forward(source, target)),
            "lex_target_given_source": log(lex_target / count),
            "log_support": log(support),
            "seen_once": support == 1,
            "gaps": source.count(-1),
            "swaps_gaps": [symbol for symbol in target if symbol < 0] == [-2, -1],
        }
        shares = orientation_shares(seen, [1.5 * share for share in overall])
        choices = representatives(seen, corpus)
        grammar[source, target] = Expected(count, support, choices, features, shares)
    return grammar


def unaligned_words(source, target, links):
    """The two features that depend on which alignment represents the rule."""
    gaps = source.count(-1)
    return {
        "unaligned_source_words": len(source) - gaps - len(dict(links)),
        "unaligned_target_words": len(target) - gaps - len(dict(flip(links))),
    }
