"""The chart decoder: parse, weigh the cells, fill them by cube pruning, read off the best."""

from collections.abc import Mapping

from chiasm.runtime.kernel import kernel
from chiasm.search.batch import Batch
from chiasm.search.beam import Beam
from chiasm.search.chart.chart import Chart
from chiasm.search.chart.cube_pruning import CubePruner, fill_chart
from chiasm.search.chart.limits import Limits
from chiasm.search.chart.outside import compute_regrets
from chiasm.search.chart.parse import Parser, parse
from chiasm.search.estimates import with_estimates
from chiasm.search.features import Components, Scorer
from chiasm.search.forest import Forest
from chiasm.search.hypotheses import Hypotheses, Writer, write_best
from chiasm.search.kbest import KBest
from chiasm.search.options import Options

_FIRST_CAPACITY = 1 << 18  # forest nodes
_RULES_PER_NODE = 16


class ChartDecoder:
    """One thread's decoder. It keeps its buffers, and grows them when a batch does not fit."""

    def __init__(
        self,
        components: Components,
        weights: Mapping[str, float],
        beam: Beam,
        capacity: int = _FIRST_CAPACITY,
    ) -> None:
        self._scorer = Scorer.create(with_estimates(components), weights)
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
        if self._parser.options.is_half_full():
            self._allocate(self._capacity)  # forget the rankings, so that memory stays flat
        while not _search(self._parser, self._pruner, self._kbest, self._writer, batch, k):
            self._allocate(2 * self._capacity)
        return self._writer.collect(len(batch.sources), len(self._scorer.weights))

    def _allocate(self, capacity: int) -> None:
        scorer, beam = self._scorer, self._beam
        options = Options.create(_RULES_PER_NODE * capacity, beam.rule_limit, len(scorer.lms))
        self._capacity = capacity
        self._parser = Parser.create(scorer, options, Chart.create(capacity))
        self._pruner = CubePruner.create(self._parser, Limits.of(beam, scorer))
        self._kbest = KBest.create(capacity)
        self._writer = Writer.create(capacity, len(scorer.weights))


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
