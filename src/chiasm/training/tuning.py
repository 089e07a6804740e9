"""Tuning a model's weights on a development set."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import cast

from chiasm.execution.progress import Advance, progress
from chiasm.execution.resources import Needs, Resources
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float64s
from chiasm.model.folder import open_model, writing
from chiasm.model.model import Model
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.memory import MEMORY
from chiasm.storage.results import Results, announced, digest
from chiasm.text.trees.parsers import SyntaxParser
from chiasm.text.trees.tree import Tree
from chiasm.training.assessment import assessed
from chiasm.training.dev_set import DevSet, check_dev
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.engine import Engine
from chiasm.translation.rule_sources.constituents import (
    uses_trees,
    warn_of_missing_trees,
    with_constituent_feature,
)
from chiasm.translation.source import parse_whole
from chiasm.tuning.loop import Tuned, tune
from chiasm.tuning.options import Method, TuneOptions
from chiasm.tuning.pool import KBestLists
from chiasm.tuning.risk import minimise_risk

_LOGGER = logging.getLogger("chiasm")
_ROUNDS_FOR_EDITS = 3
#: Later rounds only choose among weights that are equally good.
_MIRA_ROUNDS = 5
#: The search shares the weights, so the first round's are fitted to lists that it no longer makes.
_ROUNDS_WITH_RERANKERS = 2


@dataclass(frozen=True)
class _Task:
    dev: ParallelText
    trees: Sequence[Tree] | None
    options: TuneOptions
    results: Results
    key: str  # of all that the lists depend on, but the weights

    def tune(self, engine: Engine, name: str, title: str, max_rounds: int) -> tuple[Model, Tuned]:
        """Tune the engine's weights for BLEU."""
        dev_set = DevSet(engine, self.dev, self.trees)
        with progress(title, max_rounds + 1) as advance:
            options = replace(self.options, max_rounds=max_rounds)
            decode = self._decoder(dev_set, name, advance)
            tuned = tune(decode, dev_set.references, dev_set.weights, options)
        return dev_set.weighted(tuned.weights), tuned

    def tune_for_edits(self, engine: Engine) -> Model:
        dev_set = DevSet(engine, self.dev, self.trees)
        with progress("Tuning", _ROUNDS_FOR_EDITS) as advance:
            decode = self._decoder(dev_set, "round", advance)
            weights = minimise_risk(decode, dev_set.edits, dev_set.weights, _ROUNDS_FOR_EDITS)
        return dev_set.weighted(weights)

    def _decoder(
        self, dev_set: DevSet, name: str, advance: Advance
    ) -> Callable[[Float64s], KBestLists]:
        """Return a function that decodes. That is most of the work, so its lists are kept."""
        rounds = count()
        return lambda weights: self.results.kept(
            f"{name}{next(rounds)}", (self.key, weights), lambda: dev_set.decode(weights, advance)
        )


def _tune_in_stages(engine: Engine, task: _Task) -> tuple[Model, Tuned]:
    """Tune the search alone, which is quick, and then briefly with the rerankers."""
    setup, reranked = engine.setup, set(engine.reranker_features)
    search_only = Engine(replace(setup, reranks=False))
    model, first = task.tune(search_only, "round", "Tuning", task.options.max_rounds)
    if not reranked:
        return model, first
    if first.improved:  # the rerankers start again from their first weights, at the new scale
        model = replace(
            model, weights={n: w for n, w in model.weights.items() if n not in reranked}
        )
    model, last = task.tune(
        Engine(replace(setup, model=model)),
        "rescored",
        "Tuning the reranking",
        _ROUNDS_WITH_RERANKERS,
    )
    if first.improved:
        _, before = task.tune(engine, "before", "Scoring the old weights", 0)
        if before.bleu > last.bleu:
            return engine.model, replace(before, rounds=first.rounds)
    return model, replace(last, rounds=first.rounds, improved=first.improved or last.improved)


def _key(model: Model, dev: ParallelText, trees: Sequence[Tree] | None) -> str:
    searched = replace(model, report={}, options={}, finished_steps={})
    parses = [(tree.words, sorted(tree.spans), tree.contractions) for tree in trees or ()]
    return digest(searched, dev.sources, dev.references, parses)


def tune_model(
    model: Model,
    dev: ParallelText,
    method: str | None,
    seed: int,
    workers: Workers,
    trees: Sequence[Tree] | None = None,
    results: Results | None = None,
) -> Model:
    """Return the model with the weights that decoded `dev` best, and that score in its report.

    A model of a memory is tuned for edits, unless a method is named, and any other for BLEU.
    With the trees of `dev`'s sources, it gains the constituent feature.
    """
    if trees is not None:
        model = with_constituent_feature(model)
    elif uses_trees(model):
        warn_of_missing_trees()
        trees = [Tree()] * len(dev.sources)
    options = TuneOptions(
        cast(Method, method or model.tuning_method),
        seed=seed,
        threads=workers.threads,
    )
    if options.method == "mira":
        options = replace(options, max_rounds=_MIRA_ROUNDS)
    key = _key(model, dev, trees) if results else ""
    task = _Task(dev, trees, options, results or Results(), key)
    engine = Engine.of(model, workers=workers)
    if method is None and MEMORY.of(model) and MATCH_INDEX.of(model):
        model, how = task.tune_for_edits(engine), {"method": "risk", "rounds": _ROUNDS_FOR_EDITS}
    else:
        model, tuned = _tune_in_stages(engine, task)
        how = {"method": options.method, "rounds": tuned.rounds}
        if not tuned.improved:
            _LOGGER.warning("Tuning improved nothing, so the old weights are kept.")
    model = assessed(model, dev, workers, trees)
    return replace(model, report=model.report | {"dev": model.report["dev"] | how})


def tune_folder(
    folder: Path,
    dev: ParallelText,
    method: str | None,
    seed: int,
    resources: Resources,
    parser: SyntaxParser | None = None,
) -> Model:
    """Tune a saved model. A repeat changes nothing, as a run may be stopped after it has saved."""
    check_dev(dev)
    open_model(folder)  # so that a missing model is reported as that
    with writing(folder, "tune") as writer, resources.workers(Needs(), writer.work) as workers:
        model, trees = open_model(folder), None
        if parser is not None:
            model = with_constituent_feature(model)
            trees = parse_whole(model, dev.sources, parser)

        def key_of(model: Model) -> str:
            unweighted = replace(model, weights={})
            return digest(_key(unweighted, dev, trees), sorted(model.weights.items()), method, seed)

        if model.finished_steps.get("last_tuning") == key_of(model):
            _LOGGER.info(
                "The weights are from this very tuning. Another --seed tunes them further."
            )
            return model
        model = tune_model(model, dev, method, seed, workers, trees, Results(writer.work))
        steps = model.finished_steps | {"last_tuning": key_of(model)}
        with announced("saving"):
            writer.save(replace(model, finished_steps=steps))
    return model
