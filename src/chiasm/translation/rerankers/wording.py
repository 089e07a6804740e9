"""Reranking letter by letter: agreement with the other hypotheses, and with the matches."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s, ranges, starts_of
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.text.corpus import Sentences
from chiasm.text.tokenizer import as_letters
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.fuzzy.match import LinkedMatch
from chiasm.translation.rerankers.expected_edits import Voters, expected_edits
from chiasm.translation.rerankers.letters import numbered_letters, spelt_out
from chiasm.translation.rerankers.reranker import Candidates, Reranker
from chiasm.translation.signals import Signal

_LONGEST_SENTENCE = 150  # words; edit distance takes quadratic time
_VOTERS = 30  # the best hypotheses
_SHARPNESS = 5.0  # of their votes, by score
_MATCH_SHARPNESS = 10.0  # of the matches' votes, by similarity


class WordingReranker(Reranker):
    """`disagreement` is the Bayes risk (Kumar and Byrne 2004), in edits."""

    features = MappingProxyType(
        {"disagreement": -0.025, "unlike_matches": -0.08, "letters": -0.002}
    )
    list_size = _VOTERS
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
        found, sentences = candidates.found, candidates.batch.sentences
        (words, hypotheses), sizes = candidates.words, np.diff(found.starts)
        is_short = np.array([len(own.body) <= _LONGEST_SENTENCE for own in sentences], bool)
        matches = [s.matches() if own else [] for s, own in zip(sentences, is_short, strict=True)]
        matched = [as_letters(match.pair.target) for own in matches for match in own]
        letter_count, spellings = numbered_letters([*map(str.lower, words), *matched])
        texts = spelt_out(hypotheses, spellings)

        counts = np.minimum(sizes, _VOTERS) * is_short
        rows = ranges(found.starts[:-1], counts)
        scores = _SHARPNESS * found.scores[rows].astype(np.float64)
        best = Voters(texts=texts, rows=rows, scores=scores, starts=starts_of(counts))
        disagreement, unlike = (
            expected_edits(texts, found.starts, voters, letter_count)
            for voters in (best, _as_voters(matches, spellings, len(words)))
        )
        nearest = [max((match.similarity for match in own), default=0.0) for own in matches]
        unlike *= np.repeat(np.square(nearest), sizes)
        return np.column_stack([disagreement, unlike, texts.lengths() * np.repeat(is_short, sizes)])


def _as_voters(matches: Sequence[Sequence[LinkedMatch]], texts: Sentences, first: int) -> Voters:
    """The matches' targets are the last of the texts, from `first` on."""
    similarities = np.array([match.similarity for own in matches for match in own], np.float64)
    return Voters(
        texts=texts,
        rows=np.arange(first, len(texts)),
        scores=_MATCH_SHARPNESS * similarities,
        starts=starts_of(list(map(len, matches))),
    )
