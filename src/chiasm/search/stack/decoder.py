"""The stack decoder: match phrases, fill the stacks, read off the best."""

from chiasm.kernels.arrays import Array, Float64s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.search.batch import NO_GRAMMAR, Batch, orientation_log_prob
from chiasm.search.decoder import Decoder
from chiasm.search.features import GLUE, Scorer
from chiasm.search.forest import SearchForest
from chiasm.search.hypotheses import Writer, write_best
from chiasm.search.kbest import KBest
from chiasm.search.limits import stack_limits
from chiasm.search.reordering import AFTER, orientation
from chiasm.search.room import Room
from chiasm.search.stack.coverage import Spans, match_spans
from chiasm.search.stack.stacks import Stacks, fill_stacks


class StackDecoder(Decoder):
    @property
    def forest(self) -> SearchForest:
        return self.stacks.forest

    def used(self) -> Room:
        used = super().used()
        size = max(used.edges, self.stacks.spans.used())
        return used._replace(chart=size, nodes=size, edges=size)

    def _allocate(self, room: Room) -> None:
        size = max(room.chart, room.nodes, room.edges)  # the stacks have one size for them all
        super()._allocate(room._replace(chart=size, nodes=size, edges=size))

    def _allocate_search(self, room: Room) -> None:
        limit = self._components.distortion_limit or 0
        spans = Spans.create(self._scorer, self._ranked, limit, room.chart)
        self.stacks = Stacks.create(spans, stack_limits(self._beam, self._scorer))

    def write(self, batch: Batch, k: int) -> bool:
        has_room = write_best(self._writer, self._kbest, self.forest, self._scorer, batch, 0, k)
        _add_phrase_features(self._writer, self._scorer)
        return has_room

    def _search(self, batch: Batch, k: int) -> bool:
        return _search(self.stacks, self._kbest, self._writer, batch, k)


@kernel
def _add_reordering(features: Float64s, columns: Int32s, scorer: Scorer, steps: Array) -> None:
    grammar, rule, start, end = NO_GRAMMAR, 0, 0, 0
    for index in range(len(steps)):
        step = steps[index]
        features[columns[0]] -= abs(step.start - end)
        if len(columns) > 1:
            kind = orientation(start, end, step.start, step.end)
            features[columns[1 + kind]] += orientation_log_prob(
                scorer, step.grammar, step.rule, kind
            )
            kind += AFTER
            features[columns[1 + kind]] += orientation_log_prob(scorer, grammar, rule, kind)
        grammar, rule, start, end = step.grammar, step.rule, step.start, step.end


@kernel
def _add_phrase_features(writer: Writer, scorer: Scorer) -> None:
    for index in range(writer.size):
        steps = writer.steps[
            writer.hypotheses[index].end_step : writer.hypotheses[index + 1].end_step
        ]
        features = writer.features[index * len(scorer.weights) :]
        features[GLUE] = 0  # phrases stand side by side without it
        _add_reordering(features, scorer.reordering_columns, scorer, steps)


@kernel
def _search(stacks: Stacks, kbest: KBest, writer: Writer, batch: Batch, k: int) -> bool:
    scorer = stacks.spans.scorer
    for sentence in range(len(batch.sources.starts) - 1):
        if not (match_spans(stacks.spans, batch, sentence) and fill_stacks(stacks)):
            return False
        if not write_best(writer, kbest, stacks.forest, scorer, batch, sentence, k):
            return False
    _add_phrase_features(writer, scorer)
    return True
