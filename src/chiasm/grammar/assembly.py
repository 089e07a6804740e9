"""Joining the shards of a grammar into one table, whose rules share target sides and links.

The table is made one array at a time, and each shard's part of it is discarded once it is used.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from chiasm.execution.scratch import Piece, Scratch
from chiasm.grammar.build import build_trie
from chiasm.grammar.grouping import group, row_keys
from chiasm.grammar.orientation import COLUMNS
from chiasm.grammar.packing import choose_levels, nearest_levels
from chiasm.grammar.rule_sides import RuleSides
from chiasm.grammar.scoring import RankedRules
from chiasm.grammar.table import LONGEST_PACKED_SIDE, RULE, RuleColumns, RuleTable
from chiasm.kernels.arrays import Array, Float32s, Int32s, Int64s, ranges, starts_of
from chiasm.text.corpus import Links, Sentences, select_runs
from chiasm.text.packed_corpus import PackedSentences


class _Runs(NamedTuple):
    """Runs of symbols or of links."""

    values: Piece
    lengths: Piece
    labels: Piece  # a number for each

    @classmethod
    def of(
        cls, values: Array, starts: Int64s, rows: Array, labels: Array, scratch: Scratch
    ) -> "_Runs":
        places, own_starts = select_runs(starts, rows)
        lengths = np.diff(own_starts).astype(np.int32)
        return cls(scratch.put(values[places]), scratch.put(lengths), scratch.put(labels))


class FinishedShard(NamedTuple):
    """One shard's finished rules, in the order of a `RankedRules`."""

    sources: _Runs  # labelled with their numbers of rules
    targets: _Runs  # labelled with their keys
    links: _Runs
    rules: Piece  # they refer to the part's own targets and links
    features: Piece
    orientations: Piece


def _distinct(values: Array, starts: Int64s, scratch: Scratch) -> tuple[_Runs, Array]:
    """Return the distinct runs, and the place of each run among them."""
    keys = row_keys(values, starts)
    places, firsts = group(keys)
    return _Runs.of(values, starts, firsts, keys[firsts], scratch), places


def set_aside(
    ranked: RankedRules, sides: RuleSides, features: Array, orientations: Array, scratch: Scratch
) -> FinishedShard:
    rules, firsts = np.empty(len(ranked.rules), RULE), ranked.firsts()
    targets, rules["target"] = _distinct(sides.targets.words, sides.targets.starts, scratch)
    links, rules["links"] = _distinct(sides.links.links, sides.links.starts, scratch)
    rules["count"] = ranked.rules["occurrence"]["weight"]
    rules["example"] = sides.summaries["pair"]
    sizes = np.diff(firsts, append=len(rules)).astype(np.int32)
    sources = _Runs.of(sides.sources.words, sides.sources.starts, firsts, sizes, scratch)
    pieces = (scratch.put(rows.ravel()) for rows in (rules, features, orientations))
    return FinishedShard(sources, targets, links, *pieces)


def _drain(pieces: Iterable[Piece]) -> Iterator[Array]:
    for piece in pieces:
        yield piece.read()
        piece.discard()


def _end_to_end(parts: Iterable[Array], size: int) -> Array:
    whole, filled = None, 0
    for part in parts:
        whole = np.empty(size, part.dtype) if whole is None else whole
        whole[filled : filled + len(part)] = part
        filled += len(part)
    assert whole is not None
    return whole


def _gather(pieces: Sequence[Piece]) -> Array:
    return _end_to_end(_drain(pieces), sum(map(len, pieces)))


def _place_rules(sources: Sequence[_Runs]) -> tuple[Array, list[Int32s]]:
    """Return the trie, and for each part the places of its rules in the table."""
    words, lengths, sizes = zip(*sources, strict=True)
    bounds, rule_counts = starts_of(list(map(len, sizes)))[1:-1], _gather(sizes)
    sides = Sentences(words=_gather(words), starts=starts_of(_gather(lengths)))
    nodes, node_of = build_trie(sides, rule_counts)
    firsts = np.split(nodes["first_rule"][node_of], bounds)
    runs = zip(firsts, np.split(rule_counts, bounds), strict=True)
    return nodes, [ranges(*run).astype(np.int32) for run in runs]


def _share(parts: Sequence[_Runs]) -> tuple[Array, Int64s, list[Int32s]]:
    """Return the values and starts of the distinct runs, and the place of each part's runs among
    them.
    """
    values, lengths, keys = zip(*parts, strict=True)
    bounds = starts_of(list(map(len, keys)))[1:-1]
    places, firsts = group(_gather(keys))
    places = places.astype(np.int32)
    all_lengths = _gather(lengths)
    starts = starts_of(all_lengths[firsts])
    is_first = np.zeros(len(places), np.bool_)
    is_first[firsts] = True
    flags = map(np.repeat, np.split(is_first, bounds), np.split(all_lengths, bounds))
    kept = (own[keep] for own, keep in zip(_drain(values), flags, strict=True))
    return _end_to_end(kept, starts[-1]), starts, np.split(places, bounds)


def _renumbered(rules: Array, targets: Int32s, links: Int32s) -> Array:
    rules = rules.copy()
    rules["target"], rules["links"] = targets[rules["target"]], links[rules["links"]]
    return rules


def _scatter(parts: Iterable[Array], places: Sequence[Array], kind: DTypeLike, width: int) -> Array:
    """Gather the parts' values into one flat array, in which each place has `width` values."""
    row = np.dtype((np.void, np.dtype(kind).itemsize * width))
    whole = np.empty(sum(map(len, places)), row)
    for part, own_places in zip(parts, places, strict=True):
        whole.put(own_places, part.ravel().view(row))
    return whole.view(kind)


def _features(
    pieces: Sequence[Piece], places: Sequence[Array], width: int, packed: bool
) -> dict[str, Array]:
    if not packed:
        return {"features": _scatter(_drain(pieces), places, np.float32, width)}
    levels = choose_levels(piece.read().reshape(-1, width) for piece in pieces)
    codes = (nearest_levels(rows.reshape(-1, width), levels) for rows in _drain(pieces))
    return {"features": levels.ravel(), "codes": _scatter(codes, places, np.uint8, width)}


def assemble(
    parts: Sequence[FinishedShard], feature_count: int, packed: bool
) -> tuple[RuleTable, Float32s]:
    """Return the table, and the orientations of its rules if the parts have any."""
    sources, targets, links, rules, features, orientations = zip(*parts, strict=True)
    nodes, places = _place_rules(sources)
    target_words, target_starts, target_places = _share(targets)
    link_values, link_starts, link_places = _share(links)
    records = map(_renumbered, _drain(rules), target_places, link_places)
    table = RuleTable(
        nodes=nodes,
        rules=RuleColumns.of(_scatter(records, places, RULE, 1)),
        targets=PackedSentences.plain(Sentences(words=target_words, starts=target_starts)),
        links=Links(links=link_values, starts=link_starts),
        feature_count=feature_count,
        **_features(features, places, feature_count, packed),
    )
    if packed:
        table.rules = table.rules.packed()
        if np.diff(target_starts).max() <= LONGEST_PACKED_SIDE:
            table.targets = table.targets.packed()
    if not any(map(len, orientations)):
        return table, np.empty(0, np.float32)
    return table, _scatter(_drain(orientations), places, np.float32, COLUMNS)
