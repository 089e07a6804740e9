"""Phrase pairs from corrections, extracted when a batch asks for them (Denkowski et al. 2014).

Learning a pair only indexes its source n-grams. A source phrase's rules come from its latest few
occurrences, the more recent counting for more, so neither learning nor translating slows down as
corrections pile up. The rules form one more grammar, whose only feature is `learned`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from chiasm.formats.escapes import as_known
from chiasm.grammar.build import Rule, build_table
from chiasm.model.corrections import Lesson, LinkedPair
from chiasm.model.model import Model
from chiasm.search.batch import Batch
from chiasm.search.features import SearchGrammar
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary

FEATURE = "learned"

_INDEXED_WORDS = 3
_LONGEST_SOURCE = 10
_LONGEST_TARGET = 14
_SAMPLE = 12  # occurrences of a phrase
_SEARCHED = 200  # occurrences of a long phrase's first words
_DECAY = 0.7  # of an occurrence's weight, for each later one
_CACHED_PHRASES = 50_000
#: A word with this share of the training text is *common*. One correction says little about it.
_COMMON_SHARE = 0.004
_LEAST_DICE = 0.5

# The feature's terms, in nats of the language models.
_PER_WORD = 3.0  # of the source side, unless it is common
_PER_NEW_WORD = 9.0  # of the target side: the language models have never seen it
_ALL_COMMON = -6.0
_PER_LOG_SHARE = 3.0  # of the source phrase's occurrences that have this target

Phrase = tuple[int, ...]


class GrowingVocabulary(Vocabulary):
    """A vocabulary, and after it the words of corrections. An id never changes its meaning."""

    def __init__(self, base: Vocabulary) -> None:
        super().__init__(base.arrays())
        self.base_size = len(base)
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
        for word in words:
            if word and word not in self._added_ids and not super().id(word):
                self._added_ids[word] = len(self)
                self._added.append(word)
        ids = tuple(self._added_ids.get(word) or self.id(word) for word in words)
        self.uses.update(set(ids))
        return ids


@dataclass(frozen=True, eq=False)
class _Pair:
    """A placeholder is `UNKNOWN_WORD`, and no rule has one."""

    source: Phrase
    target: Phrase
    links: tuple[tuple[int, int], ...]

    def ngrams(self) -> Iterator[tuple[Phrase, int]]:
        for start in range(len(self.source)):
            for end in range(start + 1, min(start + _INDEXED_WORDS, len(self.source)) + 1):
                yield self.source[start:end], start

    def translation(self, start: int, end: int) -> tuple[Phrase, tuple[tuple[int, int], ...]]:
        """The target side and links of the phrase pair with this source span. Empty if none."""
        inside = [(i, j) for i, j in self.links if start <= i < end]
        if not inside:
            return (), ()
        low, high = min(j for _, j in inside), max(j for _, j in inside)
        target = self.target[low : high + 1]
        is_consistent = sum(low <= j <= high for _, j in self.links) == len(inside)
        if not is_consistent or len(target) > _LONGEST_TARGET or UNKNOWN_WORD in target:
            return (), ()
        return target, tuple((i - start, j - low) for i, j in inside)


class LearnedRules:
    """Only `model` is safe to use from several threads at once."""

    def __init__(self, model: Model) -> None:
        self._base = model
        self._sources = GrowingVocabulary(model.source.vocabulary)
        self._targets = GrowingVocabulary(model.target.vocabulary)
        self._pairs: dict[int, _Pair] = {}
        self._places: defaultdict[Phrase, list[tuple[_Pair, int]]] = defaultdict(list)
        self._cache: dict[Phrase, list[Rule] | None] = {}

    @cached_property
    def model(self) -> Model:
        """With the growing vocabularies, the feature, and an empty last grammar to be replaced."""
        base = self._base
        names = [lm.name for lm in base.components.language_models]

        def weighted(weights: dict[str, float]) -> dict[str, float]:
            return weights | {FEATURE: sum(abs(weights.get(name, 0.0)) for name in names) or 1.0}

        rescoring, weights = base.rescoring, weighted(base.weights)
        if rescoring is not None:
            rescoring = replace(rescoring, search_weights=weighted(rescoring.search_weights))
            weights[FEATURE] += sum(abs(weights.get(name, 0.0)) for name in rescoring.networks)
        grammars = (*base.components.grammars, self._grammar([]))
        return replace(
            base,
            source=replace(base.source, vocabulary=self._sources),
            target=replace(base.target, vocabulary=self._targets),
            components=replace(base.components, grammars=grammars),
            weights=weights,
            rescoring=rescoring,
        )

    def add(self, lesson: Lesson) -> None:
        base, (source, target, links) = self._base, lesson.pair
        pair = self._pairs[lesson.correction.id] = _Pair(
            self._sources.add(as_known(list(source), base.source.vocabulary, base.accepts_escapes)),
            self._targets.add(target),
            links,
        )
        for ngram, start in pair.ngrams():
            self._places[ngram].append((pair, start))
        self._cache.clear()

    def remove(self, lesson: Lesson) -> None:
        pair = self._pairs.pop(lesson.correction.id)
        self._sources.uses.subtract(set(pair.source))
        self._targets.uses.subtract(set(pair.target))
        for ngram, start in pair.ngrams():
            self._places[ngram].remove((pair, start))
        self._cache.clear()

    def associated(self, source: Sequence[str], target: Sequence[str]) -> list[tuple[int, int]]:
        """Links for new words that earlier corrections had together, by falling Dice coefficient."""
        target_ids, uses = self._targets.ids(target).tolist(), self._targets.uses
        candidates = []
        for i, word in enumerate(self._sources.ids(source).tolist()):
            if word < self._sources.base_size:
                continue
            pairs = {pair for pair, _ in self._places[word,][-_SAMPLE:]}
            together = Counter(other for pair in pairs for other in set(pair.target))
            count = self._sources.uses[word]
            for j, other in enumerate(target_ids):
                dice = 2 * together[other] * count / len(pairs) / (count + uses[other])
                if other != UNKNOWN_WORD and dice >= _LEAST_DICE and len(pairs) > 1:
                    candidates.append((-dice, abs(i / len(source) - j / len(target)), i, j))
        return [(i, j) for *_, i, j in sorted(candidates)]

    def grammar(self, batch: Batch) -> SearchGrammar:
        """The rules whose source sides the batch has."""
        if len(self._cache) > _CACHED_PHRASES:
            self._cache.clear()
        found: dict[Phrase, list[Rule]] = {}
        for sentence in batch.sources:
            words = tuple(sentence.tolist())
            for start in range(len(words)):
                for end in range(start + 1, min(start + _LONGEST_SOURCE, len(words)) + 1):
                    phrase = words[start:end]
                    if phrase not in self._cache:
                        self._cache[phrase] = self._rules(phrase)
                    if (rules := self._cache[phrase]) is None:
                        break
                    found[phrase] = rules
        return self._grammar([rule for rules in found.values() for rule in rules])

    def _grammar(self, rules: Sequence[Rule]) -> SearchGrammar:
        return SearchGrammar(build_table(rules, 1), (FEATURE,), self._base.components.max_span)

    def _rules(self, phrase: Phrase) -> list[Rule] | None:
        """None if no correction has the phrase."""
        places = islice(reversed(self._places.get(phrase[:_INDEXED_WORDS], ())), _SEARCHED)
        matches = ((p, i) for p, i in places if p.source[i : i + len(phrase)] == phrase)
        found = [p.translation(i, i + len(phrase)) for p, i in islice(matches, _SAMPLE)]
        if not found or UNKNOWN_WORD in phrase:
            return None
        weights: defaultdict[Phrase, float] = defaultdict(float)
        for age, (target, _) in enumerate(found):
            weights[target] += _DECAY**age
        total, counts = sum(weights.values()), Counter(target for target, _ in found)
        return [
            Rule(
                phrase,
                target,
                [self._value(phrase, target, weights[target] / total)],
                links,
                counts[target],
            )
            for target, links in dict(reversed(found)).items()
            if target
        ]

    def _value(self, source: Phrase, target: Phrase, share: float) -> float:
        telling = sum(word not in self._common_words for word in source)
        if not telling:
            return _ALL_COMMON + _PER_LOG_SHARE * math.log(share)
        new = sum(word >= self._targets.base_size for word in target)
        return _PER_WORD * telling + _PER_NEW_WORD * new + _PER_LOG_SHARE * math.log(share)

    @cached_property
    def _common_words(self) -> frozenset[int]:
        if self._base.examples is None:
            return frozenset()
        words = self._base.examples.source.words[:1_000_000]
        return frozenset(np.flatnonzero(np.bincount(words) > _COMMON_SHARE * len(words)).tolist())
