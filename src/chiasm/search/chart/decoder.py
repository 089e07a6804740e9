"""The chart decoder: parse, weigh the cells, fill them by cube pruning, read off the best."""

from chiasm.kernels.kernel import kernel
from chiasm.search.batch import Batch
from chiasm.search.chart.chart import Chart
from chiasm.search.chart.cube_pruning import CubePruner, fill_chart
from chiasm.search.chart.outside import compute_regrets
from chiasm.search.chart.parse import ChartParser, parse
from chiasm.search.decoder import Decoder
from chiasm.search.forest import SearchForest
from chiasm.search.hypotheses import Writer, write_best
from chiasm.search.kbest import KBest
from chiasm.search.limits import chart_limits
from chiasm.search.room import Room


class ChartDecoder(Decoder):
    @property
    def chart(self) -> Chart:
        """Return the chart of the last sentence searched."""
        return self.pruner.chart

    @property
    def forest(self) -> SearchForest:
        return self.pruner.forest

    def used(self) -> Room:
        return super().used()._replace(chart=self.chart.used())

    def _allocate_search(self, room: Room) -> None:
        self.parser = ChartParser.create(self._scorer, self._ranked, room)
        self.pruner = CubePruner.create(self.parser, chart_limits(self._beam, self._scorer), room)

    def write(self, batch: Batch, k: int) -> bool:
        return write_best(self._writer, self._kbest, self.forest, self._scorer, batch, 0, k)

    def _search(self, batch: Batch, k: int) -> bool:
        self.pruner.batch = batch
        return _search(self.parser, self.pruner, self._kbest, self._writer, batch, k)


@kernel
def _search(
    parser: ChartParser, pruner: CubePruner, kbest: KBest, writer: Writer, batch: Batch, k: int
) -> bool:
    for sentence in range(len(batch.sources.starts) - 1):
        if not parse(parser, batch, sentence):
            return False
        compute_regrets(pruner.chart)
        pruner.first_word = parser.first_word
        if not fill_chart(pruner):
            return False
        if not write_best(writer, kbest, pruner.forest, pruner.scorer, batch, sentence, k):
            return False
    return True
