"""Training, tuning and testing several systems on one alignment and one language model."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from chiasm.alignment.pharaoh import format_links
from chiasm.experiments.dataset import Dataset
from chiasm.experiments.pieces import Pieces, digest
from chiasm.model.model import Examples, Model
from chiasm.search.features import SearchLanguageModel
from chiasm.text.trees.parsers import Parser
from chiasm.text.trees.tree import Tree
from chiasm.training.corpus import Corpus, GivenLinks, link_words, tokenize
from chiasm.training.options import PresetName, System
from chiasm.training.pipeline import language_models, untuned_model
from chiasm.training.presets import PRESETS
from chiasm.training.tuning import tune_model
from chiasm.translation.constituents import with_constituent_feature
from chiasm.translation.engine import Engine
from chiasm.translation.source import parse_whole


@dataclass(frozen=True)
class Parses:
    dev: list[Tree]
    test: list[Tree]


@dataclass(frozen=True)
class Run:
    """One tuning of a system, and what it made of the test set."""

    seed: int
    weights: dict[str, float]
    dev_bleu: float
    translations: list[str]
    file: str  # the piece that holds the translations


@dataclass(frozen=True)
class Outcome:
    name: str
    model: Model  # untuned
    runs: list[Run]

    @property
    def chosen(self) -> int:
        """The place of the run that did best on dev."""
        return max(range(len(self.runs)), key=lambda place: self.runs[place].dev_bleu)


def _described(trees: Sequence[Tree] | None) -> list[Any] | None:
    return None if trees is None else [(t.words, sorted(t.spans), t.contractions) for t in trees]


class Systems:
    """Nothing is computed until a piece that needs it turns out to be missing."""

    def __init__(self, data: Dataset, preset: PresetName, pieces: Pieces, threads: int) -> None:
        self._data, self._pieces, self._threads = data, pieces, threads
        self._options = replace(data.options, preset=preset)
        self._key = digest(data.train.sources, data.train.targets, data.mono, asdict(data.options))
        self._models: dict[System, Model] = {}

    @cached_property
    def _corpus(self) -> Corpus:
        return tokenize(self._data.train, self._data.mono, self._options)

    def _align(self) -> list[str]:
        examples = link_words(self._corpus, None, self._options.seed, self._threads)
        lines = [""] * len(self._data.train.sources)
        for row, links in zip(self._corpus.used.tolist(), examples.links, strict=True):
            lines[row] = format_links(links)
        return lines

    @cached_property
    def _examples(self) -> Examples:
        name = f"alignment-{self._key}.txt"
        links = GivenLinks(str(self._pieces.folder / name), self._pieces.lines(name, self._align))
        return link_words(self._corpus, links, self._options.seed, self._threads)

    @cached_property
    def _language_models(self) -> tuple[SearchLanguageModel, ...]:
        preset = PRESETS[self._options.system, self._options.preset]
        return language_models(self._corpus, self._examples, preset)

    def _model_key(self, system: System) -> str:
        return digest(self._key, system, asdict(PRESETS[system, self._options.preset]))

    def model(self, system: System) -> Model:
        def train() -> Model:
            options, lms = replace(self._options, system=system), self._language_models
            return untuned_model(self._corpus, self._examples, lms, options, self._threads)

        if system not in self._models:
            self._models[system] = self._pieces.model(f"{system}-{self._model_key(system)}", train)
        return self._models[system]

    def parses(self, system: System, dev: Parser, test: Parser) -> Parses:
        model, data = self.model(system), self._data
        return Parses(
            parse_whole(model, data.dev.sources, dev), parse_whole(model, data.test.sources, test)
        )

    def outcome(
        self, name: str, system: System, seeds: int, parses: Parses | None = None
    ) -> Outcome:
        """With parses, the system has the constituent feature."""
        model = self.model(system)
        model = with_constituent_feature(model) if parses else model
        key = self._model_key(system)
        return Outcome(name, model, [self._run(name, model, key, s, parses) for s in range(seeds)])

    def _run(self, name: str, model: Model, key: str, seed: int, parses: Parses | None) -> Run:
        dev, test = self._data.dev, self._data.test
        dev_trees, test_trees = (parses.dev, parses.test) if parses else (None, None)

        def tune() -> dict[str, Any]:
            tuned = tune_model(model, dev, None, seed, self._threads, dev_trees)
            return {"weights": tuned.weights, "dev": tuned.report["dev"]}

        tuning_key = digest(key, dev.sources, dev.references, _described(dev_trees))
        tuned = self._pieces.record(f"{name}-seed{seed}-weights-{tuning_key}.json", tune)

        def translate() -> list[str]:
            engine = Engine(replace(model, weights=tuned["weights"]))
            return [r.text for r in engine.translate(test.sources, self._threads, test_trees)]

        test_key = digest(key, tuned["weights"], test.sources, _described(test_trees))
        file = f"{name}-seed{seed}-test-{test_key}.txt"
        translations = self._pieces.lines(file, translate)
        return Run(seed, tuned["weights"], tuned["dev"]["bleu"], translations, file)
