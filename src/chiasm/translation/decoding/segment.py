"""A line as the decoder reads it, with all that its translation must be given back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from chiasm.text.form.endings import Ending
from chiasm.text.glossary import TERM, TermFinder
from chiasm.text.language import Language, Prepared
from chiasm.text.markup.masking import (
    NO_MARKUP,
    Markup,
    Placeholder,
    measure,
    read_apart,
)
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.span import Span
from chiasm.translation.fuzzy.match import LinkedMatch


@dataclass(frozen=True)
class Constraints:
    """What the user asks of every translation."""

    patterns: tuple[re.Pattern[str], ...] = ()
    terms: TermFinder | None = None


NO_CONSTRAINTS = Constraints()


@dataclass(frozen=True)
class Segment(Prepared):
    """A placeholder is one token, and so is a term. Places are those of tokens."""

    markup: Markup = NO_MARKUP
    line: str = field(default="", kw_only=True)  # as it was given
    placeholders: dict[int, Placeholder] = field(default_factory=dict)
    #: Each term's translation.
    terms: dict[int, Prepared] = field(default_factory=dict)
    #: The tokens inside each element of the markup.
    held: tuple[range, ...] = ()
    #: The tokens that only markup parts from the one before.
    seams: frozenset[int] = frozenset()
    #: The spans that are constituents, if the sentence was parsed.
    constituents: frozenset[Span] = frozenset()
    #: What tells it from other uses of the same text, such as PO's `msgctxt`.
    context: str = ""
    #: The kind of no-break space before a token.
    no_break_spaces: dict[int, str] = field(default_factory=dict)
    #: How many of the last tokens are final marks that the search does not see, and what they give.
    final_count: int = 0
    ending: Ending = field(default_factory=Ending)
    #: Returns the closest units of the memory and the corrections, best first.
    matches: Callable[[], list[LinkedMatch]] = field(default=list, compare=False)

    @property
    def breaks(self) -> list[int]:
        """The tokens before which a line or a column ends."""
        rows = zip(self.markup.elements, self.held, strict=True)
        places = (held.start for element, held in rows if not held and element.opening.is_spacing)
        return [place for place in places if 0 < place < len(self.body)]

    @property
    def body(self) -> list[str]:
        """The tokens that are searched."""
        return self.tokens[: len(self.tokens) - self.final_count]


def typed_words(language: Language, line: str) -> list[str]:
    """Return a word for each token that a model sees: a placeholder is one, and a tag is none."""
    text, markup = read_apart(language, line)
    return segment_of(language.prepare(text), markup, ()).surfaces


def held_tokens(markup: Markup, bounds: Sequence[int]) -> tuple[range, ...]:
    """Return the tokens inside each element. `bounds` has the offsets of all their edges."""
    held = []
    for element in markup.elements:
        start, end = element.opening.offset, (element.closing or element.opening).offset
        first = bisect_right(bounds, start) - 1
        held.append(range(first, bisect_left(bounds, end) if end > start else first))
    return tuple(held)


def segment_of(sentence: Prepared, markup: Markup, terms: Sequence[Prepared]) -> Segment:
    """Join a sentence, prepared from the masked text, with its markup and its terms."""
    tokens, surfaces, spaces = sentence.tokens, list(sentence.surfaces), list(sentence.spaces)
    if not (markup.follows_words or terms):
        return Segment(tokens, surfaces, sentence.marked, spaces, sentence.case, markup)
    bounds = list(accumulate(map(measure, surfaces), initial=0))
    places = [place for place, token in enumerate(tokens) if token == PLACEHOLDER]
    placeholders = dict(zip(places, markup.placeholders, strict=False))
    for place, placeholder in placeholders.items():
        surfaces[place] = placeholder.text
    starts = {offset: place for place, offset in enumerate(bounds[:-1])}
    seams = frozenset(starts[offset] for offset in markup.seams if offset in starts)
    for place in seams:
        spaces[place] = False
    places = [place for place, token in enumerate(tokens) if token == TERM]
    return Segment(
        tokens,
        surfaces,
        sentence.marked,
        spaces,
        sentence.case,
        markup,
        placeholders,
        dict(zip(places, terms, strict=True)),
        held_tokens(markup, bounds),
        seams,
        no_break_spaces={
            starts[at]: kind for at, kind in markup.no_break_spaces.items() if at in starts
        },
    )
