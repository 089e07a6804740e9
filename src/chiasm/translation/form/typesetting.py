"""Giving a draft's words their form, as the memory has it: marks, spaces and the accelerator.

No word is added or removed, so that links and tags keep their places. A mark that has to go becomes
empty, and a no-break space becomes part of a word.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from chiasm.text.form.accelerators import Accelerator, with_accelerator
from chiasm.text.form.apostrophes import opens_with_vowel
from chiasm.text.form.conventions import Conventions
from chiasm.text.form.endings import body_length
from chiasm.text.form.notations import Notation, notations
from chiasm.text.form.paired_marks import CLOSING_QUOTE, OPENING_QUOTE, unpaired
from chiasm.text.language import Spelling
from chiasm.text.tokenizer import JOINER, plain
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.form.restoring import Word

_HYPHEN = f"{JOINER}-{JOINER}"
_STYLED = re.compile("[“”']")
_TAB = re.compile(r"\t|\\t")


def in_form(
    conventions: Conventions | None,
    segment: Segment,
    words: Sequence[Word],
    spelling: Spelling,
    links: Sequence[tuple[int, int]],
) -> Spelling:
    """Return the spelling of a draft's words, with the form that was set aside put back."""
    if conventions is None or not words:
        return spelling
    draft = _Draft(conventions, segment, words, spelling)
    draft.remove_stray_marks()
    draft.capitalise_lines(links)
    draft.elide()
    if segment.markup.accelerator:
        draft.add_accelerator(segment.markup.accelerator, links)
    draft.style_marks()
    draft.add_no_break_spaces(links)
    draft.add_opening_mark()
    return draft.texts, draft.spaces


