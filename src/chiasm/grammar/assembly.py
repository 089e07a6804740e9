"""Joining scored shards into one table, whose rules share their target sides and their links.

The table is made one array at a time, and each shard's part of it is dropped once it is used.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from chiasm.grammar.build import build_trie
from chiasm.grammar.grouping import group, row_keys
from chiasm.grammar.occurrences import OCCURRENCE
from chiasm.grammar.orientation import COLUMNS
from chiasm.grammar.scoring import ScoredShard
from chiasm.grammar.shards import Shards, set_aside, take_out
from chiasm.grammar.spelling import Speller
from chiasm.grammar.table import RULE, RuleTable
from chiasm.runtime.arrays import Array, Float32s, Int32s, ranges, record, starts_of
from chiasm.text.corpus import Links, Sentences


def _drain(parts: list[Array]) -> Iterator[Array]:
    while parts:
        yield parts.pop(0)


def _place_rules(sources: list[Sentences], sizes: list[Int32s]) -> tuple[Array, list[Array]]:
    """The trie, and for each shard the places of its rules in the table. Empties `sources`."""
    bounds, sides = starts_of(list(map(len, sources)))[1:-1], Sentences.concatenate(sources)
    sources.clear()
    nodes, node_of = build_trie(sides, np.concatenate(sizes))
    runs = zip(np.split(nodes["first_rule"][node_of], bounds), sizes, strict=True)
    return nodes, [set_aside(ranges(*run).astype(np.int32)) for run in runs]


def _share_links(link_sets: Sequence[Links], rows: Sequence[Int32s]) -> Links:
    """The distinct sets of links. Each shard's `rows` are changed to refer to them."""
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in link_sets]))
    joined = Links(links=np.concatenate([part.links for part in link_sets]), starts=starts)
    distinct = group(row_keys(joined.links, joined.starts))
    for own, first in zip(rows, starts_of(list(map(len, link_sets))), strict=False):
        own[:] = distinct.of_row[first + own]
    return joined.select(distinct.first_rows)


def _share_targets(
    speller: Speller, occurrences: Sequence[Array], rows: Sequence[Int32s], shards: Shards
) -> Sentences:
    """The target sides that pruning has left. Each shard's `rows` are changed to refer to them."""
    used = np.zeros(1 + max(own.max(initial=0) for own in rows), np.bool_)
    for own in rows:
        used[own] = True
    row_of = np.cumsum(used, dtype=np.int32) - 1
    examples = np.empty(row_of[-1] + 1, OCCURRENCE)
    for own, own_occurrences in zip(rows, occurrences, strict=True):
        own[:] = row_of[own]
        examples.put(own, own_occurrences)
    parts = np.array_split(examples, shards.count)

    def spell(part: int) -> tuple[Array, Array]:
        targets = speller.spell(parts[part]).targets
        return set_aside(targets.words), set_aside(targets.lengths().astype(np.int32))

    words, lengths = map(list, zip(*shards.map(spell), strict=True))
    return Sentences(words=take_out(words), starts=starts_of(take_out(lengths)))


def _records(speller: Speller, occurrences: Array, targets: Int32s, links: Int32s) -> Array:
    records = np.empty(len(occurrences), RULE)
    records["target"], records["links"] = targets, links
    records["count"] = occurrences["weight"]
    records["example"] = speller.phrases["pair"][occurrences["phrase"]]
    return records


def _scatter(parts: Iterable[Array], places: Sequence[Array], row: np.dtype[np.void]) -> Array:
    """One array of `row`s, which the parts hold as bytes of any type."""
    whole = np.empty(sum(map(len, places)), row)
    for part, own_places in zip(parts, places, strict=True):
        whole.put(own_places, part.view(row))
    return whole


def _scatter_floats(parts: list[Array], places: Sequence[Array], width: int) -> Float32s:
    """Empties `parts`."""
    return _scatter(_drain(parts), places, record(values=(np.float32, (width,)))).view(np.float32)


def assemble(
    speller: Speller, scored: Iterable[ScoredShard], feature_count: int, shards: Shards
) -> tuple[RuleTable, Float32s]:
    """The table, and the orientations of its rules if the shards have any."""
    sources, rule_counts, occurrences, targets, links, link_sets, features, orientations = [
        list(column) for column in zip(*scored, strict=True)
    ]
    nodes, places = _place_rules(sources, rule_counts)
    shared_links = _share_links(link_sets, links)
    shared_targets = _share_targets(speller, occurrences, targets, shards)
    parts = zip(_drain(occurrences), _drain(targets), _drain(links), strict=True)
    table = RuleTable(
        nodes=nodes,
        rules=_scatter((_records(speller, *part) for part in parts), places, RULE),
        targets=shared_targets,
        links=shared_links,
        features=_scatter_floats(features, places, feature_count),
        feature_count=feature_count,
    )
    if not any(map(len, orientations)):
        return table, np.empty(0, np.float32)
    return table, _scatter_floats(orientations, places, COLUMNS)
