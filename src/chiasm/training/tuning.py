"""Tuning a model on a development set, and deciding which of its extras to use."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple, cast

from chiasm.execution.resources import Needs, Resources
from chiasm.execution.workers import Workers
from chiasm.model.folder import open_model, writing
from chiasm.model.model import Model
from chiasm.model.parts import PARTS
from chiasm.model.parts.base_engine import BASE_ENGINE, at_server
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.memory import MEMORY
from chiasm.storage.results import Results, announced, digest
from chiasm.text.trees.parsers import SyntaxParser
from chiasm.text.trees.tree import Tree
from chiasm.training.assessment import DevScores
from chiasm.training.dev_set import check_dev
from chiasm.training.engine_trial import try_engine
from chiasm.training.parallel_text import ParallelText
from chiasm.training.tuning_task import ROUNDS_FOR_EDITS, TuningTask, tune_in_stages
from chiasm.translation.base_engine.opening import engine_of
from chiasm.translation.decoding.source import parse_whole
from chiasm.translation.options import DEFAULT_OPTIONS, TranslateOptions
from chiasm.translation.rule_sources.constituents import (
    uses_trees,
    warn_of_missing_trees,
    with_constituent_feature,
)
from chiasm.tuning.options import Method, Metric, TuneOptions

_LOGGER = logging.getLogger("chiasm")
_LEAST_GAIN, _LEAST_EDITS_GAIN = 0.25, 0.01  # in points of the metric, and as a share


class _Outcome(NamedTuple):
    model: Model
    scores: DevScores
    how: Mapping[str, object]  # it was tuned, for the report


def _tuned(model: Model, task: TuningTask) -> _Outcome:
    """Tune all the weights, and assess the result."""
    line_decoder = task.new_line_decoder(model)
    if task.for_edits:
        model, how = (
            task.tune_for_edits(line_decoder),
            {"method": "risk", "rounds": ROUNDS_FOR_EDITS},
        )
    else:
        model, tuned = tune_in_stages(line_decoder, task)
        how = {"method": task.options.method, "metric": task.options.metric, "rounds": tuned.rounds}
        if not tuned.improved:
            _LOGGER.warning("Tuning improved nothing, so the old weights are kept.")
    return _Outcome(*task.assess(model), how)


def _with_extra(before: _Outcome, name: str, task: TuningTask) -> tuple[DevScores, _Outcome]:
    """Put an extra part to use, with weights for it. Return the scores to beat, and the result."""
    model = before.model
    known = task.new_line_decoder(model).feature_names
    model = replace(model, turned_down=tuple(own for own in model.turned_down if own != name))
    if name == BASE_ENGINE.name and (engine := engine_of(model)) and engine.reads_markup:
        model, without, scores = try_engine(model, task)
        return without, _Outcome(model, scores, before.how)
    new = [
        feature for feature in task.new_line_decoder(model).feature_names if feature not in known
    ]
    weights = {feature: weight for feature, weight in model.weights.items() if feature not in new}
    line_decoder = task.new_line_decoder(replace(model, weights=weights))  # at the tuned scale
    if not set(new) <= set(line_decoder.reranker_features):
        return before.scores, _tuned(line_decoder.model, replace(task, stage=name))
    return before.scores, _Outcome(*task.assess(task.tune_added(line_decoder, new)), before.how)


def _helps(before: DevScores, after: DevScores, task: TuningTask) -> bool:
    """Say whether an extra gains more than fitting more weights would."""
    if task.for_edits:
        return after.edits < before.edits * (1 - _LEAST_EDITS_GAIN)
    if task.options.metric == "chrf":
        return after.chrf >= before.chrf + _LEAST_GAIN
    return after.bleu >= before.bleu + _LEAST_GAIN


def _with_helpful_extras(plain: _Outcome, task: TuningTask) -> Model:
    """Try each extra in turn, keep those that help, and report all of the tuning."""
    best, trials = plain, {}
    for name in plain.model.turned_down:
        without, trial = _with_extra(best, name, task)
        helps = _helps(without, trial.scores, task)
        before, after = (
            {"bleu": own.bleu, "chrf": own.chrf, "edits": own.edits}
            for own in (without, trial.scores)
        )
        trials[name] = {"without": before, "with": after, "used": helps}
        best = trial if helps else best
    dev = {**asdict(best.scores), **best.how, **({"extras": trials} if trials else {})}
    return replace(best.model, report=best.model.report | {"dev": dev})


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
    metric: Metric | None = None,
    options: TranslateOptions = DEFAULT_OPTIONS,
    whole_dev: ParallelText | None = None,
) -> Model:
    """Return the model with the weights that decoded `dev` best, and that score in its report.

    A model of a memory is tuned for edits, unless a method or a metric is named. Any other is
    by default tuned for the metric that it was trained for.
    With the trees of `dev`'s sources, it gains the constituent feature.
    """
    if trees is not None:
        model = with_constituent_feature(model)
    elif uses_trees(model):
        warn_of_missing_trees()
        trees = [Tree()] * len(dev.sources)
    metric = metric or model.options.get("metric")
    task = TuningTask(
        dev,
        trees,
        TuneOptions(
            cast(Method, method or model.tuning_method), metric or "bleu", seed, workers.threads
        ),
        for_edits=not (method or metric) and bool(MEMORY.of(model) and MATCH_INDEX.of(model)),
        translating=options,
        workers=workers,
        results=results or Results(),
        key=_key(model, dev, trees) if results else "",
        whole_dev=whole_dev,
    )
    extras = [part.name for part in PARTS if part.is_extra and part.of(model)]
    plain = _tuned(replace(model, turned_down=tuple(extras)), task)
    return _with_helpful_extras(plain, task)


def tune_folder(
    folder: Path,
    dev: ParallelText,
    method: str | None,
    seed: int,
    resources: Resources,
    parser: SyntaxParser | None = None,
    metric: Metric | None = None,
    base: str | None = None,
) -> Model:
    """Tune a saved model. A repeat changes nothing, as a run may be stopped after it has saved."""
    check_dev(dev)
    open_model(folder)  # so that a missing model is reported as that
    with writing(folder, "tune") as writer, resources.workers(Needs(), writer.work) as workers:
        model, trees = at_server(open_model(folder), base), None
        if parser is not None:
            model = with_constituent_feature(model)
            trees = parse_whole(model, dev.sources, parser)

        def key_of(model: Model) -> str:
            unweighted = replace(model, weights={})
            return digest(
                _key(unweighted, dev, trees), sorted(model.weights.items()), method, metric, seed
            )

        if model.finished_steps.get("last_tuning") == key_of(model):
            _LOGGER.info(
                "The weights are from this very tuning. Another --seed tunes them further."
            )
            return model
        model = tune_model(model, dev, method, seed, workers, trees, Results(writer.work), metric)
        steps = model.finished_steps | {"last_tuning": key_of(model)}
        with announced("saving"):
            writer.save(replace(model, finished_steps=steps))
    return model
