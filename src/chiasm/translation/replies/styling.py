"""Points of form in which the memory may know better than the engine.

None is applied until held-out text has shown that it saves edits.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from chiasm.text.form.conventions import Conventions
from chiasm.translation.replies.mending import final_marks_at, places_in_markup

_QUOTATION = re.compile(r'"([^"]+)"|„([^„“”]+)[“”]|“([^“”]+)”|«([^«»]+)»|»([^«»]+)«')
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")


class Guide(NamedTuple):
    """What a reply is styled by."""

    own: str  # the grammar's draft
    conventions: Conventions
    patterns: Sequence[re.Pattern[str]]


def _quotes(text: str, guide: Guide) -> str:
    held, quotes = places_in_markup(text, guide.patterns), guide.conventions.quotes

    def restyled(found: re.Match[str]) -> str:
        if not quotes or held & {found.start(), found.end() - 1}:
            return found[0]
        return quotes[0] + found[0][1:-1].strip() + quotes[1]

    return _QUOTATION.sub(restyled, text)


def _apostrophes(text: str, guide: Guide) -> str:
    held, usual = places_in_markup(text, guide.patterns), guide.conventions.apostrophe
    return _APOSTROPHE.sub(lambda found: found[0] if found.start() in held else usual, text)


def _final_marks(text: str, guide: Guide) -> str:
    return text[: final_marks_at(text)] + guide.own[final_marks_at(guide.own) :]


def _first_letter(text: str, guide: Guide) -> str:
    """Give the first word the case that it has in the grammar's draft, if that opens with it."""
    ours, theirs = (own.partition(" ")[0] for own in (guide.own, text))
    return ours + text[len(theirs) :] if ours.lower() == theirs.lower() else text


#: By the name under which a model keeps the edits that each has saved.
STYLES: dict[str, Callable[[str, Guide], str]] = {
    "style_quotes": _quotes,
    "style_apostrophes": _apostrophes,
    "style_final_marks": _final_marks,
    "style_first_letter": _first_letter,
}
