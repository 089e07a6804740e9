"""The words that a memory nearly always translates in one way, and targets that depart from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chiasm.checks.comparison import Departure, Word
from chiasm.kernels.arrays import Array
from chiasm.model.model import Examples, Sides
from chiasm.text.compounds import is_modifier
from chiasm.translation.comparing.stem_links import Stems
from chiasm.translation.comparing.words import Token, folded

Weighed = Sequence[tuple[Token, Word]]

_MOST_EXCEPTIONS = 0.1
#: A long text has many chances of an exception. This bounds their share times its words.
_PER_TEXT = 0.7
#: A short word with a greater share of the memory's text is part of the grammar.
_COMMON, _LONG_WORD = 0.005, 4
#: A word with a smaller share may be a term, however short it is or loosely it is linked.
_RARE = 0.001
#: The evidence of a word that is linked regularly, as terms are, when it has no counterpart.
_MISSED = -1.0
#: In words, how far from its expected place a term's translation is looked for.
_REACH = 3


class _Usual(NamedTuple):
    spelling: str
    #: Its own, and those of its parts.
    stems: frozenset[int]
    #: Of the source word's occurrences, and one more, the share that is not linked to it.
    exceptions: float


class UsualTerms:
    """`here` and `there` are the places of the two ends of each link."""

    def __init__(
        self, sides: Sides, examples: Examples, stems: Stems, here: Array, there: Array
    ) -> None:
        self._sides, self._stems = sides, stems
        self._counts = np.bincount(examples.source.words, minlength=len(sides.source.vocabulary))
        order = np.argsort(examples.source.words[here], kind="stable")
        self._linked, self._here = examples.source.words[here[order]], here[order]
        self._targets = examples.target.words[there[order]]
        self._target_stems = stems.text.words[there[order]]
        self._usual = cache(self._find)

    def _find(self, id: int) -> _Usual | None:
        links = slice(*np.searchsorted(self._linked, [id, id + 1]))
        stems = self._target_stems[links]
        if not len(stems):
            return None
        stem = int(np.bincount(stems).argmax())
        count = len(np.unique(self._here[links][stems == stem]))
        exceptions = 1 - count / (int(self._counts[id]) + 1)
        if exceptions > _MOST_EXCEPTIONS:
            return None
        forms = Counter(self._targets[links][stems == stem].tolist())
        target = self._sides.target
        form = max(forms, key=lambda w: (not is_modifier(target.vocabulary.word(w)), forms[w]))
        if not (letters := folded(spelling := target.spell(form)))[:1].isalpha():
            return None
        is_short = max(len(letters), len(self._sides.source.spell(id))) < _LONG_WORD
        if is_short and self._stems.share(stem) > _COMMON:
            return None
        return _Usual(spelling, self._stems.within(letters), exceptions)

    def departures(self, source: Weighed, target: Weighed) -> Iterator[Departure]:
        """Yield each term once. One that is copied, or translated as it has been, is no fault."""
        present = {id for token, _ in target for id in self._stems.within(token.letters)}
        spare = [place for place, own in enumerate(target) if self._is_spare(*own)]
        for place, (token, word) in enumerate(source):
            if word.has_counterpart or word.is_markup:
                continue
            usual = self._usual(self._sides.source.vocabulary.id(token.spelling))
            if not usual or usual.exceptions * len(source) > _PER_TEXT or usual.stems & present:
                continue
            present |= usual.stems
            expected = (place + 0.5) * len(target) / len(source) - 0.5
            nearest = min(spare, key=lambda other: abs(other - expected), default=None)
            if nearest is None:
                yield Departure(token.span, usual.spelling, None)
            elif abs(nearest - expected) <= _REACH:
                yield Departure(token.span, usual.spelling, target[nearest][0].span)

    def _is_spare(self, token: Token, word: Word) -> bool:
        """Say whether a word of the target may be a term, and stands for none of the source's."""
        if word.has_counterpart or word.is_markup or token.letters.isdecimal():
            return False
        share = self._stems.share(self._stems.id(token.letters))
        is_grammar = share > _COMMON and len(token.letters) < _LONG_WORD
        return share <= _RARE or (word.evidence <= _MISSED and not is_grammar)
