"""Typed target text, as lattices of the tokens that could have been written so.

A state is a count of letters, where spaces are none and a placeholder is one. So a word may be
matched whole or as a compound, and text without spaces in any segmentation.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np

from chiasm.kernels.arrays import Array, Int32s
from chiasm.model.model import Model
from chiasm.search.constrained.lattice import ANYTHING, DEAD, FREE, Lattice
from chiasm.text.case_pattern import CasePattern
from chiasm.text.characters import text_of
from chiasm.text.corpus import FIRST_WORD
from chiasm.text.form.endings import body_length
from chiasm.text.markup.masking import mode_of, read_apart
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.tokenizer import JOINER
from chiasm.translation.constrained.spellings import Spellings, Spelt, folded
from chiasm.translation.decoding.batch import SentenceBatch
from chiasm.translation.decoding.segment import Constraints, segment_of

#: A source in one of these patterns passes it on to every word.
_RECASING = (CasePattern.LOWER, CasePattern.TITLE, CasePattern.UPPER)
#: In letters: of a part of a word, and of the stem and the ending of a word.
_SHORTEST_PART, _SHORTEST_STEM, _LONGEST_ENDING = 4, 3, 3


def _spellings(model: Model, tokens: Iterable[tuple[int, str]]) -> Iterator[Spelt]:
    language = model.target.language
    spell = text_of if mode_of(language) == "char" else language.plain
    for id, token in tokens:
        text = spell(token)
        yield Spelt(folded(text), id, text, token.endswith(JOINER), token.startswith(JOINER))


def vocabulary_spellings(model: Model) -> Spellings:
    words = model.target.vocabulary.words()
    return Spellings(_spellings(model, enumerate(words[FIRST_WORD:], FIRST_WORD)))


def _own_spellings(model: Model, batch: SentenceBatch) -> Spellings:
    """Spell what only this sentence can write. A copy is written as its source was typed."""
    targets, sentence, size = batch.targets, batch.sentences[0], len(model.target.vocabulary)
    ids = set(batch.numbered.rules.targets.words.unpacked().tolist())
    ids.update(batch.numbered.copies.words.tolist())
    tokens = list(_spellings(model, ((id, targets.word(id)) for id in ids if id >= size)))
    for place, copy in enumerate(batch.numbered.copies):
        if len(copy) == 1 and place not in sentence.terms and place not in sentence.placeholders:
            surface = unicodedata.normalize("NFC", sentence.surfaces[place])
            tokens.append(Spelt(folded(surface), int(copy[0]), surface))
    return Spellings(tokens)


class Dictation:
    """What was typed of the translation of a batch's one sentence. Places are those of tokens."""

    def __init__(
        self,
        model: Model,
        vocabulary: Spellings,
        batch: SentenceBatch,
        text: str,
        constraints: Constraints,
    ) -> None:
        language, self._source = model.target.language, batch.sentences[0]
        self._indexes = vocabulary, _own_spellings(model, batch)
        self._is_raw = mode_of(language) == "auto"
        if self._is_raw:
            text = unicodedata.normalize("NFC", text).lstrip()
            if self._source.ending.opening and text[:1] in "¿¡":
                text = text[1:]  # which the search does not write
        masked, markup = read_apart(language, text, constraints.patterns)
        prepared = language.prepare(masked)
        self.typed = segment_of(prepared, markup, ())
        self._text = "".join(prepared.surfaces)
        self._letters = folded(self._text)
        #: The state before each token, and after the last.
        self.cuts = list(accumulate(map(len, prepared.surfaces), initial=0))
        self._is_cut = set(self.cuts)
        self._joints = {  # inside compounds
            cut
            for cut, token in zip(self.cuts[1:], prepared.marked, strict=True)
            if token.endswith(JOINER) and token[0].isalpha()
        }
        self._spaced = {c for c, space in zip(self.cuts, prepared.spaces, strict=False) if space}
        self._spaces = [*sorted(self._spaced), len(self._letters) + 1]
        self.has_spaces = not self._is_raw or getattr(language, "segmenter", None) is None
        #: The last word may go on, unless something that is no part of a word was typed after it.
        self.is_unfinished = bool(prepared.tokens) and text.endswith(prepared.surfaces[-1])

    @property
    def last_word(self) -> int:
        """Return the place at which the last word starts, though it be a compound."""
        place = len(self.cuts) - 2
        while self.cuts[place] in self._joints:
            place -= 1
        return place

    def whole(self) -> Iterator[Lattice]:
        """Yield the lattice of targets that may be written as this text, and then a narrower one.

        The second has only the tokens whose own case and spacing are those of the text.
        """
        stop = self._body_end()
        yield Lattice.of(self._arcs(0, stop, self._may_be_written), stop + 1, stop)
        if self._is_raw:
            yield Lattice.of(self._arcs(0, stop, self._is_as_typed, hyphens=False), stop + 1, stop)

    def opening(self, place: int = 0) -> Lattice:
        """Return the lattice of targets that open with this text, from one of its tokens on."""
        first, last = self.cuts[place], len(self._letters)
        if first == last:
            return ANYTHING
        arcs = self._arcs(first, last, self._may_be_written)
        starts = {first, *arcs[:, 2].tolist()}
        arcs[arcs[:, 2] == last, 2] = FREE
        stop = self._body_end() if first <= self._body_end() < last else DEAD
        every = np.concatenate([arcs, *self._unfinished_arcs(starts, keeps_case=True)])
        return Lattice.of(every, last + 1, stop).replace(first=first)

    def loose(self) -> tuple[Lattice, set[int]]:
        """Return a lattice of words like the typed ones, and the words that are just like them.

        It is for aligning. Case and endings may differ, and its states need not be connected.
        """
        last = len(self._letters)
        arcs = self._arcs(0, last, self._is_like, is_connected=False)
        starts = {*self.cuts, *arcs[:, 2].tolist()}
        arcs[arcs[:, 2] == last, 2] = FREE
        rows = [arcs, *self._unfinished_arcs(starts, keeps_case=False)]
        exact = set(np.concatenate(rows)[:, 1].tolist())
        for start, stop in pairwise(self.cuts):
            stem = self._letters[start : min(max(start + _SHORTEST_STEM, stop - 2), stop)]
            for index in self._indexes if len(stem) >= _SHORTEST_STEM else ():
                longest = stop - start + _LONGEST_ENDING
                like = index.tokens[index.opening_with(stem)]
                rows.append(_rows(start, [t.id for t in like if len(t.key) <= longest], stop))
        return Lattice.of(np.concatenate(rows), last + 1), exact

    def words_for_last_token(self) -> Int32s:
        """Return the tokens that open as the last one does, unless it is finished."""
        rows = self._unfinished_arcs(set(self.cuts[-2:]), keeps_case=True)
        words = np.concatenate([own[:, 1] for own in rows]) if rows else np.empty(0)
        return words.astype(np.int32)

    def _body_end(self) -> int:
        """Return the state before the final marks, if the source's own were set aside."""
        return self.cuts[body_length(self.typed.tokens) if self._source.ending.closing else -1]

    def _run_end(self, start: int, last: int) -> int:
        """Return how far a token that starts here may reach."""
        space = self._spaces[bisect_right(self._spaces, start)]
        return min(space, last, start + max(index.longest for index in self._indexes))

    def _arcs(
        self,
        first: int,
        last: int,
        fits: Callable[[Spelt, int], bool],
        is_connected: bool = True,
        hyphens: bool = True,
    ) -> Array:
        """Return a row for each token that has the letters after a state, and `fits` there.

        With `hyphens`, a compound's part takes one after it, as in writing where it cannot join.
        """
        arcs, reached = [], {first} if is_connected else set(self.cuts)
        for start in range(first, last):
            if start not in reached and is_connected:
                continue
            letters = self._letters[start : self._run_end(start, last)]
            if start not in reached and len(letters) <= _SHORTEST_PART:
                continue
            for index in self._indexes:
                for token in index.in_front_of(letters):
                    if fits(token, start):
                        end = start + len(token.key)
                        end += hyphens and _is_part(token) and letters[end - start :][:1] == "-"
                        reached.add(end)
                        arcs.append((start, token.id, end))
        return np.array(arcs, np.int64).reshape(-1, 3)

    def _ends_word(self, state: int) -> bool:
        return state in self._is_cut and state not in self._joints

    def _is_like(self, token: Spelt, start: int) -> bool:
        """Say whether a token is a whole word here, or a long enough part of one."""
        is_whole = start in self._is_cut and self._ends_word(start + len(token.key))
        return (
            is_whole or not self.has_spaces or (self._is_raw and len(token.key) >= _SHORTEST_PART)
        )

    def _may_be_written(self, token: Spelt, start: int) -> bool:
        end, typed = start + len(token.key), self._text[start : start + len(token.key)]
        if (
            self.has_spaces
            and not (token.leans_right and self._is_raw)
            and not self._ends_word(end)
        ):
            return False
        if self._is_raw and (token.leans_right or not token.text.isalpha()):
            return True
        if self._keeps_case(start):
            return token.text == typed
        return token.text[1:] == typed[1:] or self._source.case in _RECASING

    def _is_as_typed(self, token: Spelt, start: int) -> bool:
        end = start + len(token.key)
        if not self._may_be_written(token, start):
            return False
        if (token.leans_left and start in self._spaced) or (
            token.leans_right and end in self._spaced
        ):
            return False
        if token.text[0].isalnum():
            is_recased = start == 0 or start in self._joints or self._source.case in _RECASING
            return is_recased or token.leans_right or token.text == self._text[start:end]
        touches_left = start not in self._spaced and self._text[start - 1 : start].isalnum()
        touches_right = end not in self._spaced and self._text[end : end + 1].isalnum()
        is_joined = token.leans_left >= touches_left and token.leans_right >= touches_right
        return is_joined or not self.has_spaces

    def _keeps_case(self, start: int) -> bool:
        """Say whether a token here is written in its own case. A sentence's first is not."""
        if not self._is_raw:
            return True
        follows_word = start in self._spaced and self._text[start - 1] not in ".!?:" + PLACEHOLDER
        is_inside = follows_word and any(map(str.isalpha, self._text[max(0, start - 3) : start]))
        return is_inside and self._source.case not in _RECASING and not self._source.held

    def _unfinished_arcs(self, starts: set[int], keeps_case: bool) -> list[Array]:
        """Return the arcs of the tokens that the last letters may be the opening of."""
        rows, last = [], len(self._letters)
        for start in sorted(starts) if self.is_unfinished else ():
            is_inside = self.has_spaces and start < self.cuts[self.last_word]
            if start >= last or is_inside or self._run_end(start, last) < last:
                continue
            typed = self._text[start:]
            for index in self._indexes:
                run = index.opening_with(self._letters[start:])
                ids: Array = index.ids[run]
                if keeps_case and not self._is_raw:
                    ids = ids[[token.text.startswith(typed) for token in index.tokens[run]]]
                elif keeps_case and typed[0].isalpha() and self._keeps_case(start):
                    ids = ids[(index.initials[run] == ord(typed[0])) | (index.initials[run] == 0)]
                rows.append(_rows(start, ids, FREE))
        return rows


def _is_part(token: Spelt) -> bool:
    return token.leans_right and token.text.isalpha()


def _rows(state: int, words: Array | list[int], end: int) -> Array:
    rows = np.empty((len(words), 3), np.int64)
    rows[:, 0], rows[:, 1], rows[:, 2] = state, words, end
    return rows
