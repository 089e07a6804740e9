"""Reranking by what a hypothesis leaves out and makes up, as IBM Model 1 would judge by stems."""

from itertools import pairwise
from types import MappingProxyType

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s
from chiasm.model.parts.lexicon import LEXICON, Lexicon
from chiasm.model.parts.match_index import stem_of
from chiasm.text.corpus import Sentences
from chiasm.translation.decoding.batch import ExtendedVocabulary
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker
from chiasm.translation.signals import Signal

#: Added to every probability. A word without any support costs its negated logarithm.
_FLOOR = 0.02


class CoverageReranker(Reranker):
    """A word counts by how regularly it is linked, so that articles hardly do."""

    features = MappingProxyType({"untranslated": -0.05, "unfounded": -0.025})
    signals = MappingProxyType(
        {"untranslated": Signal(0.07, -1.0, "letter"), "unfounded": Signal(0.08, -1.2, "letter")}
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        lexicon = LEXICON.of(setup.model)
        return cls(lexicon) if lexicon and setup.model.settings.coverage_reranker else None

    def columns(self, candidates: Candidates) -> Float64s:
        found, batch = candidates.found, candidates.batch
        lists = zip(batch.sentences, pairwise(found.starts.tolist()), strict=True)
        return np.concatenate(
            [
                self._columns(own.body, found.words.between(*rows), batch.targets)
                for own, rows in lists
            ]
        )

    def _columns(
        self, source: list[str], hypotheses: Sentences, targets: ExtendedVocabulary
    ) -> Float64s:
        lexicon, stems = self._lexicon, self._lexicon.stems
        words, places = np.unique(hypotheses.words, return_inverse=True)
        ours, theirs = (
            list(map(stem_of, source)),
            [stem_of(targets.word(id)) for id in words.tolist()],
        )
        our_ids, their_ids = lexicon.source_stems.ids(ours), lexicon.target_stems.ids(theirs)
        is_copy = np.equal.outer(np.array(ours, object), np.array(theirs, object))
        support = np.maximum(np.maximum(*stems.probabilities(our_ids, their_ids)), is_copy * 0.5)
        costs = -np.log(_FLOOR + (1 - _FLOOR) * support)

        rows = np.repeat(np.arange(len(hypotheses)), hypotheses.lengths())
        is_used = np.zeros((len(hypotheses), 1, len(words)), bool)
        is_used[rows, 0, places] = True
        missing = np.where(is_used, costs, -np.log(_FLOOR)).min(axis=2, initial=-np.log(_FLOOR))
        invented = costs.min(axis=0, initial=-np.log(_FLOOR)) * stems.linked_targets[their_ids] ** 2
        untranslated = np.einsum("hs,s->h", missing, stems.linked_sources[our_ids] ** 2)
        return np.column_stack([untranslated, np.bincount(rows, invented[places], len(hypotheses))])
