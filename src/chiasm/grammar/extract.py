"""A hierarchical grammar (Chiang 2005) or a phrase table, from a word-aligned corpus.

Each step maps a function over shards, with arrays in and arrays out:

1. by block of sentences, find the phrase pairs, and then the occurrences of rules;
2. by target side, count the distinct rules and total their target sides;
3. by source side, score and prune them.

Then the shards are joined into one table. Their boundaries depend on the corpus alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chiasm.grammar.assembly import assemble
from chiasm.grammar.counting import CountedShard, count_rules
from chiasm.grammar.occurrences import NO_GAP, find_occurrences, phrase_rows
from chiasm.grammar.options import GrammarOptions
from chiasm.grammar.orientation import mark_orientations
from chiasm.grammar.phrase_pairs import AlignedCorpus, find_phrase_pairs
from chiasm.grammar.scoring import ScoredShard, Totals, score_rules
from chiasm.grammar.shards import MAX_SHARDS, Partition, Shards, shuffle, take_out
from chiasm.grammar.smoothing import Smoothing
from chiasm.grammar.spelling import Speller
from chiasm.grammar.table import RuleTable
from chiasm.runtime.arrays import Array, Float32s, starts_of
from chiasm.runtime.progress import progress
from chiasm.text.corpus import Links, Sentences

WORDS_PER_SHARD = 4000
_STEPS = 5  # calls of `Shards.map`


@dataclass(frozen=True)
class Grammar:
    table: RuleTable
    feature_names: tuple[str, ...]
    orientations: Float32s  # six for each rule, as in `orientation.py`, if the options ask for them


def _between(bounds: Array) -> list[range]:
    return [range(start, stop) for start, stop in pairwise(bounds.tolist())]


def _find_phrases(
    corpus: AlignedCorpus, options: GrammarOptions, shards: Shards
) -> tuple[Array, list[range]]:
    """All phrase pairs, and the rows of each block of sentences. Blocks have equal text."""
    words = np.linspace(0, len(corpus.source.words), shards.count + 1)
    pairs = _between(np.searchsorted(corpus.source.starts, words))
    slack = max(options.phrase_slack, options.rule_slack, options.gap_slack)

    def find(block: int) -> Array:
        phrases = find_phrase_pairs(corpus, pairs[block], options.max_span, slack)
        if options.orientations:
            mark_orientations(corpus, phrases)
        return phrases

    blocks = list(shards.map(find))
    rows = _between(NO_GAP + 1 + starts_of([len(block) for block in blocks]))
    return phrase_rows(corpus, blocks), rows


def _find_occurrences(
    speller: Speller, rows: Sequence[range], options: GrammarOptions, shards: Shards
) -> list[list[Array]]:
    """Occurrences, sharded by target side."""
    corpus, phrases = speller.corpus, speller.phrases
    ids_before = starts_of(corpus.target.words)

    def find(block: int) -> Partition:
        return find_occurrences(corpus, phrases, ids_before, rows[block], options, shards.count)

    return shuffle(shards.map(find), shards.count)


def _count(
    speller: Speller, found: list[list[Array]], options: GrammarOptions, shards: Shards
) -> tuple[list[list[Array]], Totals]:
    """Distinct rules, sharded by source side, and their totals."""
    targets: list[Array] = []
    histograms, orientations = [], []

    def count(shard: int) -> CountedShard:
        return count_rules(speller, take_out(found[shard]), options.orientations, shards.count)

    def partitions() -> Iterator[Partition]:
        for shard in shards.map(count):
            shard.rules.rows["target"] += sum(map(len, targets))
            targets.append(shard.targets)
            histograms.append(shard.histogram)
            orientations.append(shard.orientations)
            yield shard.rules

    rules = shuffle(partitions(), shards.count)
    smoothing = Smoothing.estimate(np.sum(histograms, axis=0).tolist(), options.kneser_ney)
    return rules, Totals(take_out(targets), smoothing, np.sum(orientations, axis=0))


def _score(
    speller: Speller, found: list[list[Array]], options: GrammarOptions, shards: Shards
) -> Iterator[ScoredShard]:
    rules, totals = _count(speller, found, options, shards)
    return shards.map(lambda i: score_rules(speller, take_out(rules[i]), totals, options))


def extract_grammar(
    source: Sentences, target: Sentences, links: Links, options: GrammarOptions, threads: int
) -> Grammar:
    """Links must lie within their sentences. Pairs may be empty or have no links."""
    corpus = AlignedCorpus.of(source, target, links)
    shard_count = min(1 + len(source.words) // WORDS_PER_SHARD, MAX_SHARDS)
    with progress("Extracting rules", _STEPS * shard_count) as advance:
        shards = Shards(shard_count, threads, advance)
        phrases, rows = _find_phrases(corpus, options, shards)
        speller = Speller.of(corpus, phrases)
        scored = _score(speller, _find_occurrences(speller, rows, options, shards), options, shards)
        table, orientations = assemble(speller, scored, len(options.feature_names), shards)
    return Grammar(table, options.feature_names, orientations)
