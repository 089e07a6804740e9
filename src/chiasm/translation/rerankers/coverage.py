"""Reranking by what a hypothesis leaves out and makes up, as IBM Model 1 would judge by stems."""

from collections import defaultdict
from functools import lru_cache
from itertools import count
from types import MappingProxyType

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Float64s, Int64s, starts_of
from chiasm.model.parts.lexicon import LEXICON, Lexicon
from chiasm.model.parts.match_index import stem_of
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker
from chiasm.translation.rerankers.support import PARTNER, SOURCE, TARGET, Support, add_costs
from chiasm.translation.signals import Signal

_stem_of = lru_cache(1 << 14)(stem_of)


class CoverageReranker(Reranker):
    """A word counts by how regularly it is linked, so that articles hardly do."""

    features = MappingProxyType({"untranslated": -0.05, "unfounded": -0.025})
    signals = MappingProxyType(
        {"untranslated": Signal(0.07, -1.0, "letter"), "unfounded": Signal(0.08, -1.2, "letter")}
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    list_size = 30  # more changed no draft of the memories' dev sets

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        lexicon = LEXICON.of(setup.model)
        return cls(lexicon) if lexicon and setup.model.settings.coverage_reranker else None

    def columns(self, candidates: Candidates) -> Float64s:
        (words, hypotheses), links = candidates.words, self._lexicon.stems
        numbers: dict[str, int] = defaultdict(count().__next__)  # of the stems of both sides
        stems = np.fromiter(map(numbers.__getitem__, map(_stem_of, words)), np.int32, len(words))
        targets = self._targets(list(numbers))
        sources, starts = self._sources([own.body for own in candidates.batch.sentences], numbers)
        support = Support(
            keys=links.keys,
            of_source=links.of_source,
            of_target=links.of_target,
            sources=sources,
            source_starts=starts,
            targets=targets,
            partners=np.empty(_most_partners(sources, starts, len(targets)), PARTNER),
            costs=np.empty(len(sources)),
        )
        columns = np.zeros((len(hypotheses), 2))
        stemmed = hypotheses.replace(words=stems[hypotheses.words])
        add_costs(support, stemmed, candidates.found.starts, columns.ravel())
        return columns

    def _targets(self, stems: list[str]) -> Array:
        targets, ids = np.zeros(len(stems), TARGET), self._lexicon.target_stems.ids(stems)
        targets["id"], targets["sentence"] = ids, -1
        targets["weight"] = self._lexicon.stems.linked_targets[ids] ** 2
        return targets

    def _sources(self, sentences: list[list[str]], numbers: dict[str, int]) -> tuple[Array, Int64s]:
        """Return each sentence's distinct stems, and where each sentence's start."""
        stems, links = [_stem_of(word) for own in sentences for word in own], self._lexicon.stems
        owners = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
        keys = owners << 32 | np.fromiter(map(numbers.__getitem__, stems), np.int64, len(stems))
        keys, places, counts = np.unique(keys, return_index=True, return_counts=True)
        sources, ids = np.empty(len(keys), SOURCE), self._lexicon.source_stems.ids(stems)[places]
        sources["stem"] = keys & 0xFFFFFFFF
        sources["first"], sources["stop"] = links.rows(ids)
        sources["weight"] = counts * links.linked_sources[ids] ** 2
        return sources, np.searchsorted(keys >> 32, np.arange(len(sentences) + 1))


def _most_partners(sources: Array, starts: Int64s, targets: int) -> int:
    """A source stem's partners are those that it is linked to, and its copy."""
    totals = starts_of(np.minimum(sources["stop"] - sources["first"] + 1, targets))
    return int(np.diff(totals[starts]).max(initial=0))
