"""Decoding and scoring a development set."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.progress import Advance
from chiasm.execution.threads import ordered_map
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float64s, starts_of
from chiasm.metrics.evaluation import bleu
from chiasm.model.model import Model
from chiasm.text.corpus import Sentences
from chiasm.text.language import Language
from chiasm.text.markup.masking import prepare_masked
from chiasm.text.trees.tree import Tree
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.engine import Engine
from chiasm.translation.source import (
    LONGEST_SENTENCE,
    ExtendedVocabulary,
    check_length,
    constituents_of,
    make_batch,
    prepare,
    runs_of_lines,
)
from chiasm.tuning.pool import KBestLists

_LIST_SIZE = 100
_BATCH_WORDS = 200


def check_dev(dev: ParallelText) -> None:
    if not any(
        s.strip() and any(map(str.strip, r))
        for s, r in zip(dev.sources, dev.references, strict=True)
    ):
        raise ChiasmError(f"There are no sentence pairs to tune on in {dev.name}.")


def check_lengths(dev: ParallelText, language: Language) -> None:
    """So that a sentence is not refused only when the training is all but done."""
    for number, line in enumerate(dev.sources, 1):
        if len(line) > LONGEST_SENTENCE:
            check_length(prepare_masked(language, line), f"{dev.name}: line {number}")


class DevSet:
    """A development set that is prepared once and decoded with one set of weights after another."""

    def __init__(
        self, model: Model, dev: ParallelText, workers: Workers, trees: Sequence[Tree] | None
    ) -> None:
        self.model, self.workers = model, workers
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
        engine = Engine(self.weighted(weights), workers=self.workers)
        columns = [self.model.feature_names.index(name) for name in self.names]
        words, features, sizes = [], [], []
        for found in ordered_map(
            lambda b: engine.search(b, _LIST_SIZE), self.batches, self.workers.jobs_at_once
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
    model: Model, dev: ParallelText, workers: Workers, trees: Sequence[Tree] | None = None
) -> dict[str, Any]:
    """BLEU as `chiasm evaluate` would give it for the model's output."""
    tokenizer = bleu_tokenizer(model)
    results = Engine(model, workers=workers).nbest(dev.sources, 1, workers.jobs_at_once, 1, trees)
    texts = [best.text for [best] in results]
    score = bleu(texts, dev.references, tokenizer)
    return {"sentences": len(texts), "bleu": round(score, 2), "bleu_tokenize": tokenizer}
