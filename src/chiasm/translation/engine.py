"""Translating lines with one model, on any number of threads."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral

from chiasm.errors import ChiasmError
from chiasm.execution.threads import ordered_map
from chiasm.execution.workers import Workers
from chiasm.model.model import Model
from chiasm.model.systems import check_applies
from chiasm.search.batch import Batch
from chiasm.search.features import SearchGrammar
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.glossary import Glossary, TermFinder
from chiasm.text.markup.placeholders import compile_patterns
from chiasm.text.trees.tree import Span, Tree
from chiasm.translation.constituents import check_uses_trees, uses_trees, warn_of_missing_trees
from chiasm.translation.result import Translation
from chiasm.translation.searching import Searchers
from chiasm.translation.segment import Constraints, Segment
from chiasm.translation.source import (
    ExtendedVocabulary,
    constituents_of,
    make_batch,
    prepare,
    runs_of_lines,
)

#: Makes a model's last grammar anew for each batch.
BatchRules = Callable[[Batch], SearchGrammar]

MAX_NBEST = 10_000
MAX_POP_LIMIT = 100_000

#: Of one job for a thread: long enough to hide its cost in Python, short enough to answer Ctrl-C.
_JOB_CHARACTERS = 1000


def _check_range(name: str, value: int, limit: int) -> None:
    if not isinstance(value, Integral) or not 1 <= value <= limit:
        raise ChiasmError(f"{name} is {value}. Choose a whole number from 1 to {limit:,}.")


def check_nbest(model: Model, k: int) -> None:
    _check_range("The n-best size", k, MAX_NBEST)
    if k > 1:
        check_applies(model.system, "--nbest")


class Engine:
    """Safe to share between threads. With a cluster's `workers`, each thread waits for a search."""

    def __init__(
        self,
        model: Model,
        pop_limit: int | None = None,
        keep_unknown: bool = False,
        protect: Sequence[str] = (),
        glossary: Glossary | None = None,
        workers: Workers | None = None,
    ) -> None:
        if keep_unknown:
            model = replace(model, rereads_unknown=False, foreign_scripts=())
        if pop_limit is not None:
            check_applies(model.system, "--pop-limit")
            _check_range("The pop limit", pop_limit, MAX_POP_LIMIT)
            model = replace(model, beam=replace(model.beam, pop_limit=pop_limit))
        self.model = model
        languages = model.source.language, model.target.language
        terms = TermFinder(glossary, *languages) if glossary else None
        self.constraints = Constraints(compile_patterns(protect), terms)
        self._workers = workers or Workers()
        self.search: Callable[..., Hypotheses] = self._workers.remote(Searchers(model))
        self._has_warned = False
        self._batch_rules: BatchRules | None = None

    def with_model(self, model: Model, batch_rules: BatchRules | None) -> "Engine":
        """The same settings for a variant of the model."""
        engine = copy(self)
        vars(engine).pop("_without_margins", None)
        engine.model, engine._batch_rules = model, batch_rules
        engine.search = self._workers.remote(Searchers(model))
        return engine

    def nbest(
        self,
        lines: Sequence[str],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
    ) -> Iterator[list[Translation]]:
        """Up to `k` distinct translations of each line, best first."""
        check_nbest(self.model, k)
        parses = self._checked_trees(trees, len(lines))

        def translate(run: range) -> list[list[Translation]]:
            sentences = [
                prepare(self.model, lines[line], first_line + line, self.constraints)
                for line in run
            ]
            spans = constituents_of(sentences, parses[run.start : run.stop], first_line + run.start)
            lists = self._lists(sentences, spans, k)
            if k == 1:
                return lists
            return [self._filled(*row, k) for row in zip(lists, sentences, spans, strict=True)]

        runs = list(runs_of_lines([len(str(line)) for line in lines], _JOB_CHARACTERS))
        for results in ordered_map(translate, runs, min(threads, len(runs))):
            yield from results

    def translate(
        self, lines: Sequence[str], threads: int = 1, trees: Sequence[Tree] | None = None
    ) -> list[Translation]:
        return [best for best, *_ in self.nbest(lines, 1, threads, trees=trees)]

    def _checked_trees(self, trees: Sequence[Tree] | None, count: int) -> Sequence[Tree]:
        if trees is None:
            if uses_trees(self.model) and not self._has_warned:
                self._has_warned = True
                warn_of_missing_trees()
            return [Tree()] * count
        check_uses_trees(self.model)
        if len(trees) != count:
            raise ChiasmError(
                f"The number of trees is {len(trees):,}, and that of lines {count:,}. "
                "Give one for each line, or None for a line that has no parse."
            )
        return trees

    def _lists(
        self, sentences: Sequence[Segment], spans: Sequence[set[Span]], k: int
    ) -> list[list[Translation]]:
        model = self.model
        targets = ExtendedVocabulary(model.target.vocabulary)
        model, found = self._search_with_rules(make_batch(model, sentences, targets, spans), k)
        return [
            [Translation(model, sentence, found, index) for index in range(*bounds)]
            for sentence, bounds in zip(sentences, pairwise(found.starts.tolist()), strict=True)
        ]

    def _search_with_rules(self, batch: Batch, k: int) -> tuple[Model, Hypotheses]:
        """The hypotheses, and the model whose rules they name."""
        if self._batch_rules is None:
            return self.model, self.search(batch, k)
        rules, components = self._batch_rules(batch), self.model.components
        components = replace(components, grammars=(*components.grammars[:-1], rules))
        return replace(self.model, components=components), self.search(batch, k, rules)

    @cached_property
    def _without_margins(self) -> "Engine":
        beam = replace(self.model.beam, guided=False, threshold=0.0)
        return self.with_model(replace(self.model, beam=beam), self._batch_rules)

    def _filled(
        self, found: list[Translation], sentence: Segment, spans: set[Span], k: int
    ) -> list[Translation]:
        """Margins cut a list short where the model is sure. A wider search adds runners-up."""
        if len({result.text for result in found}) < k:
            wider = self._without_margins._lists([sentence], [spans], k)[0]
            found = found + [result for result in wider if result.score <= found[0].score]
        distinct: dict[str, Translation] = {}
        for result in sorted(found, key=lambda result: -result.score):
            distinct.setdefault(result.text, result)
        return list(distinct.values())[:k]
