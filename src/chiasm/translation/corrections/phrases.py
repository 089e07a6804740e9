"""Phrase pairs from corrections, extracted when a sentence asks for them.

As with a suffix-array grammar, a source phrase's rules come from a sample of its
occurrences: here the latest, and the more recent counts for more. One pair's links are too noisy
for strict extraction, so a phrase pair may breach a few of them, at a price. The rules' only
feature is `learned`.
"""

import math
from collections import Counter, defaultdict
from threading import RLock
from typing import NamedTuple

from chiasm.grammar.build import iter_rules
from chiasm.model.corrections import LinkedCorrection
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.text.corpus import UNKNOWN_WORD
from chiasm.toolkits.escapes import as_known
from chiasm.translation.corrections.index import CorrectionIndex, IndexedPair, Phrase

FEATURE = "learned"

_LONGEST_SOURCE = 10
_LONGEST_TARGET = 14
_DECAY = 0.7  # of an occurrence's weight, for each later one
_CACHED_PHRASES = 50_000
_RAREST, _LATEST = 4, 8  # words, and corrections of each, among which a fuzzy match is sought
#: A word with this share of the training text is *common*. One correction says little about it.
_COMMON_SHARE = 0.004
#: A word with this share has a *novelty* of one half. One that training never saw has 1.
_RARE_SHARE = 2e-5

# The feature's terms, in nats of the language models. At 0 a rule costs what a certain one would.
_PER_LOG_SHARE = 3.0  # of the source phrase's occurrences that have this target
_PER_BREACH = -2.0
_PER_UNLINKED_WORD = -4.0  # of the source side
_ALL_COMMON = -12.0  # if every source word is; the rest of the terms are then left out
_PER_TARGET_WORD = 7.0  # times the novelty of the rarest source word
_PER_SOURCE_WORD = -2.0  # past the first, times the lack of that novelty
_PER_NEW_WORD = 9.0  # of the target side: the language models have never seen it
_NEW_TERM = 7.0  # for one word with a translation that no grammar has, times the lack of novelty


class SpanTranslation(NamedTuple):
    """The translation of a source span within one pair. Its target is empty if it has none."""

    target: Phrase = ()
    links: tuple[tuple[int, int], ...] = ()
    breaches: int = 0  # links with just one end in the phrase pair


def translate_span(pair: IndexedPair, start: int, end: int) -> SpanTranslation:
    """Find the target span with the fewest breaches, by Kadane's search for the best subarray."""
    inside = [(i, j) for i, j in pair.links if start <= i < end]
    if not inside:
        return SpanTranslation()
    gains = [0] * len(pair.target)
    for i, j in pair.links:
        gains[j] += 1 if start <= i < end else -1
    best = low = high = total = first = 0
    for j, gain in enumerate(gains):
        if total <= 0:
            total, first = 0, j
        total += gain
        if total > best:
            best, low, high = total, first, j + 1
    target, breaches = pair.target[low:high], len(inside) - best
    if 2 * breaches >= len(inside) or len(target) > _LONGEST_TARGET or UNKNOWN_WORD in target:
        return SpanTranslation()
    links = tuple((i - start, j - low) for i, j in inside if low <= j < high)
    return SpanTranslation(target, links, breaches)


