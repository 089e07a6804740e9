"""The ways of fitting a model's weights to one development set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from chiasm.execution.progress import Advance, progress
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float64s
from chiasm.model.model import Model
from chiasm.storage.results import Results
from chiasm.text.trees.tree import Tree
from chiasm.training.assessment import Assessment, assess
from chiasm.training.dev_set import DevSet, PreparedDev
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.options import TranslateOptions
from chiasm.tuning.loop import Tuned, tune
from chiasm.tuning.options import TuneOptions
from chiasm.tuning.pool import KBestLists
from chiasm.tuning.risk import minimise_risk

ROUNDS_FOR_EDITS = 3
#: The search shares the weights, so the first round's are fitted to lists that it no longer makes.
_ROUNDS_WITH_RERANKERS = 2


@dataclass(frozen=True)
class TuningTask:
    dev: ParallelText
    trees: Sequence[Tree] | None
    options: TuneOptions
    for_edits: bool  # and not for the metric of `options`
    translating: TranslateOptions
    workers: Workers
    results: Results
    key: str  # of all that the lists depend on, but the weights
    stage: str = ""  # goes before the names of its kept lists
    #: `dev` before its units were split into sentences, for an engine that reads them whole.
    whole_dev: ParallelText | None = None
    #: By the extras that are turned down, as nothing else changes what a sentence is offered.
    _prepared: dict[tuple[str, ...], PreparedDev] = field(default_factory=dict)

    def new_line_decoder(self, model: Model) -> LineDecoder:
        return LineDecoder.of(model, self.translating, self.workers)

    def assess(self, model: Model) -> Assessment:
        line_decoder = self.new_line_decoder(model)
        return assess(model, self._prepared_for(line_decoder).drafts(line_decoder), self.dev)

    def _prepared_for(self, line_decoder: LineDecoder) -> PreparedDev:
        key = line_decoder.model.turned_down
        if key not in self._prepared:
            self._prepared.clear()
            self._prepared[key] = PreparedDev(line_decoder, self.dev, self.trees)
        return self._prepared[key]

    def tune(
        self, line_decoder: LineDecoder, name: str, title: str, max_rounds: int
    ) -> tuple[Model, Tuned]:
        """Tune the decoder's weights for the metric."""
        dev_set = DevSet(line_decoder, self._prepared_for(line_decoder))
        with progress(title, max_rounds + 1) as advance:
            decode = self._decoder(dev_set, name, advance)
            objective = dev_set.objective(self.options.metric)
            tuned = tune(decode, objective, dev_set.weights, self.options, max_rounds)
        return dev_set.weighted(tuned.weights), tuned

    def tune_for_edits(self, line_decoder: LineDecoder) -> Model:
        dev_set = DevSet(line_decoder, self._prepared_for(line_decoder))
        with progress("Tuning", ROUNDS_FOR_EDITS) as advance:
            decode = self._decoder(dev_set, "round", advance)
            weights = minimise_risk(decode, dev_set.edits, dev_set.weights, ROUNDS_FOR_EDITS)
        return dev_set.weighted(weights)

    def tune_added(self, line_decoder: LineDecoder, names: list[str]) -> Model:
        """Tune only these features of rerankers. The lists then stay, so one decoding is enough."""
        dev_set = DevSet(line_decoder, self._prepared_for(line_decoder))
        with progress("Tuning the reranking", 1) as advance:
            lists = self._decoder(dev_set, "added", advance)(dev_set.weights)
        is_own, weights = np.isin(dev_set.names, names), dev_set.weights.copy()
        rest = (lists.features[:, ~is_own] * weights[~is_own]).sum(axis=1)
        lists = replace(lists, features=np.column_stack([rest, lists.features[:, is_own]]))
        first = np.append(1.0, weights[is_own])
        if self.for_edits:
            scale = np.abs(weights).sum()  # that method measures weights by their sum
            lists.features[:, 0] /= scale
            first[0] = scale
            found = minimise_risk(lists.ranked, dev_set.edits, first, 1)
            found[0] /= scale
        else:
            options = replace(self.options, method="mira")
            objective = dev_set.objective(options.metric)
            found = tune(lists.ranked, objective, first, options, options.max_rounds).weights
        weights[is_own] = found[1:] / found[0] if found[0] > 0 else weights[is_own]
        return dev_set.weighted(weights)

    def _decoder(
        self, dev_set: DevSet, name: str, advance: Advance
    ) -> Callable[[Float64s], KBestLists]:
        """Return a function that decodes. That is most of the work, so its lists are kept."""
        rounds = count()
        return lambda weights: self.results.kept(
            f"{self.stage}{name}{next(rounds)}",
            (self.key, dev_set.names, weights),
            lambda: dev_set.decode(weights, advance),
        )


def tune_in_stages(line_decoder: LineDecoder, task: TuningTask) -> tuple[Model, Tuned]:
    """Tune the search alone, which is quick, and then briefly with the rerankers."""
    setup, reranked = line_decoder.setup, set(line_decoder.reranker_features)
    search_only = LineDecoder(replace(setup, reranks=False))
    model, first = task.tune(search_only, "round", "Tuning", task.options.max_rounds)
    if not reranked:
        return model, first
    if first.improved:  # the rerankers start again from their first weights, at the new scale
        model = replace(
            model, weights={n: w for n, w in model.weights.items() if n not in reranked}
        )
    model, last = task.tune(
        LineDecoder(replace(setup, model=model)),
        "rescored",
        "Tuning the reranking",
        _ROUNDS_WITH_RERANKERS,
    )
    if first.improved:
        _, before = task.tune(line_decoder, "before", "Scoring the old weights", 0)
        if before.quality > last.quality:
            return line_decoder.model, replace(before, rounds=first.rounds)
    return model, replace(last, rounds=first.rounds, improved=first.improved or last.improved)
