"""Putting a glossary's terms into a person's translation, which otherwise stays as it was typed.

The pair's word links say which words translate a term. Those characters alone are replaced.
"""

from collections.abc import Iterator, Sequence
from re import Pattern

import numpy as np
from rapidfuzz.distance import Indel, Postfix

from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON
from chiasm.model.parts.match_index import stem_of
from chiasm.text.glossary import Term, TermFinder
from chiasm.text.language import Prepared
from chiasm.text.markup.masking import read_apart
from chiasm.text.markup.placeholders import PLACEHOLDER, find_markup
from chiasm.text.span import Span
from chiasm.translation.corrections.pair_links import link_pair
from chiasm.translation.glossary.term_forms import TermForms

#: A linked word with less than this share of the best one's support is an article or the like.
_LEAST_SUPPORT = 0.25
#: Between two words of one term, as in `masque de calque`.
_MOST_INNER_WORDS = 2
_SHORTEST_PART = 4


class Amendment:
    """Of one pair of raw text."""

    def __init__(
        self, model: Model, source: str, target: str, patterns: Sequence[Pattern[str]]
    ) -> None:
        self._model, self._target = model, target
        self._ours, self._theirs = (
            side.language.prepare(read_apart(side.language, text, patterns)[0])
            for side, text in ((model.source, source), (model.target, target))
        )
        tokens = self._ours.tokens, self._theirs.tokens
        self._links = link_pair(model, *tokens, lambda: np.zeros(tuple(map(len, tokens))))
        bare, _ = model.target.language.without_accelerator(target)  # `Eb_ene` is no identifier
        spans = ((found.start, found.end) for found in find_markup(target, patterns))
        self._markup = [(start, end) for start, end in spans if target[start:end] in bare]
        self._letters = _places_of_letters(target, self._markup, self._theirs)

    def with_terms(self, finder: TermFinder, forms: TermForms) -> str | None:
        """Return the amended target, or None if some term has no place in it."""
        changes: dict[Span, str] = {}
        placed, unplaced = set[Term](), set[Term]()
        for places, term in finder.places(self._ours):
            spellings, words = [term.target, *forms.of(term)], self._words_for(places)
            is_there = bool(words) and finder.has_any(self._around(words, term), spellings)
            span = self._span_of(words, places) if words and not is_there else None
            if span and all(span[1] <= start or end <= span[0] for start, end in changes):
                changes[span] = self._replacement(span, spellings)
                is_there = True
            (placed if is_there else unplaced).add(term)
        for term in unplaced - placed:
            if not finder.has_any(self._theirs.surfaces, [term.target, *forms.of(term)]):
                return None
        text = self._target
        for (start, end), new in sorted(changes.items(), reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def _around(self, words: range, term: Term) -> list[str]:
        """Return the words that a term's translation would lie in, if some of it is in `words`."""
        slack = len(self._model.target.language.prepare(term.target).tokens) - 1
        return self._theirs.surfaces[max(words.start - slack, 0) : words.stop + slack]

    def _words_for(self, places: range) -> range:
        """Return the stretch of the target that translates these source words, if any does."""
        support = {
            j: self._support(places, j)
            for i, j in self._links
            if i in places and self._letters[j] and self._theirs.tokens[j] != PLACEHOLDER
        }
        if not support:
            return range(0)
        first = last = best = max(support, key=support.__getitem__)
        others = {j for i, j in self._links if i not in places} - support.keys()
        for j in sorted(support, key=lambda j: abs(j - best)):
            between = range(j + 1, first) if j < first else range(last + 1, j)
            is_free = all(
                k not in others
                or (len(places) > 1 and len(self._theirs.tokens[k]) < _SHORTEST_PART)
                for k in between
            )
            is_near = is_free and len(between) <= _MOST_INNER_WORDS
            if is_near and support[j] >= _LEAST_SUPPORT * support[best]:
                first, last = min(first, j), max(last, j)
        return range(first, last + 1)

    def _support(self, places: range, word: int) -> float:
        """Return how surely a target word stands for one of these source words, wherever it is."""
        if (lexicon := LEXICON.of(self._model)) is None:
            return 1.0
        ours = lexicon.source_stems.ids([stem_of(self._ours.tokens[i]) for i in places])
        stem = stem_of(self._theirs.tokens[word])
        if stem not in lexicon.target_stems:
            return 1.0
        return float(lexicon.stems.probabilities(ours, lexicon.target_stems.ids([stem]))[1].max())

    def _span_of(self, words: range, places: range) -> Span | None:
        """Return the characters of some words. Of a compound, only the part that is the term's."""
        start, end = self._letters[words[0]][0], self._letters[words[-1]][-1] + 1
        shared = [i for i, j in self._links if j in words and i not in places]
        if len(words) > 1 or all(len(self._ours.tokens[i]) < _SHORTEST_PART for i in shared):
            return start, end
        word, letters = self._theirs.surfaces[words[0]].lower(), self._letters[words[0]]
        others = [part for part in self._translations(shared) if part in word and part != word]
        if not others:
            return start, end
        for part in sorted(self._translations(places), key=len, reverse=True):
            before, found, after = word.partition(part)
            if (
                found
                and len(letters) == len(word)
                and any(o in f"{before} {after}" for o in others)
            ):
                return letters[len(before)], letters[len(before) + len(part) - 1] + 1
        return None

    def _translations(self, places: Sequence[int]) -> Iterator[str]:
        lexicon, model = LEXICON.of(self._model), self._model
        for id in model.source.vocabulary.ids([self._ours.tokens[i] for i in places]).tolist():
            for target, _, _ in lexicon.words.translations(id) if lexicon else ():
                if len(word := model.target.spell(target).lower()) >= _SHORTEST_PART:
                    yield word

    def _replacement(self, span: Span, spellings: Sequence[str]) -> str:
        """Return the form that ends most like the old words, with their capital and markup."""
        (start, end), text = span, self._target
        old = text[start:end]
        new = max(spellings, key=lambda form: Postfix.similarity(form, old))
        conventions = self._model.target.language.conventions
        marks = conventions.accelerator_marks if conventions else ""
        if text[:start].rstrip(marks)[-1:].isalpha() and old.islower() and new.istitle():
            new = new.lower()  # it ends a compound
        elif old[0].isupper() and not old.isupper() and new.islower():
            new = new[0].upper() + new[1:]
        inner = [text[a:b] for a, b in self._markup if start < a < end]
        for place, mark in enumerate(old if not inner else ""):
            if mark in marks and old[place + 1].isalnum():
                at = max(new.lower().find(old[place + 1].lower()), 0)
                return new[:at] + mark + new[at:]
        opening = "".join(tag for tag in inner if not tag.startswith("</"))
        return opening + new + "".join(tag for tag in inner if tag.startswith("</"))


def _places_of_letters(text: str, markup: Sequence[Span], sentence: Prepared) -> list[list[int]]:
    """Return for each token the places in the text of its characters, unless it is a mark."""
    hidden = {place for start, end in markup for place in range(start, end)}
    typed = "".join("\0" if place in hidden else letter for place, letter in enumerate(text))
    words = [word if any(map(str.isalnum, word)) else "" for word in sentence.surfaces]
    owners = [place for place, word in enumerate(words) for _ in word]
    places: list[list[int]] = [[] for _ in sentence.surfaces]
    for block in Indel.opcodes("".join(words), typed).as_matching_blocks():
        for step in range(block.size):
            places[owners[block.a + step]].append(block.b + step)
    return places
