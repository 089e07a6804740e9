"""The features of the rules in one shard of source sides."""

from typing import NamedTuple

import numpy as np

from chiasm.grammar.grouping import group, sort_order
from chiasm.grammar.occurrences import gap_counts
from chiasm.grammar.options import PROBABILITIES, GrammarOptions
from chiasm.grammar.rule_sides import RuleSides
from chiasm.grammar.smoothing import Smoothing, total_by_side
from chiasm.kernels.arrays import Array, Int64s, ranges, starts_of


class RankedRules(NamedTuple):
    """Rules, one source side after another, each side with its best rule first."""

    rules: Array  # as they were counted
    sources: Int64s  # a number for each one's source side
    probabilities: Array  # a row of `PROBABILITIES` for each

    def select(self, rows: Array) -> "RankedRules":
        return RankedRules(*(column.take(rows, axis=0) for column in self))

    def firsts(self) -> Int64s:
        """Return the first row of each source side."""
        return np.flatnonzero(np.diff(self.sources, prepend=-1))


def _best_rules(source_of: Int64s, scores: Array, limit: int | None) -> Int64s:
    """Return the rows of the best rules of each source side, up to `limit`.

    Ties keep their order.
    """
    # The bits of floats that are not negative sort as the floats do.
    costs = np.abs(scores.astype(np.float32)).view(np.int32)
    order = sort_order(source_of, costs)
    sizes = np.bincount(source_of)
    return order if limit is None else order[ranges(starts_of(sizes)[:-1], sizes.clip(max=limit))]


def rank_rules(rules: Array, rare: Array, smoothing: Smoothing, limit: int | None) -> RankedRules:
    """Score and keep up to `limit` of `rules` for each source side.

    The rare ones only add to its totals.
    """
    sources = group(np.concatenate([rules["source_key"], rare["source_key"]]))
    counts, support = rules["occurrence"]["weight"], rules["support"]
    totals = total_by_side(
        sources, np.concatenate([counts, rare["count"]]), np.concatenate([support, rare["support"]])
    )
    source_of = sources.of_row[: len(rules)]
    source, target = totals.take(source_of), rules["target"]
    discounted = smoothing.discounted(counts, support)
    columns = [
        smoothing.log_probability(discounted, source, target),
        rules["lex_source"],
        smoothing.log_probability(discounted, target, source),
        rules["lex_target"],
    ]
    ranked = RankedRules(rules, source_of, np.stack(columns, axis=1, dtype=np.float32))
    return ranked.select(_best_rules(source_of, np.sum(columns, axis=0), limit))


def feature_rows(ranked: RankedRules, sides: RuleSides, options: GrammarOptions) -> Array:
    support = ranked.rules["support"]
    columns = {
        **dict(zip(PROBABILITIES, ranked.probabilities.T, strict=True)),
        "log_support": np.log(support),
        "seen_once": support == 1,
        "gaps": gap_counts(ranked.rules["occurrence"]),
        "swaps_gaps": sides.summaries["swaps_gaps"],
        "unaligned_source_words": sides.summaries["unaligned_source"],
        "unaligned_target_words": sides.summaries["unaligned_target"],
        **dict(zip(options.corpus_features, np.log1p(ranked.rules["corpora"].T), strict=True)),
    }
    return np.stack([columns[name] for name in options.feature_names], axis=1, dtype=np.float32)
