"""The corrections as word ids, indexed by their source n-grams.

Adding a pair takes time in proportion to its length. A question reads only a phrase's latest few
occurrences, so nothing slows down as corrections pile up. A placeholder is `UNKNOWN_WORD` here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Float64s
from chiasm.model.corrections import LinkedCorrection
from chiasm.model.model import Model
from chiasm.text.corpus import UNKNOWN_WORD
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.packed_corpus import PackedSentences
from chiasm.text.vocabulary import Vocabulary
from chiasm.toolkits.escapes import as_known

Phrase = tuple[int, ...]

_INDEXED_WORDS = 3
_SAMPLE = 12  # occurrences of a phrase
_SEARCHED = 200  # occurrences of a long phrase's first words
_COUNTED_WORDS = 1_000_000  # of the training text

# A hint is `_HINT` times the square of two words' Dice coefficient. Their counts start as if
# `_PRIOR_WORDS` of the training text were among the corrections.
_HINT = 10.0
_PRIOR_WORDS = 1000
_PER_MEETING = 8.0  # a factor for each of the first two corrections that had both words
_IF_ALWAYS_LINKED = 3.0


class GrowingVocabulary(Vocabulary):
    """A vocabulary, and after it the words of corrections. An id never changes its meaning."""

    def __init__(self, base: Vocabulary, training_text: PackedSentences | None) -> None:
        super().__init__(base.arrays())
        self.base_size, self._training_text = len(base), training_text
        self._added: list[str] = []
        self._added_ids: dict[str, int] = {}
        #: By id: the corrections that have the word. With none left, an added word is unknown.
        self.uses: Counter[int] = Counter()

    def __len__(self) -> int:
        return self.base_size + len(self._added)

    def id(self, word: str) -> int:
        added = self._added_ids.get(word, UNKNOWN_WORD)
        return added if added and self.uses[added] else super().id(word)

    def word(self, id: int) -> str:
        return super().word(id) if id < self.base_size else self._added[id - self.base_size]

    def add(self, words: Sequence[str]) -> Phrase:
        ids = tuple(map(self._lasting_id, words))
        self.uses.update(set(ids) - {UNKNOWN_WORD})
        return ids

    def remove(self, ids: Phrase) -> None:
        self.uses.subtract(set(ids) - {UNKNOWN_WORD})

    def share(self, id: int) -> float:
        """Return the word's share of the training text, or 0 if the model keeps none."""
        return float(self._shares[id]) if id < len(self._shares) else 0.0

    @cached_property
    def _shares(self) -> Float64s:
        if self._training_text is None:
            return np.empty(0)
        text = self._training_text.words
        words = text.take(np.arange(min(len(text), _COUNTED_WORDS)))
        return np.bincount(words) / len(words)

    def _lasting_id(self, word: str) -> int:
        if word == PLACEHOLDER:
            return UNKNOWN_WORD
        if known := self._added_ids.get(word) or super().id(word):
            return known
        self._added.append(word)
        return self._added_ids.setdefault(word, len(self) - 1)


@dataclass(frozen=True, eq=False)
class IndexedPair:
    source: Phrase
    target: Phrase
    links: tuple[tuple[int, int], ...]

    def ngrams(self) -> Iterator[tuple[Phrase, int]]:
        for start in range(len(self.source)):
            for end in range(start + 1, min(start + _INDEXED_WORDS, len(self.source)) + 1):
                yield self.source[start:end], start


class Occurrence(NamedTuple):
    pair: IndexedPair
    start: int


class CorrectionIndex:
    def __init__(self, model: Model) -> None:
        examples, self._model = model.examples, model
        sources, targets = (examples.source, examples.target) if examples else (None, None)
        self.sources = GrowingVocabulary(model.source.vocabulary, sources)
        self.targets = GrowingVocabulary(model.target.vocabulary, targets)
        self._pairs: dict[int, IndexedPair] = {}
        self._occurrences: defaultdict[Phrase, list[Occurrence]] = defaultdict(list)

    def add(self, entry: LinkedCorrection) -> None:
        model, (source, target, links) = self._model, entry.pair
        words = as_known(list(source), model.source.vocabulary, model.accepts_escapes)
        pair = IndexedPair(self.sources.add(words), self.targets.add(target), links)
        self._pairs[entry.correction.id] = pair
        for ngram, start in pair.ngrams():
            self._occurrences[ngram].append(Occurrence(pair, start))

    def remove(self, entry: LinkedCorrection) -> None:
        pair = self._pairs.pop(entry.correction.id)
        self.sources.remove(pair.source)
        self.targets.remove(pair.target)
        for ngram, start in pair.ngrams():
            self._occurrences[ngram].remove(Occurrence(pair, start))

    def latest(self, phrase: Phrase) -> list[Occurrence]:
        """Return a few occurrences of a source phrase, the latest first."""
        if UNKNOWN_WORD in phrase:
            return []
        starts = islice(reversed(self._occurrences.get(phrase[:_INDEXED_WORDS], ())), _SEARCHED)
        found = (o for o in starts if o.pair.source[o.start : o.start + len(phrase)] == phrase)
        return list(islice(found, _SAMPLE))

    def hints(self, source: Sequence[str], target: Sequence[str]) -> Float64s:
        """Say for each two words of a new pair how strongly the corrections suggest a link."""
        sources, targets = self.sources.ids(source).tolist(), self.targets.ids(target).tolist()
        meetings, linked = np.zeros((2, len(sources), len(targets)))
        for i, word in enumerate(sources):
            if found := self.latest((word,)):
                pairs = {pair for pair, _ in found}
                met = Counter(chain.from_iterable(set(pair.target) for pair in pairs))
                links = Counter(p.target[j] for p, at in found for k, j in p.links if k == at)
                met[UNKNOWN_WORD] = links[UNKNOWN_WORD] = 0
                scale = self.sources.uses[word] / len(pairs)
                meetings[i] = [met.get(other, 0) * scale for other in targets]
                linked[i] = [links.get(other, 0) / len(found) for other in targets]
        counts = np.add.outer(_counts(self.sources, sources), _counts(self.targets, targets))
        dice = np.minimum(2 * (1 + meetings) / counts, 1)
        evidence = _PER_MEETING ** np.minimum(meetings, 2) * (1 + _IF_ALWAYS_LINKED * linked)
        return _HINT * np.square(dice) * evidence


def _counts(side: GrowingVocabulary, words: Sequence[int]) -> list[float]:
    """Count the corrections that have each word, with the prior and the new pair itself."""
    return [1 + side.uses[word] + _PRIOR_WORDS * side.share(word) for word in words]
