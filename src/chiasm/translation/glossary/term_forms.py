"""The inflected forms of a glossary's translations that the training text has.

A form shares a stem with the glossary's translation, word by word, and is linked to the term in
the training pairs. No language's endings are known here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from chiasm.kernels.arrays import Int64s
from chiasm.model.model import Examples, Model, Side
from chiasm.text.corpus import UNKNOWN_WORD, Sentences
from chiasm.text.glossary import Term
from chiasm.text.markup.masking import mode_of
from chiasm.text.tokenizer import join

_SHORTEST_STEM = 3
_LONGEST_ENDING = 4
#: A word of this length may lose two letters to an ending, as `ścieżka` does in `ścieżek`.
_LONG_WORD = 6
#: Of a form's occurrences. `Daten` looks like a form of `Datei`, but seldom translates `file`.
_LEAST_LINKED_SHARE = 0.1
_MOST_OCCURRENCES = 5000


class TermForms:
    """Safe to share between threads. A term's forms are found when it is first met."""

    def __init__(self, model: Model) -> None:
        self._model = model
        #: The forms of a term other than the glossary's own, the most frequent first.
        self.of = cache(self._find)

    @cached_property
    def _examples(self) -> Examples | None:
        return None if self._model.examples is None else self._model.examples.unpacked()

    def _find(self, term: Term) -> list[str]:
        model, examples = self._model, self._examples
        if examples is None or mode_of(model.target.language) != "auto":
            return []
        given = model.target.language.prepare(term.target)
        tokens = model.source.language.prepare(term.source).tokens
        starts = _occurrences(model.source, examples.source, tokens)
        stride = 1 + len(starts) // _MOST_OCCURRENCES
        counts = Counter(
            tuple(model.target.vocabulary.word(id).lower() for id in words)
            for start in starts[::stride].tolist()
            for words in _linked_runs(examples, start, len(tokens), len(given.tokens))
        )
        forms = []
        for run, count in counts.most_common():
            words = list(map(_inflected, given.surfaces, map(model.target.language.plain, run)))
            if all(words) and words != given.surfaces:
                seen = len(_occurrences(model.target, examples.target, run))
                if count * stride >= _LEAST_LINKED_SHARE * seen:
                    forms.append(join(words, given.spaces))
        return list(dict.fromkeys(forms))


def _inflected(given: str, seen: str) -> str:
    """Return `given` with the ending of `seen`, or "" if the two do not share a stem."""
    if given.lower() == seen:
        return given
    stem = max(n for n in range(len(given) + 1) if seen.startswith(given[:n].lower()))
    shortest = max(_SHORTEST_STEM, len(given) - (2 if len(given) >= _LONG_WORD else 1))
    is_form = stem >= shortest and len(seen) - stem <= _LONGEST_ENDING
    return given[:stem] + seen[stem:] if is_form and not any(map(str.isdigit, given + seen)) else ""


def _occurrences(side: Side, text: Sentences, tokens: Sequence[str]) -> Int64s:
    """Return where in `text.words` the tokens start, with or without capitals."""

    def ids(token: str) -> list[int]:
        spellings = token, token.lower(), token.capitalize()
        return list(set(map(side.vocabulary.id, spellings)) - {UNKNOWN_WORD})

    starts = np.flatnonzero(np.isin(text.words, ids(tokens[0])))
    ends = text.starts[np.searchsorted(text.starts, starts, "right")]
    starts = starts[starts + len(tokens) <= ends]
    for offset, token in enumerate(tokens[1:], 1):
        starts = starts[np.isin(text.words[starts + offset], ids(token))]
    return starts


def _linked_runs(examples: Examples, start: int, length: int, width: int) -> Iterator[list[int]]:
    """Yield each run of `width` target words that has a link to the source words from `start`."""
    pair = int(np.searchsorted(examples.source.starts, start, "right")) - 1
    first, target = start - int(examples.source.starts[pair]), examples.target[pair].tolist()
    linked = {j for i, j in examples.links[pair] if first <= i < first + length}
    for place in range(len(target) - width + 1):
        if not linked.isdisjoint(range(place, place + width)):
            yield target[place : place + width]
