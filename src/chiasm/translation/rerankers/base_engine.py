"""Reranking by how a hypothesis departs from the base engine's translation.

The memory knows terms better than the engine does, and the engine knows grammar better. So a change
of small words or of endings is counted apart from a change of terms. All count for less,
the nearer a match of the memory is.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from types import MappingProxyType

import numpy as np
from rapidfuzz.distance import Levenshtein
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s
from chiasm.text.tokenizer import as_letters
from chiasm.translation.base_engine.opening import engine_of
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.fuzzy.match import nearness_of
from chiasm.translation.rerankers.reranker import Candidates, Reranker
from chiasm.translation.signals import Signal

#: Before tuning, in nats of the language models.
_WEIGHTS = {
    "unlike_engine": -0.23,  # edits, in letters
    "engine_pairs_lost": -1.0,  # of neighbouring words
    "engine_small_words_changed": -0.4,
    "engine_endings_changed": -2.0,
    "engine_words_dropped": -1.4,  # longer words that nothing replaces
}
_LONGEST_SMALL_WORD, _LONGEST_ENDING = 3, 2


def _is_other_form(word: str, other: str) -> bool:
    root = max(len(word), len(other)) - _LONGEST_ENDING
    return word[:root] == other[:root]


class _Comparison:
    def __init__(self, words: Sequence[str]) -> None:
        self._letters, self._words = as_letters(words), Counter(words)
        self._pairs = set(pairwise(words))

    def features(self, words: list[str]) -> tuple[int, ...]:
        own = Counter(words)
        changes = list((own - self._words).elements()), list((self._words - own).elements())
        added, lost = (
            [word for word in side if len(word) > _LONGEST_SMALL_WORD] for side in changes
        )
        return (
            Levenshtein.distance(as_letters(words), self._letters),
            len(self._pairs.difference(pairwise(words))),
            sum(map(len, changes)) - len(added) - len(lost),
            sum(any(_is_other_form(word, other) for other in lost) for word in added),
            max(len(lost) - len(added), 0),
        )


class EngineReranker(Reranker):
    signals = MappingProxyType({"unlike_engine": Signal(0.25, -0.8, "letter")})

    def __init__(self, setup: Setup) -> None:
        nat = setup.model.weight_of_fluency
        self.features = {name: nat * weight for name, weight in _WEIGHTS.items()}

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        engine = engine_of(setup.model)
        return cls(setup) if engine and not engine.reads_markup else None

    def columns(self, candidates: Candidates) -> Float64s:
        found, batch = candidates.found, candidates.batch
        columns = np.zeros((len(found.scores), len(_WEIGHTS)))
        for sentence, words in batch.translations.items():
            comparison, trust = (
                _Comparison(words),
                1 - nearness_of(batch.sentences[sentence].matches()),
            )
            for row in range(found.starts[sentence], found.starts[sentence + 1]):
                own = list(map(batch.targets.word, found.words[row].tolist()))
                columns[row] = np.multiply(trust, comparison.features(own))
        return columns
