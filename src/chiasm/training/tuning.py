"""Tuning a model's weights on a development set."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from chiasm.metrics.evaluation import bleu
from chiasm.model.folder import open_model, writing
from chiasm.model.model import Model
from chiasm.model.systems import check_applies
from chiasm.runtime.arrays import Float64s, starts_of
from chiasm.runtime.errors import ChiasmError
from chiasm.runtime.executor import ordered_map
from chiasm.runtime.progress import Advance, progress
from chiasm.text.corpus import Sentences
from chiasm.text.markup import prepare_masked
from chiasm.text.trees.parsers import Parser
from chiasm.text.trees.tree import Tree
from chiasm.training.networks import with_networks
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.constituents import (
    uses_trees,
    warn_of_missing_trees,
    with_constituent_feature,
)
from chiasm.translation.engine import Engine
from chiasm.translation.source import (
    ExtendedVocabulary,
    constituents_of,
    make_batch,
    parse_whole,
    prepare,
    runs_of_lines,
)
from chiasm.tuning.loop import Tuned, tune
from chiasm.tuning.options import Method, TuneOptions
from chiasm.tuning.pool import KBestLists

_LIST_SIZE = 100
_BATCH_WORDS = 200


def check_dev(dev: ParallelText) -> None:
    if not any(
        s.strip() and any(map(str.strip, r))
        for s, r in zip(dev.sources, dev.references, strict=True)
    ):
        raise ChiasmError(f"There are no sentence pairs to tune on in {dev.name}.")


class _DevSet:
    """A development set that is prepared once and decoded with one set of weights after another."""

    def __init__(
        self, model: Model, dev: ParallelText, threads: int, trees: Sequence[Tree] | None
    ) -> None:
        self.model, self.threads = model, threads
        self.names = [name for name in model.weights if name not in model.fixed_weights]
        self.weights = np.array([model.weights[name] for name in self.names])
        targets = ExtendedVocabulary(model.target.vocabulary)
        sources = [prepare(model, line, number) for number, line in enumerate(dev.sources, 1)]
        runs = runs_of_lines([len(source.tokens) for source in sources], _BATCH_WORDS)
        spans = [] if trees is None else constituents_of(sources, trees)
        self.batches = [
            make_batch(model, sources[r.start : r.stop], targets, spans[r.start : r.stop])
            for r in runs
        ]
        self.references = [
            [targets.ids(prepare_masked(model.target.language, line).tokens) for line in lines]
            for lines in dev.references
        ]

    def weighted(self, weights: Float64s) -> Model:
        tuned = dict(zip(self.names, weights.tolist(), strict=True))
        return replace(self.model, weights=self.model.weights | tuned)

    def decode(self, weights: Float64s, advance: Advance) -> KBestLists:
        engine = Engine(self.weighted(weights))
        columns = [self.model.feature_names.index(name) for name in self.names]
        words, features, sizes = [], [], []
        for found in ordered_map(
            lambda b: engine.search(b, _LIST_SIZE), self.batches, self.threads
        ):
            words.append(found.words)
            features.append(found.features[:, columns])
            sizes.append(np.diff(found.starts))
            advance(1 / len(self.batches))
        starts = starts_of(np.concatenate(sizes))
        return KBestLists(Sentences.concatenate(words), np.concatenate(features), starts)


def bleu_tokenizer(model: Model) -> str:
    """The tokenizer of sacreBLEU that suits the model's output."""
    settings = model.target.language.settings()
    if settings["mode"] != "auto":
        return settings["mode"]  # sacreBLEU has a `none` and a `char` too
    return "char" if settings["segmenter"] else "13a"


def dev_report(
    model: Model, dev: ParallelText, threads: int, trees: Sequence[Tree] | None = None
) -> dict[str, Any]:
    """BLEU as `chiasm evaluate` would give it for the model's output."""
    tokenizer = bleu_tokenizer(model)
    texts = [result.text for result in Engine(model).translate(dev.sources, threads, trees)]
    score = bleu(texts, dev.references, tokenizer)
    return {"sentences": len(texts), "bleu": round(score, 2), "bleu_tokenize": tokenizer}


def _tune_search(
    model: Model, dev: ParallelText, options: TuneOptions, trees: Sequence[Tree] | None
) -> tuple[Model, Tuned]:
    dev_set = _DevSet(model, dev, options.threads, trees)
    with progress("Tuning", options.max_rounds + 1) as advance:
        tuned = tune(
            lambda w: dev_set.decode(w, advance), dev_set.references, dev_set.weights, options
        )
    return dev_set.weighted(tuned.weights), tuned


def _tune_rescoring(
    model: Model,
    first: Model,
    dev: ParallelText,
    options: TuneOptions,
    trees: Sequence[Tree] | None,
) -> tuple[Model, bool]:
    """The final weights, for the lists of the tuned search `first`, which they do not change."""
    assert model.rescoring is not None
    searched_alike = first.weights == model.rescoring.search_weights
    candidate = model if searched_alike else with_networks(first, model.rescoring.networks)
    dev_set = _DevSet(candidate, dev, options.threads, trees)
    with progress("Tuning the rescoring", 1) as advance:
        lists = dev_set.decode(dev_set.weights, advance)
    tuned = tune(lists.ranked, dev_set.references, dev_set.weights, replace(options, max_rounds=1))
    return dev_set.weighted(tuned.weights), tuned.improved or not searched_alike


def tune_model(
    model: Model,
    dev: ParallelText,
    method: str | None,
    seed: int,
    threads: int,
    trees: Sequence[Tree] | None = None,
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
        cast(Method, method or model.tuning_method), seed=seed, threads=threads, cautious=True
    )
    first, tuned = _tune_search(model.first_pass(), dev, options, trees)
    improved = tuned.improved
    if model.rescoring is None:
        model = first
    else:
        model, improved = _tune_rescoring(model, first, dev, options, trees)
    if not improved:
        logging.getLogger("chiasm").warning("Tuning improved nothing, so the old weights are kept.")
    report = dev_report(model, dev, threads, trees) | {
        "method": options.method,
        "rounds": tuned.rounds,
    }
    return replace(model, report=model.report | {"dev": report})


def tune_folder(
    folder: Path,
    dev: ParallelText,
    method: str | None,
    seed: int,
    threads: int,
    parser: Parser | None = None,
) -> Model:
    check_dev(dev)
    check_applies(open_model(folder).system, "tune")  # a missing model is reported as that, too
    with writing(folder, "tune") as writer:
        model, trees = open_model(folder), None
        if parser is not None:
            model = with_constituent_feature(model)
            trees = parse_whole(model, dev.sources, parser)
        model = tune_model(model, dev, method, seed, threads, trees)
        writer.save(model)
    return model