class CorrectionPhrases:
    """Safe to share between threads. Whoever reads `index` holds `lock`."""

    def __init__(self, model: Model) -> None:
        self._base, self.index, self.lock = model, CorrectionIndex(model), RLock()
        self._cache: dict[Phrase, list[WrittenRule] | None] = {}
        self._by_word: defaultdict[str, list[LinkedCorrection]] = defaultdict(list)
        self._known_targets: dict[Phrase, set[Phrase]] = {}

    def add(self, correction: LinkedCorrection) -> None:
        with self.lock:
            self.index.add(correction)
            for word in set(correction.pair.source):
                self._by_word[word].append(correction)
            self._cache.clear()

    def remove(self, correction: LinkedCorrection) -> None:
        with self.lock:
            self.index.remove(correction)
            for word in set(correction.pair.source):
                self._by_word[word].remove(correction)
            self._cache.clear()

    def sharing_words(self, tokens: list[str]) -> list[LinkedCorrection]:
        """Return the latest corrections that have the sentence's rarest words, the latest first."""
        with self.lock:
            lists = sorted(filter(None, map(self._by_word.get, dict.fromkeys(tokens))), key=len)
            found = {e.correction.id: e for own in lists[:_RAREST] for e in own[-_LATEST:]}
        return [found[id] for id in sorted(found, reverse=True)]

    def rules_for(self, tokens: list[str]) -> list[WrittenRule]:
        """Return the rules whose source sides the sentence has."""
        found: dict[Phrase, list[WrittenRule]] = {}
        with self.lock:
            if len(self._cache) > _CACHED_PHRASES:
                self._cache.clear()
            known = self.index.sources
            words = tuple(known.ids(as_known(tokens, known, self._base.accepts_escapes)).tolist())
            for start in range(len(words)):
                for end in range(start + 1, min(start + _LONGEST_SOURCE, len(words)) + 1):
                    phrase = words[start:end]
                    if phrase not in self._cache:
                        self._cache[phrase] = self._rules(phrase)
                    if (rules := self._cache[phrase]) is None:
                        break
                    found[phrase] = rules
        return [rule for rules in found.values() for rule in rules]

    def _rules(self, phrase: Phrase) -> list[WrittenRule] | None:
        """Extract a phrase's rules, or return None if no correction has the phrase."""
        found, seen = [], set()
        for pair, start in self.index.latest(phrase):
            if (pair.source, start) not in seen:  # a sentence corrected again overrules itself
                seen.add((pair.source, start))
                found.append(translate_span(pair, start, start + len(phrase)))
        if not found:
            return None
        weights: defaultdict[Phrase, float] = defaultdict(float)
        for age, span in enumerate(found):
            weights[span.target] += _DECAY**age
        total, counts = (
            sum(weights.values()),
            Counter(span.target for span in found),
        )
        latest = {span.target: span for span in reversed(found) if span.target}
        rules = []
        for target, span in latest.items():
            value = self._value(phrase, span, weights[target] / total)
            sides = (
                tuple(map(self.index.sources.word, phrase)),
                tuple(map(self.index.targets.word, target)),
            )
            rules.append(WrittenRule(*sides, {FEATURE: value}, span.links, counts[target]))
        return rules

    def _value(self, source: Phrase, span: SpanTranslation, share: float) -> float:
        doubt = _PER_LOG_SHARE * math.log(share) + _PER_BREACH * span.breaches
        doubt += _PER_UNLINKED_WORD * (len(source) - len({i for i, _ in span.links}))
        shares = list(map(self.index.sources.share, source))
        if min(shares) >= _COMMON_SHARE:
            return _ALL_COMMON + doubt
        novelty = _RARE_SHARE / (_RARE_SHARE + min(shares))
        new = sum(word >= self.index.targets.base_size for word in span.target)
        words = novelty * _PER_TARGET_WORD * len(span.target) + _PER_NEW_WORD * new
        familiar = _PER_SOURCE_WORD * (len(source) - 1) + _NEW_TERM * self._is_new_term(
            source, span.target
        )
        return words + (1 - novelty) * familiar + doubt

    def _is_new_term(self, source: Phrase, target: Phrase) -> bool:
        if len(source) > 1 or max(map(self.index.targets.share, target)) >= _COMMON_SHARE:
            return False
        if source not in self._known_targets:
            grammars = self._base.components.grammars
            rules = (rule for grammar in grammars for rule in iter_rules(grammar.table, source))
            self._known_targets[source] = {rule.target for rule in rules}
        return target not in self._known_targets[source]
