"""From the occurrences of one shard of target sides to its distinct rules.

A rule is represented by one occurrence. That has the alignment which the rule has in the most
sentence pairs and, of all such occurrences, lies in the shortest pair, and then in the earliest.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chiasm.grammar.grouping import Groups, group, row_keys
from chiasm.grammar.occurrences import OCCURRENCE, gap_counts
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.orientation import COLUMNS, count_orientations
from chiasm.grammar.rule_sides import SideReader
from chiasm.grammar.smoothing import SIDE, support_histogram, total_by_side
from chiasm.kernels.arrays import Array, Bools, Float64s, Int32s, Int64s, record, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.text.corpus import Sentences

#: Which of these source sides are of interest.
SourceFilter = Callable[[Sentences], Bools]

#: A rule with too little support to be kept. It still counts towards its source side.
_RARE_RULE = record(source_key=np.int64, count=np.float32, support=np.int32)
_LONGER_THAN_ANY_PAIR = 1 << 17


def _counted_rule(options: GrammarOptions) -> np.dtype[np.void]:
    return record(
        source_key=np.int64,
        occurrence=OCCURRENCE,  # its weight is the total of all the rule's occurrences
        target=SIDE,
        support=np.int32,  # how many sentence pairs have the rule
        lex_source=np.float32,
        lex_target=np.float32,
        orientations=(np.float32, (COLUMNS if options.orientations else 0,)),  # counts
        corpora=(np.int32, (len(options.corpus_features),)),  # occurrences in each
    )


class CountedShard(NamedTuple):
    rules: Array
    rare_rules: Array
    histogram: Int64s  # of the supports of all rules
    orientations: Float64s  # the counts of all rules together


@kernel
def _count_pairs(rule_of: Int64s, pairs: Int32s, last_pair: Int32s, support: Int32s) -> None:
    for row in range(len(pairs)):
        rule = rule_of[row]
        support[rule] += last_pair[rule] != pairs[row]
        last_pair[rule] = pairs[row]


def _support(rules: Groups, pairs: Int32s) -> Int32s:
    """Return how many distinct sentence pairs each group has, given rows in corpus order."""
    support = np.zeros(len(rules.first_rows), np.int32)
    _count_pairs(rules.of_row, pairs, np.full_like(support, -1), support)
    return support


def _log_mean(rules: Groups, logs: Float64s, shares: Float64s) -> Float64s:
    """Return the log of each rule's weighted mean. The weight of a long rule would underflow."""
    greatest = logs[rules.argmax(logs)]
    return greatest + np.log(rules.sum(shares * np.exp(logs - greatest[rules.of_row])))


def _rare_rules(source_keys: Int64s, counts: Array, support: Array) -> Array:
    rare = np.empty(len(source_keys), _RARE_RULE)
    rare["source_key"], rare["count"], rare["support"] = source_keys, counts, support
    return rare


def _corpus_of(pairs: Int32s, pair_count: int, options: GrammarOptions) -> Int64s:
    """Return each pair's corpus, counted from the end: the last is -1."""
    starts = starts_of([size for _, size in options.further_pairs])
    return np.searchsorted(starts + (pair_count - starts[-1]), pairs, side="right") - len(starts)


def count_rules(
    reader: SideReader, occurrences: Array, options: GrammarOptions, wanted: SourceFilter | None
) -> CountedShard:
    """Return the distinct rules among occurrences in corpus order."""
    sides = reader.read(occurrences)
    summaries, pairs = sides.summaries, sides.summaries["pair"].copy()
    source_keys = row_keys(sides.sources.words, sides.sources.starts)
    target_keys = row_keys(sides.targets.words, sides.targets.starts)
    rule_keys = source_keys * 3 + target_keys  # not symmetric: two sides may have the same ids
    rules = group(rule_keys)
    alignments = group(row_keys(sides.links.links, sides.links.starts, rule_keys))
    frequency = _support(alignments, pairs).astype(np.int64)[alignments.of_row]
    chosen = rules.argmax(frequency * _LONGER_THAN_ANY_PAIR - reader.pair_lengths[pairs])
    weights = occurrences["weight"].copy()
    counts, support = rules.sum(weights), _support(rules, pairs)
    shares, targets = weights / counts[rules.of_row], group(target_keys[chosen])

    is_wanted = True if wanted is None else wanted(sides.sources.select(chosen))
    is_rare = support < np.take(options.min_support, gap_counts(occurrences)[chosen])
    kept, rare = np.flatnonzero(is_wanted & ~is_rare), np.flatnonzero(is_wanted & is_rare)
    counted = np.zeros(len(kept), _counted_rule(options))
    counted["source_key"], counted["support"] = source_keys[chosen[kept]], support[kept]
    counted["occurrence"] = occurrences.take(chosen[kept])
    counted["occurrence"]["weight"] = counts[kept]
    counted["target"] = total_by_side(targets, counts, support).take(targets.of_row[kept])
    counted["lex_source"] = _log_mean(rules, summaries["lex_source"], shares)[kept]
    counted["lex_target"] = _log_mean(rules, summaries["lex_target"], shares)[kept]
    if options.further_pairs:
        corpora = _corpus_of(pairs, len(reader.pair_lengths), options)
        for column in range(-len(options.corpus_features), 0):
            counted["corpora"][:, column] = rules.sum(corpora == column)[kept]
    orientations = np.empty((len(chosen), 0))
    if options.orientations:
        orientations = count_orientations(rules, occurrences["orientations"], weights)
        counted["orientations"] = orientations[kept]
    return CountedShard(
        counted,
        _rare_rules(source_keys[chosen[rare]], counts[rare], support[rare]),
        support_histogram(support),
        orientations.sum(axis=0),
    )
