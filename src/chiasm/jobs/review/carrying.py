"""Carrying a reviewer's work over from an earlier XLIFF, wherever its sentences have moved."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import groupby

from chiasm.formats.unit import Unit
from chiasm.formats.xliff.review.sentence import OBSOLETE, Sentence, code_numbers, without_numbers
from chiasm.jobs.review.locating import in_order, place_in_id, take_paragraph
from chiasm.translation.paragraphs import Paragraph, ParagraphSplitter

_TAG_OR_SPACE = re.compile(r"<[^<>]*>|\s+")


class EarlierReview:
    def __init__(self, sentences: Sequence[Sentence] = ()) -> None:
        self._sentences = sentences
        self._paragraphs = {}
        for _, group in groupby(in_order(sentences), lambda own: (place_in_id(own) or [own])[0]):
            own = list(group)
            if any(sentence.is_touched for sentence in own):
                self._paragraphs[_words("".join(s.unit.source for s in own))] = own

    def paragraph(self, text: str, splitter: ParagraphSplitter) -> Paragraph | None:
        """Divide a text as it was when a person worked on it. The model may divide it otherwise."""
        own = self._paragraphs.get(_words(text), ())
        found = take_paragraph(text, deque(own), splitter) if own else None
        return found[0] if found else None

    def carried_to(self, units: Sequence[Unit]) -> tuple[dict[str, Sentence], list[Sentence]]:
        """Return by the new ids the sentences that a person has touched, and then the obsolete."""
        pairs = _partners([sentence.unit for sentence in self._sentences], units)
        kept, lost = {}, list[Sentence]()
        for place, sentence in enumerate(self._sentences):
            if sentence.is_touched and place in pairs:
                kept[units[pairs[place]].id] = _moved(sentence, units[pairs[place]])
            elif sentence.is_touched:
                unit = replace(sentence.unit, id=f"{OBSOLETE}{len(lost) + 1}")
                lost.append(replace(sentence, unit=unit))
        return kept, lost


def _words(text: str) -> str:
    return _TAG_OR_SPACE.sub("", without_numbers(text))


def _partners(old: Sequence[Unit], new: Sequence[Unit]) -> dict[int, int]:
    """Pair the places of equal sources. Their contexts and neighbours tell repeats apart."""
    pairs: dict[int, int] = {}
    ours, theirs = _descriptions(old), _descriptions(new)
    # From the most telling to the least: the source, its context, the one before, the one after.
    for parts in (0, 1, 2, 3), (0, 1, 2), (0, 1, 3), (0, 1), (0, 2, 3), (0,):
        taken, free = set(pairs.values()), defaultdict[object, deque[int]](deque)
        for place, own in enumerate(theirs):
            if place not in taken:
                free[tuple(own[part] for part in parts)].append(place)
        for place, own in enumerate(ours):
            if place not in pairs and (found := free.get(tuple(own[part] for part in parts))):
                pairs[place] = found.popleft()
    return pairs


def _descriptions(units: Sequence[Unit]) -> list[tuple[object, ...]]:
    texts = ["", *(" ".join(without_numbers(unit.source).split()) for unit in units), ""]
    return [
        (texts[place + 1], (unit.context, unit.plural_form), texts[place], texts[place + 2])
        for place, unit in enumerate(units)
    ]


def _moved(sentence: Sentence, unit: Unit) -> Sentence:
    """Give a sentence a new id, and its codes the numbers that they now have in their file."""
    assert sentence.element is not None
    numbers = dict(zip(code_numbers(sentence.unit.source), code_numbers(unit.source), strict=True))
    element = deepcopy(sentence.element)
    for code in element.iter("{*}g", "{*}x"):
        id = code.get("id", "")
        code.set("id", numbers.get(id, id))
    return replace(sentence, unit=replace(sentence.unit, id=unit.id), element=element)
