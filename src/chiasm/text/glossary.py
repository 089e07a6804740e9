"""Terms that must be translated in one way, and finding them in a sentence.

Text is compared in units, without case or spacing. A unit is a token, or one character of Chinese
or Japanese, so that a term is found however the segmenter cuts the sentence around it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from chiasm.text.alphabet import Alphabet, alphabet_of
from chiasm.text.language import Language, Prepared
from chiasm.text.language_codes import base_language
from chiasm.text.markup.masking import prepare_masked
from chiasm.text.segmentation import UNSPACED_LETTERS
from chiasm.text.tokenizer import join

#: The token that takes the place of a term. No text gives it, since it holds a space.
TERM = "<a term>"

_Key = tuple[str, ...]


@dataclass(frozen=True)
class Term:
    source: str
    target: str


Glossary = Sequence[Term]


class Occurrence(NamedTuple):
    term: Term
    #: How often the sentence has the term before this.
    earlier: int


@dataclass(frozen=True)
class _Unit:
    token: int  # the place of the token that it is a part of
    text: str


def _alphabet(language: Language) -> Alphabet:
    code = base_language(language.code)
    return Alphabet(True) if language.settings().get("dotless_i") else alphabet_of(code, ())


def _folded(text: str, alphabet: Alphabet) -> str:
    return alphabet.lower(unicodedata.normalize("NFKC", text)).casefold().replace("’", "'")


def _units(words: Sequence[str]) -> list[_Unit]:
    parts = re.compile(f"[{UNSPACED_LETTERS}]|[^{UNSPACED_LETTERS}]+").findall
    return [_Unit(place, part) for place, word in enumerate(words) for part in parts(word)]


class TermFinder:
    """Finds a glossary's terms in sentences, having read them with the languages of one model."""

    def __init__(self, glossary: Iterable[Term], source: Language, target: Language) -> None:
        self._source, self._target = source, target
        self._alphabet, self._target_alphabet = _alphabet(source), _alphabet(target)
        self._terms: dict[_Key, list[Term]] = {}
        for term in glossary:
            key = self._key(_units(source.prepare(term.source).surfaces), self._alphabet)
            if key and term.target.strip():
                self._terms.setdefault(key, []).append(term)
        self._prefixes = {key[:end] for key in self._terms for end in range(1, len(key) + 1)}
        self._forms: Mapping[Occurrence, str] = {}

    def with_forms(self, forms: Mapping[Occurrence, str]) -> "TermFinder":
        """Return a finder for one sentence, which gives these in place of the terms' targets."""
        finder = copy(self)
        finder._forms = forms
        return finder

    def occurrences(self, source: str) -> list[Occurrence]:
        return _numbered(self._matches(_units(prepare_masked(self._source, source).surfaces)))

    def mark(self, sentence: Prepared) -> tuple[Prepared, list[Prepared]]:
        """Return the sentence with `TERM` for each term, and the terms' translations in order."""
        units = _units(sentence.surfaces)
        matches = list(self._matches(units))
        if not matches:
            return sentence, []
        rows: list[tuple[str, str, str, bool]] = []
        done = 0
        for span, _ in matches:
            rows += _rows(sentence, units, range(done, span.start))
            _, surfaces, _, spaces = zip(*_rows(sentence, units, span), strict=True)
            typed = join(surfaces, [False, *spaces[1:]])
            rows.append((TERM, typed, typed, spaces[0]))
            done = span.stop
        rows += _rows(sentence, units, range(done, len(units)))
        tokens, typed_words, marked, spaced = map(list, zip(*rows, strict=True))
        whole = replace(sentence, tokens=tokens, surfaces=typed_words, marked=marked, spaces=spaced)
        targets = (self._forms.get(found, found.term.target) for found in _numbered(matches))
        return whole, list(map(self._target.prepare, targets))

    def is_honoured(
        self, source: str, target: str, other_forms: Callable[[Term], Sequence[str]] = lambda _: ()
    ) -> bool:
        """Return whether a translation holds a form of each term that its source holds."""

        def spelt(sentence: Prepared) -> str:
            key = self._key(_units(sentence.surfaces), self._target_alphabet)
            return "".join(f"\0{unit}\0" for unit in key)

        def forms(term: Term) -> frozenset[str]:
            return frozenset(
                spelt(self._target.prepare(f)) for f in (term.target, *other_forms(term))
            )

        wanted = Counter(forms(found.term) for found in self.occurrences(source))
        texts = spelt(prepare_masked(self._target, target)), spelt(self._target.prepare(target))
        return all(
            any(sum(map(text.count, own)) >= n for text in texts) for own, n in wanted.items()
        )

    @staticmethod
    def _key(units: Sequence[_Unit], alphabet: Alphabet) -> _Key:
        return tuple(_folded(unit.text, alphabet) for unit in units)

    def _matches(self, units: Sequence[_Unit]) -> Iterator[tuple[range, Term]]:
        """Yield the terms in `units` with their spans, from the left and preferring the longest."""
        keys, start = self._key(units, self._alphabet), 0
        while start < len(keys):
            end = longest = start
            while end < len(keys) and keys[start : end + 1] in self._prefixes:
                end += 1
                # One character within a longer word seldom means what it means alone.
                if keys[start:end] in self._terms and (end > start + 1 or _is_whole(units, start)):
                    longest = end
            if longest > start:
                typed = "".join(unit.text for unit in units[start:longest])
                terms = self._terms[keys[start:longest]]
                alike = (term for term in terms if "".join(term.source.split()) == typed)
                yield range(start, longest), next(alike, terms[0])
            start = max(longest, start + 1)


def _numbered(matches: Iterable[tuple[range, Term]]) -> list[Occurrence]:
    found, seen = [], Counter[Term]()
    for _, term in matches:
        found.append(Occurrence(term, seen[term]))
        seen[term] += 1
    return found


def _is_whole(units: Sequence[_Unit], place: int) -> bool:
    near = units[max(place - 1, 0) : place + 2]
    return sum(unit.token == units[place].token for unit in near) == 1


def _rows(
    sentence: Prepared, units: Sequence[_Unit], span: range
) -> Iterator[tuple[str, str, str, bool]]:
    """Yield the items of `Prepared` for the tokens in a span of units, or for their parts in it."""
    for token, group in groupby(span, key=lambda place: units[place].token):
        places = list(group)
        text = "".join(units[place].text for place in places)
        opens = places[0] == 0 or units[places[0] - 1].token != token
        if text == sentence.surfaces[token]:
            yield sentence.tokens[token], text, sentence.marked[token], sentence.spaces[token]
        else:
            yield text, text, text, opens and sentence.spaces[token]
