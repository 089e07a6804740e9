"""Learned casing: each word takes the form that it has in the middle of a sentence.

This extends the unigram baseline of Lita et al. (2003), "tRuEcasIng". A capital counts as evidence
only where nothing else explains it: not at an opening, nor in a line whose every word has one.

`forms` holds each cased form, best attested first, and `counts[id]` its evidence. `keys` holds
each form in lower case and in upper case, and `usual[key id]` the best form with that key. Upper
case needs keys of its own because it loses letters: `STRASSE`, `ΟΔΟΣ`.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Int32s, Int64s
from chiasm.text.alphabet import Alphabet
from chiasm.text.case_guessing import capitalises_nouns, with_guessed_forms
from chiasm.text.case_pattern import (
    CASED,
    NUMBERED_OPENING,
    CasePattern,
    apparent_pattern,
    openings,
    sentence_shape,
    token_shape,
)
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD, Sentences
from chiasm.text.vocabulary import Vocabulary, count_words, decode

# In lower case and in titles, a form stands only if it has this much of the usual form's evidence.
_LEAST_RATIO = 0.2
_LONGEST_ABBREVIATION = 5
# Translating meets new words without end, so its caches are small.
_CACHED_FORMS = 1 << 12
_CACHED_TRAINING_FORMS = 1 << 16


@dataclass(frozen=True, eq=False)
class Truecaser:
    alphabet: Alphabet
    #: Whether most sentences of the training text open with a capital.
    opens_with_capital: bool
    forms: Vocabulary
    counts: Int64s
    keys: Vocabulary
    usual: Int32s
    #: In lower case. A full stop after one of these does not end a sentence.
    abbreviations: Vocabulary
    #: Whether all nouns have a capital, as in German.
    has_capital_nouns: bool = False
    cached_forms: int = _CACHED_FORMS

    @classmethod
    def learn(
        cls,
        vocabulary: Vocabulary,
        text: Sentences,
        alphabet: Alphabet,
        names: Container[str] | None = None,
        language: str | None = None,
    ) -> Self:
        """Learn each word's forms. With `names`, other words seen only at openings get a guess."""
        abbreviations = _find_abbreviations(vocabulary, text)
        sentences = _with_shapes(vocabulary, text)
        counts, patterns, nouns = _count_forms(sentences, abbreviations, alphabet)
        has_capital_nouns = names is not None and capitalises_nouns(counts, names, language)
        if names is not None:
            counts = with_guessed_forms(counts, names, alphabet, nouns if has_capital_nouns else ())
        usual: dict[str, int] = {}
        for id, form in enumerate(counts, FIRST_WORD):
            usual.setdefault(alphabet.lower(form), id)
            usual.setdefault(alphabet.upper(form), id)
        capitals = patterns[CasePattern.CAPITAL_START] + patterns[CasePattern.TITLE]
        small = patterns[CasePattern.LOWER] + patterns[CasePattern.LOWER_START]
        return cls(
            alphabet=alphabet,
            opens_with_capital=capitals > small,
            forms=Vocabulary.from_words(counts),
            counts=np.array([0] * FIRST_WORD + list(counts.values()), np.int64),
            keys=Vocabulary.from_words(usual),
            usual=np.array([UNKNOWN_WORD] * FIRST_WORD + list(usual.values()), np.int32),
            abbreviations=abbreviations,
            has_capital_nouns=has_capital_nouns,
        )

    @classmethod
    def from_saved(cls, settings: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        return cls(
            alphabet=Alphabet(settings["dotless_i"]),
            opens_with_capital=settings["opens_with_capital"],
            forms=Vocabulary.from_arrays(arrays, "forms_"),
            counts=arrays["form_counts"],
            keys=Vocabulary.from_arrays(arrays, "case_keys_"),
            usual=arrays["usual_forms"],
            abbreviations=Vocabulary.from_arrays(arrays, "abbreviations_"),
            has_capital_nouns=settings.get("has_capital_nouns", False),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy starts without the caches.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def settings(self) -> dict[str, Any]:
        own = {"dotless_i": self.alphabet.dotless_i, "opens_with_capital": self.opens_with_capital}
        return own | ({"has_capital_nouns": True} if self.has_capital_nouns else {})

    def arrays(self) -> dict[str, Array]:
        return (
            {"form_counts": self.counts, "usual_forms": self.usual}
            | self.forms.arrays("forms_")
            | self.keys.arrays("case_keys_")
            | self.abbreviations.arrays("abbreviations_")
        )

    def knows(self, word: str) -> bool:
        """Say whether the training text has the word, in any case."""
        return self.alphabet.lower(word) in self.keys

    def is_capitalised(self, word: str) -> bool:
        """Say whether the word always has a capital in mid-sentence, as a German noun has."""
        own, small = (self.counts[self.forms.id(w)] for w in (word, self.alphabet.lower(word)))
        return word[1:].islower() and bool(own) and not small

    def truecase(self, tokens: Sequence[str]) -> tuple[list[str], CasePattern]:
        """Return the tokens in their learned forms, and the pattern in which they were typed."""
        return self._truecase(tokens, sentence_shape(tokens))

    def truecase_text(self, vocabulary: Vocabulary, text: Sentences) -> Iterator[list[str]]:
        """Yield the truecased tokens of each sentence in turn."""
        truecase = replace(self, cached_forms=_CACHED_TRAINING_FORMS)._truecase
        return (truecase(tokens, shape)[0] for tokens, shape in _with_shapes(vocabulary, text))

    def _truecase(self, tokens: Sequence[str], shape: str) -> tuple[list[str], CasePattern]:
        pattern = self._pattern(tokens, shape)
        if pattern is CasePattern.UPPER:
            return list(map(self._usual_form, tokens)), pattern
        if pattern is CasePattern.LOWER:
            return list(map(self._in_one_case, tokens)), pattern
        form = self._in_one_case if pattern is CasePattern.TITLE else self._within_sentence
        words = list(map(form, tokens))
        for place in openings(tokens, shape, self.abbreviations):
            words[place] = self._at_opening(tokens[place])
        if pattern is CasePattern.NUMBERED:
            words[NUMBERED_OPENING] = self._at_opening(tokens[NUMBERED_OPENING])
        return words, pattern

    def recase(self, tokens: Sequence[str], pattern: CasePattern) -> list[str]:
        """Write truecased tokens in the case pattern of another sentence."""
        shape = sentence_shape(tokens)
        if pattern is CasePattern.UPPER:
            return [self.alphabet.upper(t) if token_shape(t) in CASED else t for t in tokens]
        words = list(tokens)
        if pattern is CasePattern.NUMBERED and re.match("n[.)][ls]", shape):
            words[NUMBERED_OPENING] = self.alphabet.capitalize(words[NUMBERED_OPENING])
        for rank, place in enumerate(openings(tokens, shape, self.abbreviations)):
            word = words[place]
            if pattern is CasePattern.LOWER or (pattern is CasePattern.LOWER_START and rank == 0):
                # A capital that was only ever seen at an opening stays if it may be a noun's.
                is_doubtful = shape[place] == "C" and self.counts[self.forms.id(word)] == 0
                if is_doubtful and not self.has_capital_nouns:
                    words[place] = self.alphabet.lower(word)
            elif shape[place] in "ls" and (
                self.opens_with_capital or pattern is not CasePattern.NONE
            ):
                words[place] = self.alphabet.capitalize(word)
        return words

    def _pattern(self, tokens: Sequence[str], shape: str) -> CasePattern:
        """Return the case pattern of a sentence.

        Upper case and titles count as such only if the words do not explain their capitals.
        """
        pattern = apparent_pattern(tokens, shape)
        if pattern is CasePattern.UPPER:
            capitals = [token for token, kind in zip(tokens, shape, strict=True) if kind == "U"]
            if all(self._usual_id(t) and self._usual_form(t) == t for t in capitals):
                return CasePattern.CAPITAL_START
        if pattern is CasePattern.TITLE:
            later = [token for token, kind in zip(tokens, shape, strict=True) if kind == "C"][1:]
            unexplained = sum(self._in_one_case(token) != token for token in later)
            if unexplained < min(2, len(later)):
                return CasePattern.CAPITAL_START
        return pattern

    def _usual_id(self, token: str) -> int:
        shape = token_shape(token)
        if shape not in CASED:
            return UNKNOWN_WORD
        key = self.alphabet.upper(token) if shape == "U" else self.alphabet.lower(token)
        return self.usual[self.keys.id(key)]

    def _usual_form(self, token: str) -> str:
        id = self._usual_id(token)
        return token if id == UNKNOWN_WORD else self.forms.word(id)

    def _common_form(self, token: str) -> str:
        """Return the token's usual form if that is far more common, or else the token."""
        count = self.counts[self.forms.id(token)]
        is_common = count > 0 and count >= _LEAST_RATIO * self.counts[self._usual_id(token)]
        return token if is_common else self._usual_form(token)

    def _attested_form(self, token: str) -> str:
        """Return the token if there is evidence for it, or else its usual form: `May` and `may` are
        both words.
        """
        if self.counts[self.forms.id(token)] > 0:
            return token
        usual = self._usual_form(token)
        is_guess = token.istitle() and usual.islower() and self.counts[self.forms.id(usual)] == 0
        return token if is_guess else usual

    @cached_property
    def _in_one_case(self) -> Callable[[str], str]:
        return lru_cache(self.cached_forms)(self._common_form)

    @cached_property
    def _within_sentence(self) -> Callable[[str], str]:
        return lru_cache(self.cached_forms)(self._attested_form)

    @cached_property
    def _at_opening(self) -> Callable[[str], str]:
        return lru_cache(self.cached_forms)(self._without_opening_capital)

    def _without_opening_capital(self, token: str) -> str:
        if token_shape(token) != "C":
            return self._attested_form(token)
        # `Us` is `us` even where `US` is more common.
        usual, lower = self._usual_form(token), self.alphabet.lower(token)
        return usual if usual in (token, lower) else self._common_form(lower)


def _with_shapes(vocabulary: Vocabulary, text: Sentences) -> Iterator[tuple[list[str], str]]:
    """Yield the tokens and the shape of each sentence in turn."""
    word_shapes = np.frombuffer(sentence_shape(vocabulary.words()).encode(), np.uint8)

    def shapes() -> Iterator[str]:
        for block in text.blocks():
            shape = word_shapes[block.words].tobytes().decode()
            yield from (shape[start:end] for start, end in pairwise(block.starts.tolist()))

    return zip(decode(vocabulary, text), shapes(), strict=True)


def _find_abbreviations(vocabulary: Vocabulary, text: Sentences) -> Vocabulary:
    """Return the short words that are mostly followed by a full stop within a line, and that
    repeatedly.
    """
    dotted = Counter(
        tokens[place - 1].lower()
        for tokens, shape in _with_shapes(vocabulary, text)
        if "." in shape[:-1]
        for place in range(1, len(shape.rstrip(".)")))
        if shape[place] == "." and shape[place - 1] in CASED
    )
    totals = Counter[str]()
    for token, count in count_words(vocabulary, text).items():
        totals[token.lower()] += count
    return Vocabulary.from_words(
        word
        for word, count in dotted.items()
        if len(word) <= _LONGEST_ABBREVIATION and count > 1 and 2 * count > totals[word]
    )


def _count_forms(
    sentences: Iterable[tuple[list[str], str]], abbreviations: Container[str], alphabet: Alphabet
) -> tuple[dict[str, int], Counter[CasePattern], set[str]]:
    """Return the evidence for each form, best first; the number of sentences in each pattern; and
    the opening words that may be nouns, since no capitalised word follows them at times.

    Forms without evidence rank by their other occurrences.
    """
    telling, doubtful, shouted = Counter[str](), Counter[str](), Counter[str]()
    patterns, nouns = Counter[CasePattern](), set[str]()
    for tokens, shape in sentences:
        pattern = apparent_pattern(tokens, shape)
        patterns[pattern] += 1
        if pattern is CasePattern.UPPER:
            shouted.update(tokens)
            continue
        if pattern is CasePattern.TITLE and "s" not in shape:
            places: Sequence[int] = range(len(tokens))
        else:
            places = openings(tokens, shape, abbreviations)
        for place in reversed(places):
            if shape[place] == "C":
                if not shape.startswith("C", place + 1):
                    nouns.add(tokens[place])
                doubtful[tokens.pop(place)] += 1
        telling.update(tokens)
    forms = sorted(telling | doubtful, key=lambda form: (-telling[form], -doubtful[form]))
    evidence = {form: telling[form] for form in forms if token_shape(form) in CASED}
    for token in shouted:
        if token_shape(token) in CASED:
            evidence.setdefault(alphabet.lower(token), 0)
    return evidence, patterns, nouns
