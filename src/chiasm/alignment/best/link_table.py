"""Expected links between source and target words, as a sparse matrix with a run for each target.

It is read for many cells at once, a target word at a time. That word's run is spread over an array
indexed by source word, so memory is read in order however large the table is.
"""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.alignment.best.concordance import Concordance, given_words, row_cells, rows_of
from chiasm.alignment.bitext import Bitext
from chiasm.kernels.arrays import Array, Float32s, Int32s, Int64s, record, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

PAIR_LINKS = record(source=np.int32, target=np.int32, links=np.float32)
ENTRY = record(source=np.int32, links=np.float32)
#: For one source word: the last target whose run had it, and their links.
_SPREAD = record(target=np.int32, links=np.float32)

#: A run is bisected instead of spread if it has more entries than this for each cell that needs it.
_MAX_ENTRIES_PER_CELL = 32


class LinkTable(Struct):
    """Expected links by target word.

    Target `f` has `sizes[f]` entries from `firsts[f]` on, sorted by source.
    """

    entries: Annotated[Array, ENTRY]
    firsts: Int64s
    sizes: Int64s

    @classmethod
    def of(cls, pairs: Array, target_count: int) -> Self:
        """Build the table from pairs as `summed` gives them."""
        sizes = np.bincount(pairs["target"], minlength=target_count)
        return cls(entries=entries_of(pairs), firsts=starts_of(sizes)[:-1], sizes=sizes)

    def at_least(self, links: float) -> Array:
        """Return the pairs that have at least this many links."""
        targets = np.flatnonzero(self.sizes)
        targets = targets[np.argsort(self.firsts[targets])]
        places = np.flatnonzero(self.entries["links"] >= links)
        runs = np.searchsorted(self.firsts[targets], places, side="right") - 1
        kept = self.entries[places]
        return pair_links(kept["source"], targets[runs], kept["links"])

    def look_up(self, bitext: Bitext, source_count: int, cells: Float32s) -> None:
        """Give each cell the links between its two words. NULL has none."""
        _look_up(self, Concordance.of(bitext), np.zeros(source_count, _SPREAD), cells)


def pair_links(sources: Array, targets: Array, links: Array) -> Array:
    pairs = np.empty(len(links), PAIR_LINKS)
    pairs["source"], pairs["target"], pairs["links"] = sources, targets, links
    return pairs


def entries_of(pairs: Array) -> Array:
    entries = np.empty(len(pairs), ENTRY)
    entries["source"], entries["links"] = pairs["source"], pairs["links"]
    return entries


def summed(pairs: Array) -> Array:
    """Return each pair once, sorted by target and then source.

    Its links are added in the given order.
    """
    pairs = _sorted_by("target", _sorted_by("source", pairs))
    return pairs[: _merge(pairs)]


def _sorted_by(field: str, pairs: Array) -> Array:
    """Sort the pairs by a field, with a stable counting sort."""
    keys, ordered = np.ascontiguousarray(pairs[field]), np.empty_like(pairs)
    _place(pairs, keys, starts_of(np.bincount(keys)), ordered)
    return ordered


@kernel
def _place(pairs: Array, keys: Int32s, next_places: Int64s, ordered: Array) -> None:
    for index in range(len(pairs)):
        ordered[next_places[keys[index]]] = pairs[index]
        next_places[keys[index]] += 1


@kernel
def _merge(pairs: Array) -> int:
    """Add up equal neighbours in place, and return how many pairs are left."""
    size = index = 0
    while index < len(pairs):
        source, target, links = pairs[index].source, pairs[index].target, 0.0
        while index < len(pairs) and (pairs[index].source, pairs[index].target) == (source, target):
            links += pairs[index].links
            index += 1
        pairs[size].source, pairs[size].target, pairs[size].links = source, target, links
        size += 1
    return size


@kernel
def _look_up(table: LinkTable, concordance: Concordance, spread: Array, cells: Float32s) -> None:
    for target in range(len(concordance.starts) - 1):
        rows, needed = rows_of(concordance, target), 0
        if len(rows) == 0:
            continue
        for r in range(len(rows)):
            cells[rows[r].cell] = 0.0
            needed += rows[r].length
        run = table.entries[table.firsts[target] : table.firsts[target] + table.sizes[target]]
        if len(run) > _MAX_ENTRIES_PER_CELL * needed:
            _bisect_run(run, concordance, target, cells)
        else:
            _spread_run(run, concordance, target, spread, cells)


@kernel(inline=True)
def _spread_run(
    run: Array, concordance: Concordance, target: int, spread: Array, cells: Float32s
) -> None:
    for index in range(len(run)):
        known = spread[run[index].source]
        known.target, known.links = target, run[index].links
    rows = rows_of(concordance, target)
    for r in range(len(rows)):
        sources, row = given_words(concordance, rows[r]), row_cells(cells, rows[r])
        for i in range(len(sources)):
            known = spread[sources[i]]
            row[i + 1] = known.links * np.float32(known.target == target)


@kernel(inline=True)
def _bisect_run(run: Array, concordance: Concordance, target: int, cells: Float32s) -> None:
    rows = rows_of(concordance, target)
    for r in range(len(rows)):
        sources, row = given_words(concordance, rows[r]), row_cells(cells, rows[r])
        for i in range(len(sources)):
            low, size = 0, len(run)
            while size > 1:
                half = size >> 1
                low += half * (run[low + half].source <= sources[i])
                size -= half
            row[i + 1] = run[low].links if run[low].source == sources[i] else 0.0
