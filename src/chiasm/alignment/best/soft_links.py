"""The links on which two directions agree, weighted by the product of their posteriors."""

import numpy as np

from chiasm.alignment.bitext import Bitext
from chiasm.execution.scratch import joined
from chiasm.kernels.arrays import Array, Float64s, record
from chiasm.kernels.kernel import kernel

#: `source` and `target` index a shard's words. A shard's links are sorted by target, then source.
SOFT_LINK = record(source=np.int32, target=np.int32, weight=np.float32)

#: The product is raised to this power. At 1 it starves links from one word to several.
_AGREEMENT_POWER = 0.6
_MIN_PRODUCT = 0.0015


def no_links() -> Array:
    return np.empty(0, SOFT_LINK)


def agreed_links(shard: Bitext, forward: Float64s, reverse: Float64s) -> Array:
    """Return the links that both directions agree on, from the posteriors of the shard's cells and
    of the swapped shard's.
    """
    links = np.empty(shard.cell_count, SOFT_LINK)
    return joined([links[: _agree(shard, forward, reverse, links)]])


@kernel
def _agree(shard: Bitext, forward: Float64s, reverse: Float64s, links: Array) -> int:
    sources, targets = shard.given.starts, shard.emitted.starts
    size = reverse_start = 0
    for pair in range(len(shard.cell_starts) - 1):
        width, height = sources[pair + 1] - sources[pair], targets[pair + 1] - targets[pair]
        for j in range(height):
            row, column = shard.cell_starts[pair] + j * (width + 1) + 1, reverse_start + j + 1
            for i in range(width):
                product = forward[row + i] * reverse[column + i * (height + 1)]
                if product >= _MIN_PRODUCT:
                    links[size].source, links[size].target = sources[pair] + i, targets[pair] + j
                    links[size].weight = product**_AGREEMENT_POWER
                    size += 1
        reverse_start += width * (height + 1)
    return size
