"""One-word rules for rare words: from their own links, and from those of their other forms.

In a small memory many words have no rule to themselves, and would stay in the source language.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from types import MappingProxyType

from typing_extensions import Self

from chiasm.grammar.build import iter_rules
from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON, Lexicon, relatives
from chiasm.model.parts.word_families import WORD_FAMILIES
from chiasm.model.rules import WrittenRule
from chiasm.text.corpus import UNKNOWN_WORD
from chiasm.text.form.letter_marks import is_spelt_out
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource
from chiasm.translation.signals import Signal

#: A word that occurs more often than this has enough rules of its own.
_RARE = 20
_LEAST_PROBABILITY = 0.1
_CACHED_WORDS = 1 << 12
#: A word that occurs at most this often also borrows from so many words that start like it.
_VERY_RARE, _KIN = 3, 4
#: Such a word is an abbreviation, and has no other forms: `https` is no plural.
_WITHOUT_VOWELS = re.compile("[b-df-hj-np-tv-xz]+")
_FEATURES = {
    "guesses": -0.15,
    "guess_by_relative": -0.1,
    "guess_inflected": -0.065,
    "guess_p_target": 0.06,
    "guess_p_source": 0.06,
    "guess_copies": -0.2,
}
_KIN_FEATURES = {"guess_by_kin": -0.1, "guess_unshared": -0.02}


class WordGuesses(RuleSource):
    signals = MappingProxyType({"guesses": Signal(0.06, -1.5)})

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model, self._lexicon, self._families = model, lexicon, WORD_FAMILIES.of(model)
        self.rule_features = _FEATURES | (_KIN_FEATURES if self._families else {})
        self._rules_for = lru_cache(_CACHED_WORDS)(self._guess)

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        lexicon = LEXICON.of(setup.model)
        is_wanted = setup.guesses and setup.model.settings.word_guesses
        return cls(setup.model, lexicon) if lexicon and is_wanted else None

    def offer(self, sentence: Segment) -> Offer:
        words = dict.fromkeys(
            word for word in sentence.body if is_spelt_out(word) and word.islower()
        )
        return Offer([rule for word in words for rule in self._rules_for(word)])

    def _guess(self, word: str) -> list[WrittenRule]:
        id = self._model.source.vocabulary.id(word)
        if self._lexicon.words.source_counts[id] > _RARE:
            return []
        best: dict[str, dict[str, float]] = {}
        inflects = not _WITHOUT_VOWELS.fullmatch(word)
        alternations = self._lexicon.source_alternations if inflects else ()
        for form in (word, *relatives(word, alternations)):
            for target, features in self._linked_words(form):
                features["guess_by_relative"] = float(form != word)
                best.setdefault(target, features)
        for target, features in list(best.items()) if inflects else ():
            for form in relatives(target, self._lexicon.target_alternations):
                if form in self._model.target.vocabulary:
                    best.setdefault(form, features | {"guess_inflected": 1.0})
        for target, features in self._linked_to_kin(word, id) if inflects else ():
            best.setdefault(target, features)
        rules = [WrittenRule((word,), (target,), own, ((0, 0),)) for target, own in best.items()]
        if rules and not any(iter_rules(self._model.components.grammars[0].table, (id,))):
            rules.append(
                WrittenRule((word,), (word,), {"guess_copies": 1.0}, ((0, 0),), origin="unknown")
            )
        return rules

    def _linked_to_kin(self, word: str, id: int) -> Iterator[tuple[str, dict[str, float]]]:
        words, counts = self._model.source.vocabulary, self._lexicon.words.source_counts
        if self._families is None or counts[id] > _VERY_RARE:
            return
        for kin in self._families.kin(word, words, counts, _KIN):
            for target, features in self._linked_words(words.word(kin.word)):
                yield target, features | {"guess_by_kin": 1.0, "guess_unshared": kin.unshared}

    def _linked_words(self, word: str) -> Iterator[tuple[str, dict[str, float]]]:
        id = self._model.source.vocabulary.id(word)
        if id == UNKNOWN_WORD:
            return
        for target, of_source, of_target in self._lexicon.words.translations(id):
            token = self._model.target.vocabulary.word(target)
            if (
                of_source >= _LEAST_PROBABILITY
                and is_spelt_out(token[:2])
                and not any(map(str.isdigit, token))
            ):
                logs = {
                    "guess_p_target": math.log(of_source),
                    "guess_p_source": math.log(of_target),
                }
                yield token, {"guesses": 1.0, **logs}
