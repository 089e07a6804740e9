"""Tuning a model's weights on a development set."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, cast

import numpy as np

from chiasm.execution.progress import Advance, progress
from chiasm.execution.resources import Needs, Resources
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float64s
from chiasm.model.folder import open_model, writing
from chiasm.model.model import Model
from chiasm.model.parts import PARTS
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
_LEAST_BLEU_GAIN, _LEAST_EDITS_GAIN = 0.25, 0.01


@dataclass(frozen=True)
class _Task:
    dev: ParallelText
    trees: Sequence[Tree] | None
    options: TuneOptions
    results: Results
    key: str  # of all that the lists depend on, but the weights
    stage: str = ""  # goes before the names of its kept lists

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

    def tune_added(self, engine: Engine, names: list[str], for_edits: bool) -> Model:
        """Tune only these features of rerankers. The lists then stay, so one decoding is enough."""
        dev_set = DevSet(engine, self.dev, self.trees)
        with progress("Tuning the reranking", 1) as advance:
            lists = self._decoder(dev_set, "added", advance)(dev_set.weights)
        is_own, weights = np.isin(dev_set.names, names), dev_set.weights.copy()
        rest = (lists.features[:, ~is_own] * weights[~is_own]).sum(axis=1)
        lists = replace(lists, features=np.column_stack([rest, lists.features[:, is_own]]))
        first = np.append(1.0, weights[is_own])
        if for_edits:
            scale = np.abs(weights).sum()  # that method measures weights by their sum
            lists.features[:, 0] /= scale
            first[0] = scale
            found = minimise_risk(lists.ranked, dev_set.edits, first, 1)
            found[0] /= scale
        else:
            options = replace(self.options, method="mira", max_rounds=_MIRA_ROUNDS)
            found = tune(lists.ranked, dev_set.references, first, options).weights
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


def _reporting(model: Model, more: dict[str, Any]) -> Model:
    return replace(model, report=model.report | {"dev": model.report["dev"] | more})


def _tuned(model: Model, task: _Task, for_edits: bool, workers: Workers) -> Model:
    """Tune all the weights, and assess the result."""
    engine = Engine.of(model, workers=workers)
    if for_edits:
        model, how = task.tune_for_edits(engine), {"method": "risk", "rounds": _ROUNDS_FOR_EDITS}
    else:
        model, tuned = _tune_in_stages(engine, task)
        how = {"method": task.options.method, "rounds": tuned.rounds}
        if not tuned.improved:
            _LOGGER.warning("Tuning improved nothing, so the old weights are kept.")
    return _reporting(assessed(model, task.dev, workers, task.trees), how)


def _with_extra(model: Model, name: str, task: _Task, for_edits: bool, workers: Workers) -> Model:
    """Put an extra part to use, with weights for it, and assess the result."""
    known = Engine.of(model).feature_names
    model = replace(model, turned_down=tuple(own for own in model.turned_down if own != name))
    new = [feature for feature in Engine.of(model).feature_names if feature not in known]
    weights = {feature: weight for feature, weight in model.weights.items() if feature not in new}
    engine = Engine.of(replace(model, weights=weights), workers=workers)  # at the tuned scale
    if not set(new) <= set(engine.reranker_features):
        return _tuned(engine.model, replace(task, stage=name), for_edits, workers)
    tuned = assessed(task.tune_added(engine, new, for_edits), task.dev, workers, task.trees)
    return _reporting(tuned, {key: model.report["dev"][key] for key in ("method", "rounds")})


def _with_helpful_extras(model: Model, task: _Task, for_edits: bool, workers: Workers) -> Model:
    """Try each extra in turn. Keep those that gain more than fitting more weights would."""
    trials = {}
    for name in model.turned_down:
        trial = _with_extra(model, name, task, for_edits, workers)
        before, after = (
            {key: own.report["dev"][key] for key in ("bleu", "edits")} for own in (model, trial)
        )
        helps = after["bleu"] >= before["bleu"] + _LEAST_BLEU_GAIN
        if for_edits:
            helps = after["edits"] < before["edits"] * (1 - _LEAST_EDITS_GAIN)
        trials[name] = {"without": before, "with": after, "used": helps}
        model = trial if helps else model
    return _reporting(model, {"extras": trials}) if trials else model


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
    for_edits = method is None and bool(MEMORY.of(model) and MATCH_INDEX.of(model))
    extras = [part.name for part in PARTS if part.is_extra and part.of(model)]
    plain = _tuned(replace(model, turned_down=tuple(extras)), task, for_edits, workers)
    return _with_helpful_extras(plain, task, for_edits, workers)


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
