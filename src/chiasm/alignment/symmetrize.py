"""Joining two directional alignments (Och and Ney 2003; Koehn et al. 2003).

Every method starts from the links that both directions have, and adds some that only one has.
`grow-diag` adds neighbours of kept links that cover a new word, until there are none. `final` then
adds any link that covers a new word, and `final-and` any that covers two; forward links go first.
"""

import numpy as np

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.blocks import ShardBlock, blocks_of
from chiasm.alignment.options import Symmetrization
from chiasm.execution.scratch import joined
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Array, Bytes, Int16s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import LINK, Links

_FORWARD, _REVERSE, _KEPT = 1, 2, 4
_NEVER = 3
_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))

#: Whether to grow; then how many new words a forward link, and a reverse link, must cover.
_RECIPES: dict[Symmetrization, tuple[bool, int, int]] = {
    "intersect": (False, _NEVER, _NEVER),
    "union": (False, 0, 0),
    "forward": (False, 0, _NEVER),
    "reverse": (False, _NEVER, 0),
    "grow-diag": (True, _NEVER, _NEVER),
    "grow-diag-final": (True, 1, 1),
    "grow-diag-final-and": (True, 2, 2),
}


class _LinkGrid(Struct):
    """One pair's possible links. `marks[i * columns + j]` is for source i and target j."""

    grows: int
    forward_needs: int
    reverse_needs: int
    marks: Bytes
    source_is_free: Bytes
    target_is_free: Bytes
    rows: int = 0
    columns: int = 0


def symmetrize_corpus(
    corpus: Bitext, forward: Int16s, reverse: Int16s, method: Symmetrization, workers: Workers
) -> Links:
    """Run `symmetrize` over a corpus, a block at a time."""

    def join(block: ShardBlock) -> Links:
        ends = [block.bounds[0], block.bounds[-1]]
        sources, targets = slice(*corpus.given.starts[ends]), slice(*corpus.emitted.starts[ends])
        return symmetrize(block.pairs(corpus), forward[targets], reverse[sources], method)

    parts = list(workers.map(join, blocks_of(corpus)))
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
    return Links(links=joined([part.links for part in parts]), starts=starts)


def symmetrize(bitext: Bitext, forward: Int16s, reverse: Int16s, method: Symmetrization) -> Links:
    """Join two directional alignments by `method`.

    The source is given. `forward` has a cell for each target word, `reverse` for each source.
    """
    grows, forward_needs, reverse_needs = _RECIPES[method]
    grid = _LinkGrid(
        grows=grows,
        forward_needs=forward_needs,
        reverse_needs=reverse_needs,
        marks=np.empty(np.diff(bitext.cell_starts).max(), np.uint8),
        source_is_free=np.empty(bitext.given.lengths().max(), np.uint8),
        target_is_free=np.empty(bitext.emitted.lengths().max(), np.uint8),
    )
    links = np.empty(len(forward) + len(reverse), LINK)
    starts = np.zeros(len(bitext) + 1, np.int64)
    _symmetrize(grid, bitext, forward, reverse, links, starts)
    return Links(links=links[: starts[-1]].copy(), starts=starts)


@kernel
def _mark(grid: _LinkGrid, forward: Int16s, reverse: Int16s) -> None:
    grid.rows, grid.columns = len(reverse), len(forward)
    for cell in range(grid.rows * grid.columns):
        grid.marks[cell] = 0
    for j in range(grid.columns):
        grid.target_is_free[j] = 1
        if forward[j] > 0:
            grid.marks[(forward[j] - 1) * grid.columns + j] = _FORWARD
    for i in range(grid.rows):
        grid.source_is_free[i] = 1
        if reverse[i] > 0:
            grid.marks[i * grid.columns + reverse[i] - 1] |= _REVERSE
            _offer(grid, i, reverse[i] - 1, _FORWARD, 0)


@kernel(inline=True)
def _offer(grid: _LinkGrid, i: int, j: int, directions: int, needs: int) -> bool:
    """Keep the link if one of `directions` has it and it covers `needs` new words."""
    cell = i * grid.columns + j
    if grid.marks[cell] & directions and grid.source_is_free[i] + grid.target_is_free[j] >= needs:
        grid.marks[cell] |= _KEPT
        grid.source_is_free[i] = grid.target_is_free[j] = 0
        return True
    return False


@kernel
def _grow(grid: _LinkGrid) -> bool:
    grew = False
    for i in range(grid.rows):
        for j in range(grid.columns):
            if grid.marks[i * grid.columns + j] & _KEPT:
                for down, right in _NEIGHBOURS:
                    if 0 <= i + down < grid.rows and 0 <= j + right < grid.columns:
                        grew |= _offer(grid, i + down, j + right, _FORWARD | _REVERSE, 1)
    return grew


@kernel
def _finish(grid: _LinkGrid, direction: int, needs: int) -> None:
    if needs == _NEVER:
        return
    for i in range(grid.rows):
        for j in range(grid.columns):
            _offer(grid, i, j, direction, needs)


@kernel
def _symmetrize(
    grid: _LinkGrid, bitext: Bitext, forward: Int16s, reverse: Int16s, links: Array, starts: Int64s
) -> None:
    sources, targets, size = bitext.given.starts, bitext.emitted.starts, 0
    for pair in range(len(starts) - 1):
        _mark(
            grid,
            forward[targets[pair] : targets[pair + 1]],
            reverse[sources[pair] : sources[pair + 1]],
        )
        while grid.grows and _grow(grid):
            pass
        _finish(grid, _FORWARD, grid.forward_needs)
        _finish(grid, _REVERSE, grid.reverse_needs)
        for i in range(grid.rows):
            for j in range(grid.columns):
                if grid.marks[i * grid.columns + j] & _KEPT:
                    links[size].source, links[size].target = i, j
                    size += 1
        starts[pair + 1] = size
