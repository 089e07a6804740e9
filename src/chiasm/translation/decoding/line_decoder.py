"""Translating lines with one model: read, gather rules, search, rerank, write out."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import count, pairwise

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.threads import ordered_map
from chiasm.execution.workers import Workers
from chiasm.model.model import Model
from chiasm.model.systems import SYSTEMS
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.corpus import Links
from chiasm.text.trees.tree import Tree
from chiasm.translation.decoding.batch import (
    ExtendedVocabulary,
    SentenceBatch,
    make_batch,
    runs_of_lines,
    with_sources,
)
from chiasm.translation.decoding.decoded import translations
from chiasm.translation.decoding.searching import Searchers
from chiasm.translation.decoding.segment import Constraints, Segment
from chiasm.translation.decoding.setup import Setup, check_range, set_up
from chiasm.translation.decoding.source import prepare, with_constituents
from chiasm.translation.fuzzy.finder import MatchFinder
from chiasm.translation.options import DEFAULT_OPTIONS, TranslateOptions
from chiasm.translation.rerankers import open_rerankers
from chiasm.translation.rerankers.reranker import Candidates
from chiasm.translation.result import Translation
from chiasm.translation.rule_sources import open_sources
from chiasm.translation.rule_sources.constituents import (
    check_uses_trees,
    uses_trees,
    warn_of_missing_trees,
)

MAX_NBEST = 10_000
#: In words. A search without margins takes several times the memory.
_LONGEST_WIDENED = 256

#: A thread's job, in characters: long enough to hide its fixed cost, short enough to answer Ctrl-C.
_SHORTEST_JOB, _LONGEST_JOB = 1000, 4000
#: Jobs grow beyond the shortest only while there are this many, which keeps all threads busy.
_FEWEST_JOBS = 8


def check_nbest(k: int) -> None:
    check_range("The n-best size", k, MAX_NBEST)


class LineDecoder:
    """Safe to share between threads. With a cluster's workers, each thread waits for a search."""

    def __init__(self, setup: Setup) -> None:
        self.setup, model = setup, setup.model
        self._sources, self._rerankers = open_sources(setup), open_rerankers(setup)
        for source in self._sources:
            model = model.with_features(
                {**source.rule_features, **source.span_features, **source.link_features}
            )
        if setup.rule_values:
            model = model.with_features(dict.fromkeys(setup.rule_values.functions, 0.0))
        for reranker in self._rerankers:
            model = model.with_features(reranker.features)
        #: With a weight for every feature of the sources and the rerankers.
        self.model = model
        self._components = components = with_sources(
            model.components, self._sources, setup.rule_values
        )
        self.reranker_features = [name for each in self._rerankers for name in each.features]
        fixed = [name for source in self._sources for name in source.fixed_features]
        self.fixed_weights = (*model.fixed_weights, *fixed)
        #: The columns of a hypothesis' features.
        self.feature_names = (*components.feature_names, *self.reranker_features)
        self._weights = np.array([model.weights.get(name, 0.0) for name in self.feature_names])
        self.search_weights = self._weights[: len(components.feature_names)]
        # It refers only to what the search reads, and so no more is sent to a worker.
        self.new_decoder = partial(
            SYSTEMS[model.system].new_decoder, components, model.weights, model.beam
        )
        self.searchers = Searchers(
            self.new_decoder, any(own.reads_links for own in self._rerankers)
        )
        self._search = setup.workers.remote(self.searchers)
        self._finder = MatchFinder(model, setup.corrections)
        self._has_warned = False

    @classmethod
    def of(
        cls,
        model: Model,
        options: TranslateOptions = DEFAULT_OPTIONS,
        workers: Workers | None = None,
    ) -> "LineDecoder":
        return cls(set_up(model, options, workers or Workers()))

    def __contains__(self, word: object) -> bool:
        """Say whether the model or a rule source can translate a word."""
        if word in self.model.source.vocabulary:
            return True
        return any(source.knows(str(word)) for source in self._sources)

    def read(
        self,
        lines: Sequence[str],
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
        contexts: Sequence[str] | None = None,
        constraints: Sequence[Constraints] | None = None,
    ) -> list[Segment]:
        """Return each line as the decoder reads it. `first_line` numbers them in messages.

        `constraints` has each line's own, in place of the setup's.
        """
        own = constraints or [self.setup.constraints] * len(lines)
        sentences = [
            prepare(self.model, line, first_line + place, own[place], known=self)
            for place, line in enumerate(lines)
        ]
        if contexts and any(contexts):
            sentences = [replace(s, context=c) for s, c in zip(sentences, contexts, strict=True)]
        rows = zip(sentences, self._finder.deferred(sentences), strict=True)
        sentences = [replace(sentence, matches=matches) for sentence, matches in rows]
        return (
            list(map(with_constituents, sentences, trees, count(first_line)))
            if trees
            else sentences
        )

    def batch(
        self, sentences: Sequence[Segment], targets: ExtendedVocabulary | None = None
    ) -> SentenceBatch:
        """Number the sentences, with what the sources offer for each. No weight enters."""
        targets = targets or ExtendedVocabulary(self.model.target.vocabulary)
        return make_batch(
            self.model, self._components, self._sources, self.setup.rule_values, sentences, targets
        )

    def decode(self, batch: SentenceBatch, k: int) -> Hypotheses:
        """Search and rerank, and return the `k` best hypotheses of each sentence."""
        return self.rerank(batch, *self._search(batch.numbered, self.list_size(k)), k)

    def list_size(self, k: int) -> int:
        """Return how many hypotheses the search must find, for the `k` best after reranking."""
        return max([k, *(reranker.list_size for reranker in self._rerankers)])

    def rerank(
        self, batch: SentenceBatch, found: Hypotheses, links: Links | None, k: int
    ) -> Hypotheses:
        if not self._rerankers:
            return found
        write_out = partial(translations, self.model, self._components.feature_names, batch, found)
        candidates = Candidates(batch, found, links, write_out)
        columns = [reranker.columns(candidates) for reranker in self._rerankers]
        return found.reranked(np.column_stack([found.features, *columns]), self._weights, k)

    def nbest(
        self,
        lines: Sequence[str],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
        contexts: Sequence[str] | None = None,
        constraints: Sequence[Constraints] | None = None,
        skipped: Container[int] = (),
    ) -> Iterator[list[Translation]]:
        """Yield up to `k` distinct translations of each line, best first.

        The lines at the places in `skipped` get none.
        """
        check_nbest(k)
        self.check_trees(trees, len(lines))

        def translate(run: range) -> list[list[Translation]]:
            own = slice(run.start, run.stop)
            sentences = self.read(
                lines[own],
                first_line + run.start,
                trees and trees[own],
                contexts and contexts[own],
                constraints and constraints[own],
            )
            sentences = [s for place, s in zip(run, sentences, strict=True) if place not in skipped]
            lists = self._lists(sentences, k) if sentences else []
            if k > 1:
                lists = [self._filled(*row, k) for row in zip(lists, sentences, strict=True)]
            found = iter(lists)
            return [[] if place in skipped else next(found) for place in run]

        sizes = [len(str(line)) for line in lines]
        job_size = max(_SHORTEST_JOB, min(sum(sizes) // _FEWEST_JOBS, _LONGEST_JOB // k))
        runs = list(runs_of_lines(sizes, job_size))
        for results in ordered_map(translate, runs, min(threads, len(runs))):
            yield from results

    def translate(
        self, lines: Sequence[str], threads: int = 1, trees: Sequence[Tree] | None = None
    ) -> list[Translation]:
        return [best for best, *_ in self.nbest(lines, 1, threads, trees=trees)]

    def check_trees(self, trees: Sequence[Tree] | None, line_count: int) -> None:
        if trees is None:
            if uses_trees(self.model) and not self._has_warned:
                self._has_warned = True
                warn_of_missing_trees()
            return
        check_uses_trees(self.model)
        if len(trees) != line_count:
            raise ChiasmError(
                f"The number of trees is {len(trees):,}, and that of lines {line_count:,}. "
                "Give one for each line, or None for a line that has no parse."
            )

    def _lists(self, sentences: Sequence[Segment], k: int) -> list[list[Translation]]:
        batch = self.batch(sentences)
        found = self.decode(batch, k)
        results = translations(self.model, self.feature_names, batch, found)
        return [results[start:end] for start, end in pairwise(found.starts.tolist())]

    @cached_property
    def _without_margins(self) -> "LineDecoder":
        beam = replace(self.model.beam, guided=False, threshold=0.0)
        return LineDecoder(replace(self.setup, model=replace(self.model, beam=beam)))

    def _filled(self, found: list[Translation], sentence: Segment, k: int) -> list[Translation]:
        """Add runners-up from a wider search: margins cut a list short where the model is sure."""
        is_worth_it = len(found) < k or len(sentence.body) <= _LONGEST_WIDENED
        if is_worth_it and len({result.text for result in found}) < k:
            wider = self._without_margins._lists([sentence], k)[0]
            found = found + [result for result in wider if result.score <= found[0].score]
        distinct: dict[str, Translation] = {}
        for result in sorted(found, key=lambda result: -result.score):
            distinct.setdefault(result.text, result)
        return list(distinct.values())[:k]
