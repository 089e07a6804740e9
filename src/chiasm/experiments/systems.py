"""Training, tuning and testing several systems on one alignment and one language model."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from chiasm.alignment.options import AlignOptions
from chiasm.alignment.pharaoh import format_links
from chiasm.execution.workers import Workers
from chiasm.experiments.cost import timed
from chiasm.experiments.dataset import Dataset
from chiasm.experiments.output_folder import OutputFolder
from chiasm.model.model import Examples, Model
from chiasm.model.systems import SYSTEMS, preset_of
from chiasm.storage.results import digest
from chiasm.text.trees.parsers import SyntaxParser
from chiasm.text.trees.tree import Tree
from chiasm.training.assembly import rule_estimates, rule_settings, sides_of, untuned_model
from chiasm.training.corpus import (
    Corpus,
    given_links,
    link_words,
    tokenize,
    used_pairs,
    warn_of_drift,
)
from chiasm.training.given_links import GivenLinks
from chiasm.training.language_models import EstimatedModel, word_model
from chiasm.training.options import SystemName
from chiasm.training.plan import target_text
from chiasm.training.tuning import tune_model
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.source import parse_whole
from chiasm.translation.rule_sources.constituents import with_constituent_feature

Value = TypeVar("Value")

_ALIGNMENT = "alignment.txt"


@dataclass(frozen=True)
class Parses:
    dev: list[Tree]
    test: list[Tree]


@dataclass(frozen=True)
class TuningRun:
    """One tuning of a system, and what it made of the test set."""

    seed: int
    weights: dict[str, float]
    dev_bleu: float
    translations: list[str]
    file: str  # the name of the translations' file in `pieces/`


@dataclass(frozen=True)
class Outcome:
    name: str
    model: Model  # untuned
    runs: list[TuningRun]

    @property
    def chosen(self) -> int:
        """Return the index of the run that did best on dev."""
        return max(range(len(self.runs)), key=lambda place: self.runs[place].dev_bleu)


def _described(trees: Sequence[Tree] | None) -> list[Any] | None:
    return None if trees is None else [(t.words, sorted(t.spans), t.contractions) for t in trees]


class Systems:
    """The systems of one experiment. Only what the output folder lacks is computed."""

    def __init__(self, data: Dataset, output: OutputFolder, workers: Workers) -> None:
        self._data, self._output, self._workers = data, output, workers
        self._options = replace(data.options, preset="chiang2005")
        self._key = digest(data.train.sources, data.train.targets, data.mono, asdict(data.options))
        self._models: dict[str, Model] = {}
        self._links, self.alignment_cost = self._kept(
            "alignment", self._key, lambda: timed(self._align)
        )
        output.save_lines(_ALIGNMENT, self._links)

    def _kept(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        def make_aloud() -> Value:
            logging.getLogger("chiasm").info("Making %s", name)
            return make()

        return self._output.results.kept(name, inputs, make_aloud)

    @cached_property
    def _corpus(self) -> Corpus:
        return tokenize(self._data.train, self._data.mono, self._options)

    def _align(self) -> list[str]:
        options = AlignOptions(seed=self._options.seed)
        linked = link_words(used_pairs(self._corpus), options, self._workers)
        warn_of_drift(self._corpus, linked)
        lines = [""] * len(self._data.train.sources)
        for row, links in zip(self._corpus.used.tolist(), linked.examples.links, strict=True):
            lines[row] = format_links(links)
        return lines

    @cached_property
    def _examples(self) -> Examples:
        links = GivenLinks(_ALIGNMENT, self._links)
        return given_links(self._corpus, used_pairs(self._corpus), links).examples

    @cached_property
    def _language_model(self) -> EstimatedModel:
        settings = self._options.all_settings
        text, words = target_text(self._corpus, self._examples), self._corpus.target.vocabulary
        return word_model(text, len(words), settings.lm_order, settings.max_ngrams, self._workers)

    def _model_key(self, system: SystemName, changes: dict[str, Any]) -> str:
        preset = preset_of(system, replace(self._options, system=system, **changes).preset)
        return digest(self._key, system, asdict(preset), *changes.items())

    def model(self, system: SystemName, **changes: Any) -> Model:
        """Return the untuned model. `changes` are its training options that are not shared."""

        def train() -> Model:
            options = replace(self._options, system=system, **changes)
            sides, examples, lms = sides_of(self._corpus), self._examples, [self._language_model]

            def untuned() -> Model:
                rules = SYSTEMS[options.system].learn_rules(
                    examples, rule_settings(options), self._workers
                )
                estimates = rule_estimates(rules, lms, self._workers)
                return untuned_model(sides, examples, lms, rules, estimates, options)

            model, cost = timed(untuned)
            report = {"cost": cost, "pairs_skipped": self._corpus.skipped}
            return replace(model, report=model.report | report)

        name = "-".join([system, *map(str, changes.values())])
        if name not in self._models:
            self._models[name] = self._kept(name, self._model_key(system, changes), train)
            self._output.save_model(name, self._models[name])
        return self._models[name]

    def parses(self, system: SystemName, dev: SyntaxParser, test: SyntaxParser) -> Parses:
        model, data = self.model(system), self._data
        return Parses(
            parse_whole(model, data.dev.sources, dev), parse_whole(model, data.test.sources, test)
        )

    def outcome(
        self,
        name: str,
        system: SystemName,
        seeds: int,
        parses: Parses | None = None,
        **changes: Any,
    ) -> Outcome:
        """Tune and test the system with each seed. `parses` add the constituent feature."""
        model = self.model(system, **changes)
        model = with_constituent_feature(model) if parses else model
        key = self._model_key(system, changes)
        return Outcome(name, model, [self._run(name, model, key, s, parses) for s in range(seeds)])

    def _run(
        self, name: str, model: Model, key: str, seed: int, parses: Parses | None
    ) -> TuningRun:
        dev, test = self._data.dev, self._data.test
        dev_trees, test_trees = (parses.dev, parses.test) if parses else (None, None)

        def tune() -> dict[str, Any]:
            tuned = tune_model(model, dev, None, seed, self._workers, dev_trees)
            return {"weights": tuned.weights, "dev": tuned.report["dev"]}

        tuning_inputs = key, dev.sources, dev.references, _described(dev_trees)
        tuned = self._kept(f"{name}-seed{seed}-weights", tuning_inputs, tune)
        self._output.save_lines(f"{name}-seed{seed}-weights.json", [json.dumps(tuned, indent=1)])

        def translate() -> list[str]:
            line_decoder = LineDecoder.of(
                replace(model, weights=tuned["weights"]), workers=self._workers
            )
            results = line_decoder.translate(test.sources, self._workers.jobs_at_once, test_trees)
            return [result.text for result in results]

        test_inputs = key, tuned["weights"], test.sources, _described(test_trees)
        translations = self._kept(f"{name}-seed{seed}-test", test_inputs, translate)
        file = f"{name}-seed{seed}-test.txt"
        self._output.save_lines(file, translations)
        return TuningRun(seed, tuned["weights"], tuned["dev"]["bleu"], translations, file)
