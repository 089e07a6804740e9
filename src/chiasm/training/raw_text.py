"""Reading raw parallel text as words, with its form set aside (see `text/form/`)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import ranges, starts_of
from chiasm.model.model import Side
from chiasm.text.corpus import Sentences
from chiasm.text.form.accelerators import MARKS, take_accelerator, usual_marks
from chiasm.text.form.endings import Endings, bodies, body_length
from chiasm.text.form.invisible import without_invisible
from chiasm.text.language import sample_of
from chiasm.text.markup.masking import copied_patterns, masked
from chiasm.text.markup.shapes import CopiedShapes
from chiasm.text.raw_language import RawLanguage
from chiasm.text.vocabulary import decode

_PAIRS_FOR_SHAPES = 30_000
_FEWEST_FOR_FORM = 200  # pairs
_WORD = re.compile(rf"[\w{MARKS}]+")
_MARKED_WORD = re.compile(rf"[^\W_]*[{MARKS}][^\W_]+")


class TokenizedText(NamedTuple):
    source: Side
    target: Side
    source_text: Sentences
    target_text: Sentences  # with any further target text after the pairs'
    endings: Endings | None = None


def _without_accelerators(
    lines: Sequence[str], translations: Sequence[str], copied: CopiedShapes
) -> list[str]:
    """Return the lines as a model reads them.

    A marked word that occurs nowhere else is a word, and no name, if its translation marks another.
    """
    marks = usual_marks(lines)

    @cache
    def words() -> set[str]:
        return {word for line in lines for word in _WORD.findall(line.lower()) if word.isalnum()}

    def bare(line: str, translation: str) -> str:
        marked = _MARKED_WORD.findall(translation)
        is_translated = len(marked) == 1 and marked[0] not in line

        def is_word(word: str) -> bool:
            return word not in line if is_translated else word.lower() in words()

        text, _ = take_accelerator(without_invisible(line), marks, is_word)
        patterns = copied_patterns(copied.patterns, line, text)
        return masked(text, "auto", lambda word: word.lower() in words(), patterns)

    others = [*translations, *[""] * (len(lines) - len(translations))]
    return list(map(bare, lines, others))


def _cut(text: Sentences, parts: Sequence[slice]) -> Sentences:
    firsts, stops = np.array([(part.start, part.stop) for part in parts], np.int64).reshape(-1, 2).T
    places = ranges(text.starts[:-1] + firsts, stops - firsts)
    return Sentences(words=text.words[places], starts=starts_of(stops - firsts))


def read_raw_text(
    sources: Sequence[str],
    targets: Sequence[str],
    codes: tuple[str | None, str | None],
    main_pairs: int | None = None,
) -> TokenizedText:
    """Learn both languages and their conventions. `targets` may go on after the last source.

    The first `main_pairs` alone say how text is typed, if they are enough: other corpora have
    other quotation marks and accelerators.
    """
    is_enough = main_pairs is not None and _FEWEST_FOR_FORM <= main_pairs < len(sources)
    own = main_pairs if is_enough else None
    samples = (
        sample_of(side[: own or len(sources)], _PAIRS_FOR_SHAPES) for side in (sources, targets)
    )
    copied = CopiedShapes.learn(list(zip(*samples, strict=True)))
    bare = _without_accelerators(sources, targets[: len(sources)], copied)
    source, source_words, source_text = RawLanguage.from_lines(bare, codes[0], sources[:own])
    forms = source.truecaser.forms
    names = {form for form in forms.words() if form.istitle() and form.lower() not in forms}
    bare = _without_accelerators(targets, sources, copied)
    target, target_words, target_text = RawLanguage.from_lines(bare, codes[1], targets[:own], names)

    def pairs() -> Iterator[tuple[list[str], list[str]]]:
        return zip(
            decode(source_words, source_text), decode(target_words, target_text), strict=False
        )

    parts = [bodies(*pair) for pair in pairs()]
    further = decode(target_words, target_text.between(len(sources), len(targets)))
    return TokenizedText(
        Side(replace(source, copied=copied), source_words),
        Side(replace(target, copied=copied), target_words),
        _cut(source_text, [ours for ours, _ in parts]),
        _cut(
            target_text,
            [*(theirs for _, theirs in parts), *(slice(0, body_length(line)) for line in further)],
        ),
        Endings.learn(islice(pairs(), own)),
    )
