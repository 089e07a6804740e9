"""A hierarchical grammar (Chiang 2005) or a phrase table, from a word-aligned corpus.

Each step maps a function over jobs, and deals its rows out to the shards of the next:

1. by block of sentences, find the occurrences of rules;
2. by target side, count the distinct rules and total their target sides;
3. by source side, score and prune them.

Then the shards are joined into one table. Their boundaries depend on the corpus alone.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from chiasm.execution.progress import progress
from chiasm.execution.scratch import joined
from chiasm.execution.shuffle import MAX_SHARDS, DealtRows, Partition, Shuffle, deal, partition
from chiasm.execution.threads import Job, Result
from chiasm.execution.workers import Workers
from chiasm.grammar.assembly import FinishedShard, assemble, set_aside
from chiasm.grammar.blocks import AlignedCorpus
from chiasm.grammar.counting import SourceFilter, count_rules
from chiasm.grammar.occurrences import find_occurrences
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.orientation import orientation_log_probs
from chiasm.grammar.pruning import threshold, usefulness
from chiasm.grammar.rule_sides import SideReader
from chiasm.grammar.scoring import RankedRules, feature_rows, rank_rules
from chiasm.grammar.smoothing import Smoothing
from chiasm.grammar.table import RuleTable
from chiasm.kernels.arrays import Array, Float32s, Float64s
from chiasm.text.corpus import Links, Sentences

#: Occurrences. Small shards fit the processor's caches, and large ones keep the files few.
SHARD_SIZES = 50_000, 300_000
_SHARDS_BEFORE_THEY_GROW = 128
_SHARDS_PER_JOB = 3
_WORDS_PER_BLOCK = 2000
_SAMPLED_BLOCKS = 16
_SAMPLED_SHARDS = 8


@dataclass(frozen=True)
class Grammar:
    table: RuleTable
    feature_names: tuple[str, ...]
    orientations: Float32s  # six for each rule, as in `orientation.py`, if the options ask for them
    report: dict[str, Any]  # how many rules were found and kept, and why the others went


class _Counted(NamedTuple):
    """Distinct rules by shard of source sides, and what scoring needs to know of all shards."""

    rules: Shuffle
    rare_rules: Shuffle
    smoothing: Smoothing
    orientations: Float64s

    def ranked(self, shard: int, options: GrammarOptions) -> RankedRules:
        rules, rare = self.rules.read(shard), self.rare_rules.read(shard)
        return rank_rules(rules, rare, self.smoothing, options.max_rules_per_source)


def _shown(
    name: str, workers: Workers, work: Callable[[Job], Result], jobs: Sequence[Job]
) -> Iterator[tuple[Job, Result]]:
    with progress(name, len(jobs)) as advance:
        for job, result in zip(jobs, workers.map(work, jobs), strict=True):
            advance(1)
            yield job, result


def estimate_occurrences(corpus: AlignedCorpus, options: GrammarOptions) -> int:
    """Estimate the corpus's number of rule occurrences from a few blocks spread over it."""
    runs = corpus.cut(_WORDS_PER_BLOCK)
    sample = runs[:: 1 + len(runs) // _SAMPLED_BLOCKS]
    found = sum(len(find_occurrences(corpus.block(pairs), options)[0]) for pairs in sample)
    return found * len(runs) // len(sample)


def _shard_count(occurrences: int) -> int:
    size = np.clip(occurrences // _SHARDS_BEFORE_THEY_GROW, *SHARD_SIZES)
    return min(1 + int(occurrences // size), MAX_SHARDS)


def _find(corpus: AlignedCorpus, options: GrammarOptions, workers: Workers) -> Shuffle:
    """Find all rule occurrences, and deal them into shards by target side."""
    shards = _shard_count(estimate_occurrences(corpus, options))

    def find(pairs: range) -> DealtRows:
        blocks = map(corpus.block, corpus.cut(_WORDS_PER_BLOCK, pairs))
        found, hashes = zip(*(find_occurrences(block, options) for block in blocks), strict=True)
        rows = partition(joined(found), np.concatenate(hashes) % shards, shards)
        return deal([rows], workers.scratch)

    jobs = corpus.cut(1 + len(corpus.source.words) * _SHARDS_PER_JOB / shards)
    return Shuffle.of(dealt for _, dealt in _shown("Extracting rules", workers, find, jobs))


def _count(
    reader: SideReader,
    found: Shuffle,
    options: GrammarOptions,
    wanted: SourceFilter | None,
    workers: Workers,
) -> _Counted:
    shards = len(found.sizes())

    def by_source(rules: Array) -> Partition:
        return partition(rules, rules["source_key"] % shards, shards)

    def count(job: range) -> tuple[Any, ...]:
        rules, rare, histograms, orientations = [], [], [], []
        for shard in job:
            counted = count_rules(reader, found.read(shard), options, wanted)
            rules.append(by_source(counted.rules))
            rare.append(by_source(counted.rare_rules))
            histograms.append(counted.histogram)
            orientations.append(counted.orientations)
        dealt = deal(rules, workers.scratch), deal(rare, workers.scratch)
        return *dealt, sum(histograms), sum(orientations)

    jobs = [range(shards)[i : i + _SHARDS_PER_JOB] for i in range(0, shards, _SHARDS_PER_JOB)]
    results = []
    for job, result in _shown("Counting rules", workers, count, jobs):
        results.append(result)
        found.discard_before(job.stop)
    rules, rare, histograms, orientations = zip(*results, strict=True)
    smoothing = Smoothing.estimate(np.sum(histograms, axis=0).tolist(), options.kneser_ney)
    return _Counted(Shuffle(rules), Shuffle(rare), smoothing, np.sum(orientations, axis=0))


def _least_usefulness(
    counted: _Counted, words: int, options: GrammarOptions, workers: Workers
) -> float:
    """Estimate the usefulness that a rule needs to be kept.

    Source sides fall into shards at random, so a few shards stand for all.
    """
    sizes = counted.rules.sizes()
    if options.size is None or sizes.sum() <= (room := options.size.rules(words)):
        return -np.inf
    sample = range(min(_SAMPLED_SHARDS, len(sizes)))
    scores = list(workers.map(lambda shard: usefulness(counted.ranked(shard, options)), sample))
    return threshold(scores, room * len(sample) / len(sizes))


def _score(
    reader: SideReader, counted: _Counted, options: GrammarOptions, workers: Workers
) -> tuple[list[FinishedShard], dict[str, int]]:
    """Score and prune the rules. Return those that are kept, and how many are not, by cause."""
    least = _least_usefulness(counted, len(reader.source) - 1, options, workers)

    def score(shard: int) -> tuple[FinishedShard, int]:
        ranked = counted.ranked(shard, options)
        before = len(ranked.rules)
        if least > -np.inf:
            ranked = ranked.select(np.flatnonzero(usefulness(ranked) >= least))
        sides = reader.read(ranked.rules["occurrence"].copy())
        features = feature_rows(ranked, sides, options)
        orientations = orientation_log_probs(ranked.rules["orientations"], counted.orientations)
        return set_aside(ranked, sides, features, orientations, workers.scratch), before

    sizes, parts, best = counted.rules.sizes(), [], 0
    for shard, (part, before) in _shown("Scoring rules", workers, score, range(len(sizes))):
        parts.append(part)
        best += before
        counted.rules.discard_before(shard + 1)
        counted.rare_rules.discard_before(shard + 1)
    rare = "rare" if options.min_support[0] > 1 else "rare, with gaps"
    return parts, {
        rare: int(counted.rare_rules.sizes().sum()),
        f"not among the best {options.max_rules_per_source} of a source side": int(
            sizes.sum() - best
        ),
        "least likely to be used": best - sum(len(part.rules) for part in parts),
    }


def extract_grammar(
    source: Sentences,
    target: Sentences,
    links: Links,
    options: GrammarOptions,
    workers: Workers,
    wanted: SourceFilter | None = None,
) -> Grammar:
    """Extract and score the rules of an aligned corpus.

    Links must lie within their sentences. Pairs may be empty or have no links.

    `wanted` filters the grammar for some input, as Chiang did. It changes no rule's features.
    """
    corpus = AlignedCorpus(source, target, links)
    reader = SideReader.of(corpus, workers)
    counted = _count(reader, _find(corpus, options, workers), options, wanted, workers)
    parts, pruned = _score(reader, counted, options, workers)
    del reader
    kept = sum(len(part.rules) for part in parts)
    packed = options.packed_from is not None and kept >= options.packed_from
    table, orientations = assemble(parts, len(options.feature_names), packed)
    causes = {cause: count for cause, count in pruned.items() if count}
    report = {"found": counted.smoothing.rule_count, "kept": kept, "by_cause": causes}
    return Grammar(table, options.feature_names, orientations, report)
