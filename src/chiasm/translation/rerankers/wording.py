"""Reranking letter by letter: agreement with the other hypotheses, and with the matches."""

from itertools import pairwise
from types import MappingProxyType

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.text.tokenizer import as_letters
from chiasm.translation.decoding.batch import letters_of
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker
from chiasm.translation.signals import Signal

_LONGEST_SENTENCE = 150  # words; edit distance takes quadratic time
_VOTERS = 30  # the best hypotheses
_SHARPNESS = 5.0  # of their votes, by score
_MATCH_SHARPNESS = 10.0  # of the matches' votes, by similarity


def _expected_edits(texts: list[str], others: list[str], scores: Float64s) -> Float64s:
    shares = np.exp(scores - scores.max())
    edits = cdist(texts, others, scorer=Levenshtein.distance)
    return np.einsum("to,o->t", edits, shares / shares.sum())


class WordingReranker(Reranker):
    """`disagreement` is the Bayes risk (Kumar and Byrne 2004), in edits."""

    features = MappingProxyType(
        {"disagreement": -0.025, "unlike_matches": -0.08, "letters": -0.002}
    )
    signals = MappingProxyType(
        {
            "disagreement": Signal(0.25, -1.4, "letter"),
            "unlike_matches": Signal(0.21, -0.6, "letter"),
        }
    )

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model = setup.model
        return cls() if model.settings.wording_reranker and MATCH_INDEX.of(model) else None

    def columns(self, candidates: Candidates) -> Float64s:
        found, batch = candidates.found, candidates.batch
        words, starts = found.words.words.tolist(), found.words.starts.tolist()
        texts = [letters_of(batch.targets, words[start:end]) for start, end in pairwise(starts)]
        lists = zip(batch.sentences, pairwise(found.starts.tolist()), strict=True)
        return np.concatenate(
            [
                _columns(own, texts[start:end], found.scores[start:end])
                for own, (start, end) in lists
            ]
        )


def _columns(sentence: Segment, texts: list[str], scores: Float64s) -> Float64s:
    columns = np.zeros((len(texts), 3))
    if len(sentence.body) > _LONGEST_SENTENCE:
        return columns
    columns[:, 0] = _expected_edits(texts, texts[:_VOTERS], _SHARPNESS * scores[:_VOTERS])
    if matches := sentence.matches():
        targets = [as_letters(match.pair.target) for match in matches]
        similarities = np.array([match.unit.similarity for match in matches])
        edits = _expected_edits(texts, targets, _MATCH_SHARPNESS * similarities)
        columns[:, 1] = similarities.max() ** 2 * edits
    columns[:, 2] = list(map(len, texts))
    return columns
