"""Tuning a model's weights on a development set."""

import logging
from collections.abc import Sequence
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
from chiasm.model.systems import check_applies
from chiasm.storage.results import Results, announced, digest
from chiasm.text.trees.parsers import SyntaxParser
from chiasm.text.trees.tree import Tree
from chiasm.training.dev_set import DevSet, check_dev, dev_report
from chiasm.training.networks import with_networks
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.constituents import (
    uses_trees,
    warn_of_missing_trees,
    with_constituent_feature,
)
from chiasm.translation.source import (
    parse_whole,
)
from chiasm.tuning.loop import Tuned, tune
from chiasm.tuning.options import Method, TuneOptions
from chiasm.tuning.pool import KBestLists

_LOGGER = logging.getLogger("chiasm")


@dataclass(frozen=True)
class _Task:
    dev: ParallelText
    trees: Sequence[Tree] | None
    options: TuneOptions
    workers: Workers
    results: Results
    key: str  # of all that the lists depend on, but the weights

    def dev_set(self, model: Model) -> DevSet:
        return DevSet(model, self.dev, self.workers, self.trees)

    def lists(self, name: str, dev_set: DevSet, weights: Float64s, advance: Advance) -> KBestLists:
        """Decoding is most of the work, so a stopped run's lists are used again."""
        inputs = self.key, weights, dev_set.model.first_pass().weights
        return self.results.kept(name, inputs, lambda: dev_set.decode(weights, advance))


def _tune_search(model: Model, task: _Task) -> tuple[Model, Tuned]:
    dev_set, rounds = task.dev_set(model), count()
    with progress("Tuning", task.options.max_rounds + 1) as advance:

        def decode(weights: Float64s) -> KBestLists:
            return task.lists(f"round{next(rounds)}", dev_set, weights, advance)

        tuned = tune(decode, dev_set.references, dev_set.weights, task.options)
    return dev_set.weighted(tuned.weights), tuned


def _tune_rescoring(model: Model, first: Model, task: _Task) -> tuple[Model, bool]:
    """The final weights, for the lists of the tuned search `first`, which they do not change."""
    assert model.rescoring is not None
    searched_alike = first.weights == model.rescoring.search_weights
    candidate = model if searched_alike else with_networks(first, model.rescoring.networks)
    dev_set = task.dev_set(candidate)
    with progress("Tuning the rescoring", 1) as advance:
        lists = task.lists("rescored", dev_set, dev_set.weights, advance)
    options = replace(task.options, max_rounds=1)
    tuned = tune(lists.ranked, dev_set.references, dev_set.weights, options)
    return dev_set.weighted(tuned.weights), tuned.improved or not searched_alike


def _key(model: Model, dev: ParallelText, trees: Sequence[Tree] | None) -> str:
    searched = replace(model, report={}, options={}, examples=None, aligner=None, memory=None)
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
    """The model with the weights that decoded `dev` best, and with its score in the report.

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
        cautious=True,
    )
    key = _key(model, dev, trees) if results else ""
    task = _Task(dev, trees, options, workers, results or Results(), key)
    first, tuned = _tune_search(model.first_pass(), task)
    improved = tuned.improved
    if model.rescoring is None:
        model = first
    else:
        model, improved = _tune_rescoring(model, first, task)
    if not improved:
        _LOGGER.warning("Tuning improved nothing, so the old weights are kept.")
    report = dev_report(model, dev, workers, trees) | {
        "method": options.method,
        "rounds": tuned.rounds,
    }
    return replace(model, report=model.report | {"dev": report})


def tune_folder(
    folder: Path,
    dev: ParallelText,
    method: str | None,
    seed: int,
    resources: Resources,
    parser: SyntaxParser | None = None,
) -> Model:
    """A run may be stopped after saving its weights, so the same one again changes nothing."""
    check_dev(dev)
    check_applies(open_model(folder).system, "tune")  # a missing model is reported as that, too
    with writing(folder, "tune") as writer, resources.workers(Needs(), writer.work) as workers:
        model, trees = open_model(folder), None
        if parser is not None:
            model = with_constituent_feature(model)
            trees = parse_whole(model, dev.sources, parser)

        def key_of(model: Model) -> str:
            unweighted = replace(model, weights={}, rescoring=None)
            weights = [sorted(each.weights.items()) for each in (model, model.first_pass())]
            return digest(_key(unweighted, dev, trees), weights, method, seed)

        if model.report.get("dev", {}).get("key") == key_of(model):
            _LOGGER.info(
                "The weights are from this very tuning. Another --seed tunes them further."
            )
            return model
        model = tune_model(model, dev, method, seed, workers, trees, Results(writer.work))
        report = model.report | {"dev": model.report["dev"] | {"key": key_of(model)}}
        with announced("saving"):
            writer.save(replace(model, report=report))
    return model
