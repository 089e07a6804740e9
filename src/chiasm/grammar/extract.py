"""A hierarchical grammar from a word-aligned corpus (Chiang 2005).

Each step maps a function over shards, with arrays in and arrays out:

1. by block of sentences, find the phrase pairs, and then the occurrences of rules;
2. by target side, count the distinct rules and total their target sides;
3. by source side, score and prune them.

Then the shards are joined into one table. Their boundaries depend on the corpus alone.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from chiasm.grammar.build import build_trie
from chiasm.grammar.counting import count_rules
from chiasm.grammar.occurrences import NO_GAP, find_occurrences, phrase_rows
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.phrase_pairs import AlignedCorpus, find_phrase_pairs
from chiasm.grammar.scoring import ScoredShard, score_rules
from chiasm.grammar.shards import MAX_SHARDS, Partition, gather, group
from chiasm.grammar.smoothing import Smoothing, total_by_side
from chiasm.grammar.spelling import Speller
from chiasm.grammar.table import RULE, RuleTable
from chiasm.runtime.arrays import Array, ranges, starts_of
from chiasm.runtime.executor import ordered_map
from chiasm.runtime.hashing import KeyTable
from chiasm.runtime.progress import Advance, progress
from chiasm.text.corpus import Links, Sentences

Result = TypeVar("Result")

WORDS_PER_SHARD = 2000
_STEPS = 6


@dataclass(frozen=True)
class Grammar:
    table: RuleTable
    feature_names: tuple[str, ...]


@dataclass(frozen=True)
class _Shards:
    count: int
    threads: int
    advance: Advance

    def map(self, work: Callable[[int], Result]) -> Iterator[Result]:
        for result in ordered_map(work, range(self.count), self.threads):
            self.advance(1)
            yield result


def _between(bounds: Array) -> list[range]:
    return [range(start, stop) for start, stop in pairwise(bounds.tolist())]


def _find_phrases(
    corpus: AlignedCorpus, options: GrammarOptions, shards: _Shards
) -> tuple[Array, list[range]]:
    """All phrase pairs, and the rows of each block of sentences. Blocks have equal text."""
    words = np.linspace(0, len(corpus.source.words), shards.count + 1)
    pairs = _between(np.searchsorted(corpus.source.starts, words))
    slack = max(options.phrase_slack, options.rule_slack, options.gap_slack)
    blocks = list(
        shards.map(lambda i: find_phrase_pairs(corpus, pairs[i], options.max_span, slack))
    )
    rows = _between(NO_GAP + 1 + starts_of([len(block) for block in blocks]))
    return phrase_rows(corpus, blocks), rows


def _count(
    speller: Speller, rows: Sequence[range], options: GrammarOptions, shards: _Shards
) -> list[Partition]:
    corpus, ids_before = speller.corpus, starts_of(speller.corpus.target.words)

    def find(block: int) -> Partition:
        phrases = speller.phrases
        return find_occurrences(corpus, phrases, ids_before, rows[block], options, shards.count)

    found = list(shards.map(find))
    return list(shards.map(lambda i: count_rules(speller, gather(found, i), shards.count)))


def _total_targets(counted: Sequence[Partition], smoothing: Smoothing, shards: _Shards) -> Array:
    """A `SIDE` for every target side. The rules' `target` fields become rows of the result."""

    def total(shard: int) -> Array:
        rules = counted[shard].rows
        counts = rules["occurrence"]["weight"]
        return total_by_side(rules["target"], counts, smoothing.discount(counts, rules["support"]))

    totals = list(shards.map(total))
    for shard, first in zip(counted, starts_of(list(map(len, totals)))[:-1], strict=True):
        shard.rows["target"] += first
    return np.concatenate(totals)


def _score(
    speller: Speller, counted: Sequence[Partition], options: GrammarOptions, shards: _Shards
) -> list[ScoredShard]:
    smoothing = Smoothing.estimate([shard.rows["support"] for shard in counted], options.kneser_ney)
    targets = _total_targets(counted, smoothing, shards)
    return list(
        shards.map(lambda i: score_rules(speller, gather(counted, i), targets, smoothing, options))
    )


def _concatenate_links(parts: Sequence[Links]) -> Links:
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
    return Links(links=np.concatenate([part.links for part in parts]), starts=starts)


def _join(speller: Speller, scored: list[ScoredShard], advance: Advance) -> RuleTable:
    """Empties `scored` as it goes. Rules share their target sides and their links."""
    nodes, node_of = build_trie(
        Sentences.concatenate([shard.sources for shard in scored]),
        np.concatenate([shard.rule_counts for shard in scored]),
    )
    size, feature_count = int(nodes["first_rule"][-1]), scored[0].features.shape[1]
    rules, features = np.empty(size, RULE), np.empty((size, feature_count), np.float32)
    known_targets, known_links = KeyTable.with_capacity(size), KeyTable.with_capacity(size)
    new_targets, new_links = [], []
    while scored:
        shard = scored.pop(0)
        own_nodes, node_of = np.split(node_of, [len(shard.sources)])
        targets, links = group(shard.targets, known_targets), group(shard.link_keys, known_links)
        new_targets.append(speller.spell(shard.occurrences.take(targets.first_rows)).targets)
        new_links.append(speller.spell(shard.occurrences.take(links.first_rows)).links)
        records = np.empty(len(shard.targets), RULE)
        records["target"], records["links"] = targets.of_row, links.of_row
        records["count"] = shard.occurrences["weight"]
        records["example"] = speller.phrases["pair"][shard.occurrences["phrase"]]
        places = ranges(nodes["first_rule"][own_nodes], shard.rule_counts)
        rules.put(places, records)
        features[places] = shard.features
        advance(1)
    return RuleTable(
        nodes=nodes,
        rules=rules,
        targets=Sentences.concatenate(new_targets),
        links=_concatenate_links(new_links),
        features=features.ravel(),
        feature_count=feature_count,
    )


def extract_grammar(
    source: Sentences, target: Sentences, links: Links, options: GrammarOptions, threads: int
) -> Grammar:
    """Links must lie within their sentences. Pairs may be empty or have no links."""
    corpus = AlignedCorpus.of(source, target, links)
    shard_count = min(1 + len(source.words) // WORDS_PER_SHARD, MAX_SHARDS)
    with progress("Extracting rules", _STEPS * shard_count) as advance:
        shards = _Shards(shard_count, threads, advance)
        phrases, rows = _find_phrases(corpus, options, shards)
        speller = Speller.of(corpus, phrases)
        scored = _score(speller, _count(speller, rows, options, shards), options, shards)
        return Grammar(_join(speller, scored, advance), options.feature_names)
