"""Joining what was typed, unchanged, to the rest of a translation that opens much like it."""

import re
import unicodedata
from collections import Counter

from rapidfuzz.distance import Indel

from chiasm.text.form.accelerators import MARKS
from chiasm.text.markup.placeholders import MarkupKind, find_markup
from chiasm.translation.constrained.spellings import folded
from chiasm.translation.decoding.segment import Segment

#: In letters: how far from the typed length the end of the typed part is looked for.
_REACH = 60
_CLOSING = re.compile(r"</?([\w:.-]+).*", re.DOTALL)


def _tags(text: str) -> list[range]:
    return [range(m.start, m.end) for m in find_markup(text) if m.kind is MarkupKind.TAG]


def _letters(text: str, skipped: list[range], marks: str) -> tuple[str, list[int]]:
    """Return what is compared of a text, and the place after each of its characters."""
    hidden = {place for span in skipped for place in span}
    rows = [
        (part, place + 1)
        for place, character in enumerate(text)
        if not (character.isspace() or character in marks or place in hidden)
        for part in unicodedata.normalize("NFD", folded(character))
    ]
    return "".join(part for part, _ in rows), [end for _, end in rows]


def _joined(prefix: str, rest: str) -> str:
    return prefix + (rest.lstrip() if prefix[-1:].isspace() else rest)


def rest_after(prefix: str, text: str, marks: str = "") -> str | None:
    """Return what follows the prefix, if the text has it but for case, spaces and `marks`."""
    if text.startswith(prefix):
        return text[len(prefix) :]
    (typed, _), (written, ends) = _letters(prefix, [], marks), _letters(text, [], marks)
    return text[ends[len(typed) - 1] if typed else 0 :] if written.startswith(typed) else None


def continued(prefix: str, text: str) -> str | None:
    """Return the prefix and the rest of a stored translation, if that opens with the same words."""
    mark = next((mark for mark in MARKS if text.count(mark) == 1), "")
    rest = rest_after(prefix.rstrip(), text, mark)
    if rest is None or (prefix.strip() and prefix[-1].isspace() and rest[:1].isalnum()):
        return None
    return spliced(prefix, text, mark)


def _rest_after_like(prefix: str, text: str, marks: str) -> str:
    """Cut the text where it is most like the prefix.

    The rest has no tag that was typed, and closes none that the user left out.
    """
    typed_tags, tags = _tags(prefix), _tags(text)
    (typed, _), (written, ends) = _letters(prefix, typed_tags, marks), _letters(text, tags, marks)
    middle = min(len(typed), len(written))
    lengths = range(max(0, middle - _REACH), min(middle + _REACH, len(written)) + 1)
    length = min(lengths, key=lambda n: (Indel.distance(typed, written[:n]), abs(n - middle)))
    cut = ends[length - 1] if length else 0
    untyped = Counter(text[tag.start : tag.stop] for tag in tags)
    untyped.subtract(prefix[tag.start : tag.stop] for tag in typed_tags)
    kept, skipped = [], Counter[str]()  # the text after the cut; the closing tags not to write
    for tag in tags:
        spelling = text[tag.start : tag.stop]
        if tag.start < cut and untyped[spelling] > 0:
            untyped[spelling] -= 1
            skipped[_CLOSING.sub(r"</\1>", spelling)] += 1 if spelling[1] != "/" else -1
        elif tag.start >= cut and (untyped[spelling] <= 0 or skipped[spelling] > 0):
            skipped[spelling] -= 1
            kept.append(text[cut : tag.start])
            cut = tag.stop
    return "".join(kept) + text[cut:]


def accelerator_mark(source: Segment) -> str:
    return source.markup.accelerator.mark if source.markup.accelerator else ""


def spliced(prefix: str, text: str, mark: str = "") -> str:
    """Return the prefix, and the rest of the text. `mark` is the one accelerator's."""
    rest = rest_after(prefix, text, mark)
    if rest is None:
        rest = _rest_after_like(prefix, text, mark)
    if mark and not text.startswith(prefix) and prefix.count(mark) >= text.count(mark):
        rest = re.sub(rf" ?\({mark}\w\)|{mark}(?=\w)", "", rest, count=1)
    return _joined(prefix, rest)


def _source_tags(source: Segment) -> list[str]:
    tags = (tag for each in source.markup.elements for tag in (each.opening, each.closing))
    return [tag.text.strip() for tag in tags if tag and tag.text.strip()]


def words_only(prefix: str, source: Segment) -> str:
    """Take out the source's tags and accelerator, which half a sentence would be misread with."""
    for tag in _source_tags(source):
        prefix = prefix.replace(tag, " ", 1)
    mark = accelerator_mark(source)
    return re.sub(rf"{mark}(?=\w|$)", "", prefix, count=1) if mark else prefix


def with_markup_finished(prefix: str, source: Segment) -> str:
    """Finish any tag or placeholder of the source that the prefix ends inside of."""
    pieces = Counter([*(each.text for each in source.markup.placeholders), *_source_tags(source)])
    if prefix.endswith(tuple(pieces)):
        return prefix
    started = [
        (length, piece)
        for piece, count in pieces.items()
        if prefix.count(piece) < count
        for length in range(1, min(len(piece), len(prefix) + 1))
        if prefix.endswith(piece[:length]) and not piece[:length].isalnum()
    ]
    length, piece = max(started, key=lambda row: row[0], default=(0, ""))
    return prefix + piece[length:]
