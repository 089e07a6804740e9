"""One-word rules for rare words: from their own links, and from those of their other forms.

In a small memory many words have no rule to themselves, and would stay in the source language.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from types import MappingProxyType

import numpy as np
from typing_extensions import Self

from chiasm.grammar.build import has_rules
from chiasm.kernels.arrays import ranges
from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON, Lexicon
from chiasm.model.parts.word_families import WORD_FAMILIES
from chiasm.model.rules import WrittenRule
from chiasm.text.form.letter_marks import is_spelt_out
from chiasm.text.relatives import Relatives
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource
from chiasm.translation.signals import Signal

#: A word that occurs more often than this has enough rules of its own.
_RARE = 20
_LEAST_PROBABILITY = 0.1
_CACHED_WORDS = 1 << 13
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

#: Target words, each with the features of its rule.
_Guesses = dict[str, dict[str, float]]


class WordGuesses(RuleSource):
    signals = MappingProxyType({"guesses": Signal(0.06, -1.5)})

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model, self._lexicon, self._families = model, lexicon, WORD_FAMILIES.of(model)
        self.rule_features = _FEATURES | (_KIN_FEATURES if self._families else {})
        self._known: dict[str, list[WrittenRule]] = {}

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        lexicon = LEXICON.of(setup.model)
        is_wanted = setup.guesses and setup.model.settings.word_guesses
        return cls(setup.model, lexicon) if lexicon and is_wanted else None

    def offer(self, sentence: Segment) -> Offer:
        return self.offers([sentence])[0]

    def offers(self, sentences: Sequence[Segment]) -> list[Offer]:
        if len(self._known) > _CACHED_WORDS:
            self._known = {}  # another thread may still read the old one
        known, bodies = self._known, [dict.fromkeys(own.body) for own in sentences]
        new = dict.fromkeys(word for body in bodies for word in body if word not in known)
        rules = self._rules(list(filter(self._is_rare, new)))
        known.update({word: rules.get(word, []) for word in new})
        return [Offer([rule for word in body for rule in known[word]]) for body in bodies]

    @cached_property
    def _source_relatives(self) -> Relatives:
        return Relatives(self._model.source.vocabulary, self._lexicon.source_alternations)

    @cached_property
    def _target_relatives(self) -> Relatives:
        return Relatives(self._model.target.vocabulary, self._lexicon.target_alternations)

    def _is_rare(self, word: str) -> bool:
        count = self._lexicon.words.source_counts.item(self._model.source.vocabulary.id(word))
        return count <= _RARE and is_spelt_out(word) and word.islower()

    def _rules(self, words: list[str]) -> dict[str, list[WrittenRule]]:
        if not words:
            return {}
        id_of = self._model.source.vocabulary.id
        inflecting = [word for word in words if not _WITHOUT_VOWELS.fullmatch(word)]
        relatives = dict(zip(inflecting, self._source_relatives.of(inflecting), strict=True))
        forms = {word: [id_of(word), *relatives.get(word, ())] for word in words}
        linked = self._linked_words(id for own in forms.values() for id in own)
        guesses: dict[str, _Guesses] = {word: {} for word in words}
        for word, best in guesses.items():
            for place, id in enumerate(forms[word]):
                _add(best, linked[id], {"guess_by_relative": float(place > 0)})
        self._add_inflected([guesses[word] for word in inflecting])
        self._add_those_of_kin({word: guesses[word] for word in inflecting})
        return {word: self._as_rules(word, best) for word, best in guesses.items() if best}

    def _linked_words(self, sources: Iterable[int]) -> dict[int, _Guesses]:
        links, spell = self._lexicon.words, self._model.target.vocabulary.word
        linked: dict[int, _Guesses] = {id: {} for id in sources}
        firsts, stops = links.rows(np.array(list(linked)))
        rows = ranges(firsts, stops - firsts)
        rows = rows[links.of_source[rows] >= _LEAST_PROBABILITY]
        logs = np.log([links.of_source[rows], links.of_target[rows]], dtype=np.float64).tolist()
        for key, of_source, of_target in zip(links.keys[rows].tolist(), *logs, strict=True):
            token = spell(key & 0xFFFFFFFF)
            if token.isalpha() or (is_spelt_out(token[:2]) and not any(map(str.isdigit, token))):
                features = {"guess_p_target": of_source, "guess_p_source": of_target}
                linked[key >> 32][token] = {"guesses": 1.0, **features}
        return linked

    def _add_inflected(self, guesses: list[_Guesses]) -> None:
        spell = self._model.target.vocabulary.word
        found = [(best, target) for best in guesses for target in best]
        relatives = self._target_relatives.of([target for _, target in found])
        for (best, target), ids in zip(found, relatives, strict=True):
            for form in map(spell, ids):
                if form not in best:
                    best[form] = best[target] | {"guess_inflected": 1.0}

    def _add_those_of_kin(self, guesses: dict[str, _Guesses]) -> None:
        if self._families is None:
            return
        words, counts = self._model.source.vocabulary, self._lexicon.words.source_counts
        found = [
            (best, kin)
            for word, best in guesses.items()
            if counts[words.id(word)] <= _VERY_RARE
            for kin in self._families.kin(word, words, counts, _KIN)
        ]
        linked = self._linked_words(kin.word for _, kin in found)
        for best, kin in found:
            _add(best, linked[kin.word], {"guess_by_kin": 1.0, "guess_unshared": kin.unshared})

    def _as_rules(self, word: str, guesses: _Guesses) -> list[WrittenRule]:
        model, source, links = self._model, (word,), ((0, 0),)
        rules = [WrittenRule(source, (target,), own, links) for target, own in guesses.items()]
        if not has_rules(model.components.grammars[0].table, [model.source.vocabulary.id(word)]):
            rules.append(
                WrittenRule(source, source, {"guess_copies": 1.0}, links, origin="unknown")
            )
        return rules


def _add(best: _Guesses, others: _Guesses, features: dict[str, float]) -> None:
    """Add the targets that are new, with some more features."""
    for target, own in others.items():
        if target not in best:
            best[target] = own | features
