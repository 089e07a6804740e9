"""Finding an XLIFF's sentences in their file again, without the model that divided it.

They are found by their order and their text, since a CAT tool may change ids, the numbers of inline
codes and white space, and may move codes at either end out of a sentence.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from chiasm.formats.xliff.review.sentence import (
    OBSOLETE,
    Sentence,
    code_numbers,
    renumbered,
    restored,
    without_numbers,
)
from chiasm.jobs.reading import INLINE_CODE
from chiasm.translation.paragraphs import Paragraph, ParagraphSplitter

_ID = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})")
_PIECE = re.compile(rf"{INLINE_CODE.pattern}|\S")
_TAG = re.compile(r"<[^<>]*>")


def place_in_id(sentence: Sentence) -> tuple[int, int] | None:
    """Return the numbers of its unit and of itself, if it has the id that chiasm gave it."""
    found = _ID.fullmatch(sentence.unit.id)
    return (int(found[1]), int(found[2])) if found else None


def in_order(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Return those that the source had when the XLIFF was last written, in its order."""
    live = [own for own in sentences if not own.unit.id.startswith(OBSOLETE)]
    return (
        sorted(live, key=lambda own: place_in_id(own) or ())
        if all(map(place_in_id, live))
        else live
    )


def take_paragraph(
    text: str, waiting: deque[Sentence], splitter: ParagraphSplitter
) -> tuple[Paragraph, list[Sentence]] | None:
    """Take from the front the sentences that make up a text. If they do not, take none."""
    pieces = list(_PIECE.finditer(text))
    keys = [_key(piece[0]) for piece in pieces]
    key, owners = "".join(keys), [p for p, own in zip(pieces, keys, strict=True) for _ in own]
    spans, taken, passed, at = [], [], [], 0
    while at < len(key):
        wanted = _key(waiting[0].unit.source) if waiting else ""
        if wanted and key.startswith(wanted, at):
            spans.append((owners[at].start(), owners[at + len(wanted) - 1].end()))
            taken.append(waiting.popleft())
            passed.append(taken[-1])
            at += len(wanted)
        elif tag := _TAG.match(key, at):
            at = tag.end()
        elif waiting and is_structure(waiting[0]):
            passed.append(waiting.popleft())
        else:
            break
    if at < len(key) or not taken:
        waiting.extendleft(reversed(passed))
        return None
    return _paragraph(text, spans, splitter), taken


def is_structure(sentence: Sentence) -> bool:
    """Tell whether it holds only codes, as the units do that Trados puts between segments."""
    return not INLINE_CODE.sub("", sentence.unit.source + sentence.unit.target).strip()


def spelled_for(source: str, sentence: Sentence) -> Sentence:
    """Give a sentence its file's own source, and its target that source's codes."""
    unit = sentence.unit
    numbers = dict(zip(code_numbers(unit.source), code_numbers(source), strict=False))
    target = restored(renumbered(unit.target, numbers), source)
    return replace(sentence, unit=replace(unit, source=source, target=target))


def _key(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", without_numbers(text)).split())


def _paragraph(
    text: str, spans: Sequence[tuple[int, int]], splitter: ParagraphSplitter
) -> Paragraph:
    sentences = [text[start:end] for start, end in spans]
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
    return Paragraph(splitter, text[: spans[0][0]], sentences, [*gaps, ""], text[spans[-1][1] :])
