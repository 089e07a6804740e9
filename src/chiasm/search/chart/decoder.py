"""The chart decoder: parse, weigh the cells, fill them by cube pruning, read off the best."""

import math
import os
from collections.abc import Mapping

from chiasm.runtime.kernel import kernel
from chiasm.search.batch import Batch
from chiasm.search.beam import Beam
from chiasm.search.chart.chart import Chart
from chiasm.search.chart.cube_pruning import CellLimits, CubePruner, fill_chart
from chiasm.search.chart.outside import compute_regrets
from chiasm.search.chart.parse import Parser, parse
from chiasm.search.features import COPIED, Components, Scorer
from chiasm.search.forest import Forest
from chiasm.search.hypotheses import Hypotheses, Writer, write_best
from chiasm.search.kbest import KBest
from chiasm.search.options import Options

_FIRST_CAPACITY = 1 << 18


class ChartDecoder:
    """One thread's decoder. It keeps its buffers, and grows them when a batch does not fit."""

    def __init__(
        self,
        components: Components,
        weights: Mapping[str, float],
        beam: Beam,
        capacity: int = _FIRST_CAPACITY,
    ) -> None:
        self._scorer = Scorer.create(components, weights)
        self._beam = beam
        self._allocate(capacity)

    @property
    def chart(self) -> Chart:
        """Of the last sentence searched, like `forest`."""
        return self._pruner.chart

    @property
    def forest(self) -> Forest:
        return self._pruner.forest

    def search(self, batch: Batch, k: int = 1) -> Hypotheses:
        """The `k` best distinct translations of each sentence."""
        if 2 * self._parser.options.size > len(self._parser.options.options):
            self._allocate(self._capacity)  # forget the rankings, so that memory stays flat
        while not _search(self._parser, self._pruner, self._kbest, self._writer, batch, k):
            self._allocate(2 * self._capacity)
        return self._writer.collect(len(batch.sources), len(self._scorer.weights))

    def _allocate(self, capacity: int) -> None:
        scorer, beam, width = self._scorer, self._beam, len(self._scorer.lms)
        options = Options.create(8 * capacity, beam.rule_limit, width)
        chart = Chart.create(capacity)
        margin, max_regret, optimism = _margins(scorer, beam)
        self._capacity = capacity
        self._parser = Parser.create(scorer, options, chart)
        self._pruner = CubePruner(
            scorer=scorer,
            options=options,
            chart=chart,
            forest=Forest.create(capacity, min(beam.pop_limit, capacity // 16), width),
            x_limits=CellLimits(pops=beam.pop_limit, items=beam.x_size, margin=margin),
            s_limits=CellLimits(pops=beam.pop_limit, items=beam.s_size, margin=margin),
            max_regret=max_regret,
            optimism=optimism,
            **CubePruner.scratch(capacity, width),
        )
        self._kbest = KBest.create(capacity)
        self._writer = Writer.create(capacity, len(scorer.weights))


def _margins(scorer: Scorer, beam: Beam) -> tuple[float, float, float]:
    """The margin of a cell, the greatest regret, and the optimism, in units of score."""
    magnitudes = abs(scorer.weights)
    lm_weight = float(abs(scorer.lm_weights).sum())
    total = float(magnitudes.sum() - magnitudes[COPIED])
    if beam.guided and lm_weight > 0:
        a, b, c = map(float, os.environ.get("BEAM", "8 16 2").split())
        return a * lm_weight, b * lm_weight, c * lm_weight
    margin = beam.threshold_margin * total if total > 0 else math.inf
    return margin, math.inf, 2 * lm_weight


@kernel
def _search(
    parser: Parser, pruner: CubePruner, kbest: KBest, writer: Writer, batch: Batch, k: int
) -> bool:
    pruner.forest.keep_losers = k > 1
    writer.size = 0
    for sentence in range(len(batch.sources.starts) - 1):
        if not parse(parser, batch, sentence):
            return False
        compute_regrets(pruner.chart)
        if not fill_chart(pruner):
            return False
        if not write_best(writer, kbest, pruner.forest, pruner.scorer, batch, sentence, k):
            return False
    return True
