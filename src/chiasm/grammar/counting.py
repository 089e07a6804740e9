"""From the occurrences of one shard of target sides to its distinct rules.

A rule is represented by one occurrence. That has the alignment which the rule has in the most
sentence pairs and, of all such occurrences, lies in the shortest pair, and then in the earliest.
"""

from typing import NamedTuple

import numpy as np

from chiasm.grammar.grouping import Groups, group, row_keys
from chiasm.grammar.occurrences import OCCURRENCE
from chiasm.grammar.orientation import COLUMNS, count_orientations
from chiasm.grammar.shards import Partition, partition, set_aside
from chiasm.grammar.smoothing import support_histogram, total_by_side
from chiasm.grammar.spelling import Speller
from chiasm.runtime.arrays import Array, Float64s, Int32s, Int64s, record
from chiasm.runtime.kernel import kernel

_LONGER_THAN_ANY_PAIR = 1 << 17


def _counted_rule(orientations: bool) -> np.dtype[np.void]:
    return record(
        source_key=np.int64,
        occurrence=OCCURRENCE,  # its weight is the total of all the rule's occurrences
        target=np.int32,  # a row of the totals of target sides
        support=np.int32,  # how many sentence pairs have the rule
        lex_source=np.float32,
        lex_target=np.float32,
        orientations=(np.float32, (COLUMNS if orientations else 0,)),  # counts
    )


class CountedShard(NamedTuple):
    rules: Partition  # by source side
    targets: Array  # a `SIDE` for each target side
    histogram: Int64s  # of the rules' supports
    orientations: Float64s  # the counts of all rules together


@kernel
def _count_pairs(rule_of: Int64s, pairs: Int32s, last_pair: Int32s, support: Int32s) -> None:
    for row in range(len(pairs)):
        rule = rule_of[row]
        support[rule] += last_pair[rule] != pairs[row]
        last_pair[rule] = pairs[row]


def _support(rules: Groups, pairs: Int32s) -> Int32s:
    """How many distinct sentence pairs each group has, given rows in corpus order."""
    support = np.zeros(len(rules.first_rows), np.int32)
    _count_pairs(rules.of_row, pairs, np.full_like(support, -1), support)
    return support


def _log_mean(rules: Groups, logs: Float64s, shares: Float64s) -> Float64s:
    """The log of each rule's weighted mean. The weight of a long rule would underflow."""
    greatest = logs[rules.argmax(logs)]
    return greatest + np.log(rules.sum(shares * np.exp(logs - greatest[rules.of_row])))


def count_rules(
    speller: Speller, occurrences: Array, orientations: bool, shard_count: int
) -> CountedShard:
    """The distinct rules among occurrences in corpus order."""
    spelled = speller.spell(occurrences)
    summaries, pairs = spelled.summaries, spelled.summaries["pair"].copy()
    source_keys = row_keys(spelled.sources.words, spelled.sources.starts)
    target_keys = row_keys(spelled.targets.words, spelled.targets.starts)
    rule_keys = source_keys * 3 + target_keys  # not symmetric: two sides may have the same ids
    rules = group(rule_keys)
    alignments = group(row_keys(spelled.links.links, spelled.links.starts, rule_keys))
    frequency = _support(alignments, pairs).astype(np.int64)[alignments.of_row]
    chosen = rules.argmax(frequency * _LONGER_THAN_ANY_PAIR - speller.pair_lengths[pairs])
    counts = rules.sum(occurrences["weight"])
    shares = occurrences["weight"] / counts[rules.of_row]
    targets, support = group(target_keys[chosen]), _support(rules, pairs)

    counted = np.empty(len(chosen), _counted_rule(orientations))
    counted["source_key"] = source_keys[chosen]
    counted["occurrence"] = occurrences.take(chosen)
    counted["occurrence"]["weight"] = counts
    counted["target"], counted["support"] = targets.of_row, support
    counted["lex_source"] = _log_mean(rules, summaries["lex_source"], shares)
    counted["lex_target"] = _log_mean(rules, summaries["lex_target"], shares)
    if orientations:
        phrases = speller.phrases.take(occurrences["phrase"])
        counted["orientations"] = count_orientations(rules, phrases, occurrences["weight"])
    return CountedShard(
        partition(counted, (counted["source_key"] % shard_count).astype(np.uint8), shard_count),
        set_aside(total_by_side(targets, counts, support)),
        support_histogram(support),
        counted["orientations"].sum(axis=0, dtype=np.float64),
    )
