"""The noisy channel of Brown et al. (1993): Model 4 of the source given the target, as rules.

A rule is a source word with a target word that it was linked to, or with none for NULL. The rules
without a source word are the target words that most often had fertility zero.
"""

from collections.abc import Iterator

import numpy as np

from chiasm.alignment.bitext import NULL_WORD, Bitext
from chiasm.alignment.textbook.directional import train_fertility
from chiasm.alignment.textbook.fertility import FertilityModel
from chiasm.alignment.textbook.lexicon import Lexicon
from chiasm.execution.threads import ordered_map
from chiasm.execution.workers import Workers
from chiasm.grammar.build import Rule, build_table
from chiasm.kernels.arrays import Array, record
from chiasm.model.model import Examples
from chiasm.search.features import Components, SearchGrammar

_INSERTABLE_WORDS = 24

#: Either word may be NULL_WORD.
_LINK = record(source=np.int32, target=np.int32, pair=np.int32, log_prob=np.float32)


def _shard_links(shard: Bitext, lexicon: Lexicon, model: FertilityModel) -> Array:
    """Return a link for each source word, and one for each target word that has no other."""
    emissions = lexicon.probabilities.take(lexicon.entries(shard))
    choices = model.viterbi(shard, emissions)
    pairs = np.repeat(np.arange(len(shard)), shard.emitted.lengths())
    places = shard.given.starts[pairs] + choices - 1
    linked = np.empty(len(choices), _LINK)
    linked["source"], linked["pair"] = shard.emitted.words, pairs
    linked["target"] = np.where(choices > 0, shard.given.words[places], NULL_WORD)
    linked["log_prob"] = np.log(emissions[shard.row_starts()[:-1] + choices])

    barren = np.setdiff1d(np.arange(len(shard.given.words)), places[choices > 0])
    unlinked = np.zeros(len(barren), _LINK)
    unlinked["source"], unlinked["target"] = NULL_WORD, shard.given.words[barren]
    unlinked["pair"] = np.searchsorted(shard.given.starts, barren, side="right") - 1
    return np.concatenate([linked, unlinked])


def _links(bitext: Bitext, lexicon: Lexicon, model: FertilityModel, threads: int) -> Array:
    shards, first = bitext.shards(), 0
    parts = list(ordered_map(lambda shard: _shard_links(shard, lexicon, model), shards, threads))
    for shard, links in zip(shards, parts, strict=True):
        links["pair"] += first
        first += len(shard)
    return np.concatenate(parts)


def _side(word: int) -> tuple[int, ...]:
    return () if word == NULL_WORD else (word,)


def _rules(links: Array, per_word: int | None) -> Iterator[Rule]:
    """Yield each source word's commonest links. One that only NULL emitted is left to be copied."""
    keys = (links["source"].astype(np.int64) << 32) + links["target"]
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    order = np.lexsort((-links["log_prob"][firsts], -counts, links["source"][firsts]))
    distinct, counts = links[firsts[order]], counts[order]
    sources = distinct["source"].copy()
    starts, ends = np.searchsorted(sources, sources), np.searchsorted(sources, sources, "right")
    limits = np.where(sources == NULL_WORD, _INSERTABLE_WORDS, per_word or len(sources))
    kept = np.arange(len(sources)) - starts < limits
    kept &= (distinct["target"] != NULL_WORD) | (ends - starts > 1)
    for link, count in zip(distinct[kept].tolist(), counts[kept].tolist(), strict=True):
        source, target, pair, log_prob = link
        joined = () if NULL_WORD in (source, target) else ((0, 0),)
        yield Rule(_side(source), _side(target), (log_prob,), joined, count, pair)


def noisy_channel(examples: Examples, rules_per_word: int | None, workers: Workers) -> Components:
    """Train Model 4 and return its rules and tables. It does not read the examples' links."""
    bitext = Bitext.of(examples.target, examples.source)
    lexicon, model = train_fertility(bitext, 4, workers.threads, "Aligning")
    links = _links(bitext, lexicon, model, workers.threads)
    table = build_table(_rules(links, rules_per_word), feature_count=1)
    grammar = SearchGrammar(table, ("p_source_given_target",), max_span=1)
    return Components((grammar,), fertility=model.tables)
