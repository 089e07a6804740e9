"""Dropping the items of an X cell that are neither good alone nor good after what may precede them.

A cell's margin must be wide, because an item that scores badly alone may suit its neighbours. But
cells are filled from left to right, so the likeliest words before a cell are known: they end the
best items of the S cell that stops where it starts. An item that is far from the best, both alone
and after those words, hardly ever wins. Where languages reorder, the first test still keeps it.
"""

import numpy as np

from chiasm.kernels.arrays import Float64s, Int32s, Record
from chiasm.kernels.kernel import kernel
from chiasm.lm.fragments import join
from chiasm.search.chart.chart import Chart, items_of, s_cell
from chiasm.search.features import Scorer
from chiasm.search.forest import SearchForest, state_of

_PREFIXES = 2
#: Shares of the cell's margin.
_ALONE, _AFTER_PREFIX = 0.42, 0.58


@kernel(inline=True)
def _score_after(forest: SearchForest, scorer: Scorer, prefixes: Int32s, item: int) -> float:
    best = -np.inf
    for rank in range(len(prefixes)):
        score, before = forest.nodes[prefixes[rank]].score, state_of(forest, prefixes[rank])
        for lm in range(len(scorer.lms)):
            gain, _ = join(scorer.lms[lm], before[lm], state_of(forest, item)[lm])
            score += scorer.lm_weights[lm] * gain
        best = max(best, score)
    return best + forest.nodes[item].score


@kernel
def trim(
    chart: Chart,
    forest: SearchForest,
    scorer: Scorer,
    cell: Record,
    margin: float,
    scores: Float64s,
) -> None:
    """`scores` is room for a number for each item."""
    items = chart.items[cell.first_item : cell.first_item + cell.item_count]
    prefixes = items_of(chart, s_cell(chart, cell.start))[:_PREFIXES]
    if len(items) == 0 or len(prefixes) == 0:
        return
    floor_alone, floor_after = forest.nodes[items[0]].score - _ALONE * margin, -np.inf
    if forest.nodes[items[len(items) - 1]].score >= floor_alone:
        return
    for rank in range(len(items)):
        scores[rank] = _score_after(forest, scorer, prefixes, items[rank])
        floor_after = max(floor_after, scores[rank] - _AFTER_PREFIX * margin)
    cell.item_count = 0
    for rank in range(len(items)):
        if forest.nodes[items[rank]].score >= floor_alone or scores[rank] >= floor_after:
            items[cell.item_count] = items[rank]
            cell.item_count += 1
