"""The features of the rules in one shard of source sides, and the pruning of those rules."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chiasm.grammar.grouping import Groups, group, row_keys, sort_order
from chiasm.grammar.occurrences import NO_GAP
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.orientation import orientation_log_probs
from chiasm.grammar.shards import set_aside
from chiasm.grammar.smoothing import Smoothing, total_by_side
from chiasm.grammar.spelling import Speller
from chiasm.runtime.arrays import (
    Array,
    Bools,
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    ranges,
    starts_of,
)
from chiasm.text.corpus import Links, Sentences


class ScoredShard(NamedTuple):
    """Source sides, and their rules: one side after another, each with its best rule first."""

    sources: Sentences
    rule_counts: Int32s
    occurrences: Array  # one for each rule, as `counting.py` chose it
    targets: Int32s  # rows of the totals of target sides
    links: Int32s  # rows of `link_sets`
    link_sets: Links
    features: Float32s
    orientations: Float32s  # empty unless they were counted


class Totals(NamedTuple):
    """What scoring needs to know of all shards."""

    targets: Array  # a `SIDE` for each target side
    smoothing: Smoothing
    orientations: Float64s


def _gap_counts(occurrences: Array) -> Array:
    return (occurrences["first_gap"] != NO_GAP).astype(int) + (occurrences["second_gap"] != NO_GAP)


def _seen_once(sources: Groups, rules: Array, speller: Speller) -> Bools:
    """For each rule, whether one sentence pair is the origin of all rules of its source side."""
    pairs = speller.phrases["pair"][rules["occurrence"]["phrase"]]
    elsewhere = (rules["support"] > 1) | (pairs != pairs[sources.first_rows][sources.of_row])
    return (sources.sum(elsewhere) == 0)[sources.of_row]


def _best_rules(source_of: Int64s, scores: Array, limit: int | None) -> tuple[Int64s, Int32s]:
    """Rows in the order of a `ScoredShard`, and how many each side has. Ties keep their order."""
    # The bits of floats that are not negative sort as the floats do.
    costs = np.abs(scores.astype(np.float32)).view(np.int32)
    order = sort_order(source_of, costs)
    sizes = np.bincount(source_of)
    sizes = sizes[sizes > 0]
    kept = sizes if limit is None else np.minimum(sizes, limit)
    return order[ranges(starts_of(sizes)[:-1], kept)], kept.astype(np.int32)


def score_rules(
    speller: Speller, rules: Array, totals: Totals, options: GrammarOptions
) -> ScoredShard:
    """`rules` has all rules of its source sides."""
    targets, smoothing = totals.targets, totals.smoothing
    sources = group(rules["source_key"])
    counts, support = rules["occurrence"]["weight"], rules["support"]
    source_totals = total_by_side(sources, counts, support)

    gaps = _gap_counts(rules["occurrence"])
    rows = np.flatnonzero(support >= np.take(options.min_support, gaps))
    source, target = source_totals.take(sources.of_row[rows]), targets.take(rules["target"][rows])
    discounted = smoothing.discounted(counts[rows], support[rows])
    probabilities = [
        smoothing.log_probability(discounted, source, target),
        rules["lex_source"][rows],
        smoothing.log_probability(discounted, target, source),
        rules["lex_target"][rows],
    ]
    best, rule_counts = _best_rules(
        sources.of_row[rows], np.sum(probabilities, axis=0), options.max_rules_per_source
    )

    kept = rows[best]
    occurrences = rules["occurrence"].take(kept)
    spelled = speller.spell(occurrences)
    extras: dict[str, Callable[[], Array]] = {
        "log_support": lambda: np.log(support[kept]),
        "seen_once": lambda: support[kept] == 1,
        "seen_twice": lambda: support[kept] == 2,
        "source_seen_once": lambda: _seen_once(sources, rules, speller)[kept],
        "gaps": lambda: gaps[kept],
        "swaps_gaps": lambda: spelled.summaries["swaps_gaps"],
        "unaligned_source_words": lambda: spelled.summaries["unaligned_source"],
        "unaligned_target_words": lambda: spelled.summaries["unaligned_target"],
    }
    columns = [column[best] for column in probabilities]
    columns += [extras[name]() for name in options.extra_features]
    sides = spelled.sources.select(starts_of(rule_counts)[:-1])
    link_sets = group(row_keys(spelled.links.links, spelled.links.starts))
    return ScoredShard(
        sources=Sentences(words=set_aside(sides.words), starts=set_aside(sides.starts)),
        rule_counts=rule_counts,
        occurrences=set_aside(occurrences),
        targets=set_aside(rules["target"][kept]),
        links=set_aside(link_sets.of_row.astype(np.int32)),
        link_sets=spelled.links.select(link_sets.first_rows),
        features=set_aside(np.stack(columns, axis=1, dtype=np.float32).ravel()),
        orientations=set_aside(
            orientation_log_probs(rules["orientations"][kept], totals.orientations)
        ),
    )
