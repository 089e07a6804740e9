"""The ordinary words that a draft has left in the source language, or dropped.

The memory's word links say what is ordinary. A name or a loanword that its translators copy may be
copied, and a function word that they drop or render in many ways may be dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from unicodedata import east_asian_width

import regex

from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON, Lexicon
from chiasm.model.parts.match_index import stem_of
from chiasm.text.case_pattern import CasePattern
from chiasm.text.language import Language
from chiasm.text.raw_language import RawLanguage
from chiasm.text.tokenizer import as_letters
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.rule_sources.fuzzy_matches import same_words_confidence
from chiasm.translation.trace import TracedText

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]*")
#: Of a word's uses, the share that makes a translation or a copy one of its usual ones.
_USUAL = 0.1
#: A link that has less of its source word's uses is noise, unless it is usual for its target.
_LEAST_SUPPORT = 0.03
#: A word may be dropped if the memory has it often, and links under this share of its uses.
_OFTEN, _LINKED = 10, 0.6
#: So may a short one, unless it is nearly always linked and has a main translation, as `not` has.
_LONGEST_FUNCTION_WORD, _NEARLY_ALWAYS, _MAIN = 4, 0.85, 0.4
#: A language capitalises its nouns if this share of its commonest words has a capital.
_COMMONEST, _CAPITALISED = 300, 0.25


def has_omission(model: Model, source: Segment, draft: TracedText) -> bool:
    """A translator's own wording has none. A model without a lexicon cannot tell."""
    if (lexicon := LEXICON.of(model)) is None or same_words_confidence(draft) is not None:
        return False
    judge = _Judge(model, lexicon, source, draft)
    return any(
        judge.is_omitted(place)
        for place, word in enumerate(source.surfaces)
        if _WORD.fullmatch(word) and place not in source.placeholders and place not in source.terms
    )


class _Judge:
    def __init__(self, model: Model, lexicon: Lexicon, source: Segment, draft: TracedText) -> None:
        self._model, self._lexicon, self._source = model, lexicon, source
        self._words = [word.lower() for word in draft.target_words]
        self._links: dict[int, list[int]] = defaultdict(list)
        for i, j in draft.alignment:
            self._links[i].append(j)
        self._link_counts = Counter(j for _, j in draft.alignment)

    def is_omitted(self, place: int) -> bool:
        word, targets = self._source.surfaces[place].lower(), self._links[place]
        if any(self._words[j] == word for j in targets):
            return self._is_ordinary(place) and not self._is_usually_copied(place)
        if any(self._link_counts[j] == 1 and self._words[j][:1].isalnum() for j in targets):
            return False
        if self._is_function_word(place) or self._has_support(place, self._words):
            return False
        kept = [self._has_support(place, target) for target in self._precedents(place)]
        return 2 * sum(kept) >= len(kept)

    def _precedents(self, place: int) -> Iterator[Sequence[str]]:
        """Yield the targets of the fuzzy matches that have a word beside the same neighbour."""
        tokens = self._source.body
        bigrams = set(pairwise(tokens[max(place - 1, 0) : place + 2]))
        for match in self._source.matches():
            if not bigrams.isdisjoint(pairwise(match.pair.source)):
                yield match.pair.target

    def _id(self, place: int) -> int:
        return self._lexicon.source_stems.id(stem_of(self._source.tokens[place]))

    def _translations(self, place: int) -> dict[str, float]:
        """Return the stems that translate a word's, each with its share of the word's uses."""
        spell, rows = self._lexicon.target_stems.word, self._lexicon.stems.translations
        return {
            spell(id): ours
            for id, ours, theirs in rows(self._id(place))
            if ours >= _LEAST_SUPPORT or theirs >= _USUAL
        }

    def _is_ordinary(self, place: int) -> bool:
        """Say whether a word is neither a symbol nor, by its capitals, a name."""
        source, word = self._source, self._source.surfaces[place]
        if word.lower() == word.upper():  # its script has no case
            return True
        if len(word) < 3 or not (word.islower() or word.istitle()):
            return len(word) > 3 and source.case is CasePattern.UPPER and len(source.body) > 2
        is_opening = not any(map(str.isalpha, "".join(source.surfaces[max(place - 3, 0) : place])))
        return (
            word.islower()
            or is_opening
            or source.case is CasePattern.TITLE
            or source.tokens[place] in self._model.source.vocabulary
            or _capitalises_nouns(self._model.source.language)
        )

    def _is_usually_copied(self, place: int) -> bool:
        word, target = self._source.surfaces[place], self._model.target
        shares = self._translations(place)
        if shares.get(stem_of(word), 0.0) < _USUAL and max(shares.values(), default=0.0) >= _MAIN:
            return False
        is_known = isinstance(target.language, RawLanguage) and target.language.truecaser.knows(
            word
        )
        return is_known or word in target.vocabulary

    def _is_function_word(self, place: int) -> bool:
        stems, id = self._lexicon.stems, self._id(place)
        word = self._source.surfaces[place]
        size = sum(3 if east_asian_width(letter) == "W" else 1 for letter in word)
        if size > _LONGEST_FUNCTION_WORD:
            return bool(stems.linked_sources[id] < _LINKED and stems.source_counts[id] >= _OFTEN)
        main = max(self._translations(place).values(), default=0.0)
        least = _LINKED if word.istitle() else _NEARLY_ALWAYS
        return bool(main < _MAIN or stems.linked_sources[id] < least)

    def _has_support(self, place: int, words: Sequence[str]) -> bool:
        """Say whether a target has the word or a translation of it, even within a compound."""
        stems, text = set(map(stem_of, words)), as_letters(words)
        return stem_of(self._source.tokens[place]) in stems or any(
            stem in stems or (ours >= _USUAL and len(stem) > 3 and stem in text)
            for stem, ours in self._translations(place).items()
        )


def _capitalises_nouns(language: Language) -> bool:
    if not isinstance(language, RawLanguage):
        return False
    forms, counts = language.truecaser.forms, language.truecaser.counts
    ids = counts[:_COMMONEST].nonzero()[0].tolist()
    return sum(forms.word(id).istitle() for id in ids) > _CAPITALISED * len(ids)
