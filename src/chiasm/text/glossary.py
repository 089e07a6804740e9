"""Terms that must be translated in one way, and finding them in a sentence.

Text is compared in units, without case or spacing. A unit is a token, or one character of Chinese
or Japanese, so that a term is found however the segmenter cuts the sentence around it. A term's
word in capitals, such as `IT`, matches only capitals.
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
        self._terms: dict[_Key, list[tuple[Term, list[_Unit]]]] = {}
        for term in glossary:
            units = _units(source.prepare(term.source).surfaces)
            if units and term.target.strip():
                self._terms.setdefault(self._key(units, self._alphabet), []).append((term, units))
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

        terms = (found.term for found in self.occurrences(source))
        wanted = Counter(frozenset((term.target, *other_forms(term))) for term in terms)
        if not wanted:
            return True
        texts = prepare_masked(self._target, target), self._target.prepare(target)
        return all(
            any(self._count(text.surfaces, forms) >= n for text in texts)
            for forms, n in wanted.items()
        )

    def has_any(self, words: Sequence[str], forms: Iterable[str]) -> bool:
        """Return whether some words of the target language hold one of these forms of a term."""
        return self._count(words, forms) > 0

    def places(self, sentence: Prepared) -> list[tuple[range, Term]]:
        """Return each term of a source with the tokens that it lies in."""
        units = _units(sentence.surfaces)
        found = self._matches(units)
        return [(range(units[at[0]].token, units[at[-1]].token + 1), term) for at, term in found]

    def _count(self, words: Sequence[str], forms: Iterable[str]) -> int:
        units, starts = _units(words), set()
        keys = self._key(units, self._target_alphabet)
        for form in forms:
            own = _units(self._target.prepare(form).surfaces)
            key = self._key(own, self._target_alphabet)
            starts |= {
                start
                for start in range(len(keys))
                if keys[start : start + len(key)] == key
                and _has_capitals_of(own, units[start : start + len(key)])
            }
        return len(starts)

    @staticmethod
    def _key(units: Sequence[_Unit], alphabet: Alphabet) -> _Key:
        return tuple(_folded(unit.text, alphabet) for unit in units)

    def _matches(self, units: Sequence[_Unit]) -> Iterator[tuple[range, Term]]:
        """Yield the terms in `units` with their spans, from the left and preferring the longest."""
        keys, start = self._key(units, self._alphabet), 0
        while start < len(keys):
            end, longest = start, None
            while end < len(keys) and keys[start : end + 1] in self._prefixes:
                end += 1
                term = self._term_for(keys[start:end], units[start:end])
                # One character within a longer word seldom means what it means alone.
                if term and (end > start + 1 or _is_whole(units, start)):
                    longest = range(start, end), term
            if longest:
                yield longest
            start = longest[0].stop if longest else start + 1

    def _term_for(self, key: _Key, units: Sequence[_Unit]) -> Term | None:
        """Return the term that is typed as these units are, or else the first that fits them."""
        terms = [term for term, own in self._terms.get(key, ()) if _has_capitals_of(own, units)]
        typed = "".join(unit.text for unit in units)
        return min(terms, key=lambda term: "".join(term.source.split()) != typed, default=None)


def _has_capitals_of(term: Sequence[_Unit], text: Sequence[_Unit]) -> bool:
    """A capital letter alone counts only if it is the whole term: `A file` matches `a file`."""
    return all(
        theirs.text.isupper()
        for ours, theirs in zip(term, text, strict=True)
        if ours.text.isupper() and (len(ours.text) > 1 or len(term) == 1)
    )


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
