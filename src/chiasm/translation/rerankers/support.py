"""How badly each hypothesis' stems and its source's support one another, for `coverage.py`.

A stem without support costs `-log(_FLOOR)`, and its best partner on the other side lowers that.
Few stems are linked, so a target stem lists its partners when a sentence's list first uses it.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float32s, Float64s, Int64s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Sentences

#: Added to every probability.
_FLOOR = 0.02
_UNSUPPORTED = -math.log(_FLOOR)
_OF_A_COPY = 0.5

#: A sentence's distinct stem: its number in the batch, and the rows of its links.
SOURCE = record(stem=np.int64, first=np.int64, stop=np.int64, weight=np.float64)
#: A stem of the batch: its id among the lexicon's target stems, and its partners in `sentence`.
TARGET = record(
    id=np.int64,
    weight=np.float64,
    sentence=np.int64,
    first=np.int64,
    stop=np.int64,
    cost=np.float64,
)
PARTNER = record(source=np.int64, cost=np.float64)


class Support(Struct):
    keys: Int64s  # these three are those of `LinkCounts`
    of_source: Float32s
    of_target: Float32s
    sources: Annotated[Array, SOURCE]
    source_starts: Int64s
    targets: Annotated[Array, TARGET]
    partners: Annotated[Array, PARTNER]
    costs: Float64s  # beside `sources`, in the hypothesis at hand
    partner_count: int = 0


@kernel(inline=True)
def _probability(support: Support, source: int, id: int) -> float:
    """Return the greater of the two directions'."""
    first, stop = support.sources[source].first, support.sources[source].stop
    while first < stop:
        middle = (first + stop) >> 1
        found = support.keys[middle] & 0xFFFFFFFF
        if found == id:
            return float(max(support.of_source[middle], support.of_target[middle]))
        if found < id:
            first = middle + 1
        else:
            stop = middle
    return 0.0


@kernel
def _list_partners(support: Support, sentence: int, stem: int) -> None:
    target = support.targets[stem]
    target.sentence, target.first, target.cost = sentence, support.partner_count, _UNSUPPORTED
    for source in range(support.source_starts[sentence], support.source_starts[sentence + 1]):
        probability = _probability(support, source, target.id)
        if support.sources[source].stem == stem and probability < _OF_A_COPY:
            probability = _OF_A_COPY
        if probability > 0:
            partner = support.partners[support.partner_count]
            partner.source, partner.cost = source, -math.log(_FLOOR + (1 - _FLOOR) * probability)
            target.cost = min(target.cost, partner.cost)
            support.partner_count += 1
    target.stop = support.partner_count


@kernel
def add_costs(support: Support, hypotheses: Sentences, starts: Int64s, sums: Float64s) -> None:
    """Add to each hypothesis' two sums the weighted costs of the source's stems, and of its own."""
    costs = support.costs
    for sentence in range(len(starts) - 1):
        first, stop = support.source_starts[sentence], support.source_starts[sentence + 1]
        support.partner_count = 0
        for row in range(starts[sentence], starts[sentence + 1]):
            for source in range(first, stop):
                costs[source] = _UNSUPPORTED
            for place in range(hypotheses.starts[row], hypotheses.starts[row + 1]):
                target = support.targets[hypotheses.words[place]]
                if target.sentence != sentence:
                    _list_partners(support, sentence, hypotheses.words[place])
                for index in range(target.first, target.stop):
                    partner = support.partners[index]
                    costs[partner.source] = min(costs[partner.source], partner.cost)
                sums[2 * row + 1] += target.weight * target.cost
            for source in range(first, stop):
                sums[2 * row] += support.sources[source].weight * costs[source]