class _Draft:
    def __init__(
        self, conventions: Conventions, segment: Segment, words: Sequence[Word], spelling: Spelling
    ) -> None:
        self._conventions, self._segment, self._words = conventions, segment, words
        self._tokens = [w if isinstance(w, str) else segment.tokens[w] for w in words]
        self._body_length = len(words) - len(segment.ending.closing)
        self.texts, self.spaces = list(spelling[0]), list(spelling[1])

    def remove_stray_marks(self) -> None:
        """Remove half a pair that the source has not, a hyphen that joins nothing, and a final
        mark before the final mark."""
        body = self._tokens[: self._body_length]
        stray = unpaired(body)
        if stray and unpaired(self._segment.tokens):
            stray = set()
        stray.update(self._loose_hyphens())
        if self._segment.ending.closing:
            stray.update(range(body_length(body), len(body)))
        for place in sorted(stray):
            if place + 1 < self._body_length:
                self.spaces[place + 1] = place > 0 and any(self.spaces[place : place + 2])
            self.texts[place], self.spaces[place] = "", False

    def _loose_hyphens(self) -> list[int]:
        """Return the places of those at an edge of the draft, or after another or an opening."""
        if _HYPHEN not in self._words:
            return []
        source, last = self._segment.surfaces[: len(self._segment.body)], self._body_length - 1
        if not source or "-" in (source[0], source[-1]) or ("-", "-") in pairwise(source):
            return []
        return [
            place
            for place, word in enumerate(self._words[: last + 1])
            if word == _HYPHEN
            and (place in (0, last) or self.texts[place - 1].endswith(("-", "“", "(")))
        ]

    def capitalise_lines(self, links: Sequence[tuple[int, int]]) -> None:
        """Open a line with a capital after a break, if the source does."""
        segment = self._segment
        places = [place for place in segment.breaks if segment.surfaces[place].istitle()]
        if not places:
            return
        ordered = sorted(links, reverse=True)
        firsts = dict(
            zip((i for i, _ in ordered), accumulate((j for _, j in ordered), min), strict=True)
        )
        for first in (firsts[place] for place in places if place in firsts):
            if isinstance(self._words[first], str) and self.texts[first].islower():
                self.texts[first] = self.texts[first].capitalize()

    def elide(self) -> None:
        """Shorten a word before a vowel, and restore one that is short before a consonant."""
        elisions = self._conventions.elisions
        for place, (word, following) in enumerate(pairwise(self.texts) if elisions else ()):
            is_word = isinstance(self._words[place], str)
            if not (is_word and following[:1].isalpha() and following[1:] == following[1:].lower()):
                continue
            if opens_with_vowel(following) and (short := elisions.get(word.lower())):
                self.texts[place] = word[: len(short)] + self._conventions.apostrophe
                self.spaces[place + 1] = False
            elif (
                word.endswith("'")
                and not opens_with_vowel(following)
                and following[0] not in "hHyYœ"
            ):
                full = [key for key, short in elisions.items() if short == word[:-1].lower()]
                if full:
                    self.texts[place], self.spaces[place + 1] = word[:-1] + full[0][-1], True

    def add_accelerator(self, accelerator: Accelerator, links: Sequence[tuple[int, int]]) -> None:
        """Put it into the label, and not into a shortcut."""
        segment, end = self._segment, self._label_length(links)
        held = {place for place, word in enumerate(self._words) if word in segment.placeholders}
        keys = set(range(end, len(self.texts))).union(
            *(
                row.places
                for row in notations(self.texts, self.spaces)
                if row.notation is Notation.SHORTCUT
            )
        )
        marked = with_accelerator(self.texts, held | keys, accelerator)
        if marked and not self._conventions.brackets_accelerators:
            self.texts = marked
        else:
            last = max(body_length(self._tokens[:end]) - 1, 0)
            self.texts[last] += f"({accelerator.mark}{accelerator.letter.upper()})"

    def _label_length(self, links: Sequence[tuple[int, int]]) -> int:
        """Return the number of words before the last tab, after which a menu shows a shortcut."""
        rows = zip(self._segment.markup.elements, self._segment.held, strict=True)
        tabs = [held.start for element, held in rows if _TAB.search(element.opening.text)]
        first = min((j for i, j in links if tabs and i >= tabs[-1]), default=0)
        return first if any(map(str.isalpha, "".join(self.texts[:first]))) else self._body_length

    def style_marks(self) -> None:
        """Write quotation marks and apostrophes as the memory does, or else as the source does."""
        if not _STYLED.search("".join(self._tokens)):
            return
        source = self._segment
        quotes = self._conventions.quotes or [
            source.surfaces[source.tokens.index(mark)] if mark in source.tokens else '"'
            for mark in (OPENING_QUOTE, CLOSING_QUOTE)
        ]
        for place, token in enumerate(self._tokens):
            if token == OPENING_QUOTE and self.texts[place]:
                self.texts[place] = quotes[0]
                self.spaces[place + 1 : place + 2] = [False] * (place + 1 < len(self.spaces))
            elif token == CLOSING_QUOTE and self.texts[place]:
                self.texts[place], self.spaces[place] = quotes[1], False
            elif "'" in token and isinstance(self._words[place], str):
                self.texts[place] = self.texts[place].replace("'", self._conventions.apostrophe)

    def add_no_break_spaces(self, links: Sequence[tuple[int, int]]) -> None:
        typed = self._segment.no_break_spaces
        if not (typed or self._conventions.before_marks or self._conventions.after_words):
            return
        kept = {
            j + 1: typed[i + 1] for i, j in links if i + 1 in typed and self._is_bound(i, j, links)
        }
        for place in range(1, len(self.texts)):
            if not self.spaces[place]:
                continue
            is_free = place not in kept and self._words[place] not in self._segment.placeholders
            if is_free and (space := self._conventions.before_marks.get(self.texts[place][:1])):
                self.texts[place], self.spaces[place] = space + self.texts[place], False
            elif space := kept.get(place) or self._conventions.space_after(self._tokens[place - 1]):
                self.texts[place - 1] += space
                self.spaces[place] = False

    def _is_bound(self, source: int, target: int, links: Sequence[tuple[int, int]]) -> bool:
        """Say whether the no-break space after a source word belongs after this target word."""
        return (source + 1, target + 1) in links or self._segment.surfaces[source][-1].isdigit()

    def add_opening_mark(self) -> None:
        for mark in self._segment.ending.opening:
            if mark not in self._tokens:
                self.texts[0] = plain(mark) + self.texts[0]
