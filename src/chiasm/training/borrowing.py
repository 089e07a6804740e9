"""Choosing what to learn from other programs' compiled catalogues.

A system may have millions of their words. The catalogues that are most like the main text are
taken first, and later ones give only the pairs that have a word which is still rare.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from chiasm.formats.unit import Unit
from chiasm.text.form.accelerators import take_accelerator, usual_marks
from chiasm.training.inputs.path_kinds import is_compiled
from chiasm.training.parallel_text import ParallelText, text_of_units

#: In source words: up to the first, every pair is taken, and after the second none.
_FREE_WORDS, _MOST_WORDS = 150_000, 400_000
_RARE = 5  # occurrences
_LONGEST = 40  # words
#: A catalogue with more than this share of its pairs in the main text is the project's own.
_OWN_SHARE = 0.5
_WORD = re.compile(r"[^\W\d_]+")
#: The columns of a command's help, and placeholders that only one program has.
_NO_PROSE = re.compile(r"\t|\S   |^-+\w|%[A-Z]{2}|\$[({]?\w")


def borrowed(text: ParallelText, main: ParallelText | None) -> ParallelText | None:
    """Thin out the text's compiled catalogues, and keep the rest. Return None if nothing stays."""
    by_file = defaultdict(list)
    for unit in text.units:
        by_file[unit.file].append(unit)
    catalogues = [by_file.pop(name) for name in list(by_file) if is_compiled(Path(name))]
    if not catalogues:
        return text
    known = set(zip(main.sources, main.targets, strict=True)) if main else set()
    words = {word for source, _ in known for word in _words(source)}
    plain = [list(_plain(units)) for units in catalogues if not _is_own(units, known)]
    plain.sort(key=lambda units: -_likeness(units, words))
    kept = [unit for units in by_file.values() for unit in units]
    kept += _informative(unit for units in plain for unit in units)
    return text_of_units(text.name, kept) if kept else None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _is_own(units: Sequence[Unit], known: set[tuple[str, str]]) -> bool:
    """The project's installed release would give held-out pairs away, and has outdated wording."""
    return sum((unit.source, unit.target) in known for unit in units) > _OWN_SHARE * len(units)


def _plain(units: Sequence[Unit]) -> Iterator[Unit]:
    """Yield a catalogue's translated prose, without the accelerators of its program."""
    marks = usual_marks([unit.source for unit in units])

    def bare(text: str) -> str:
        has_mark = any(mark in text for mark in marks)
        return take_accelerator(text, marks, lambda w: not w.isupper())[0] if has_mark else text

    for unit in units:
        if not _NO_PROSE.search(unit.source) and unit.source.count(" ") < _LONGEST:
            source, target = bare(unit.source), bare(unit.target)
            if source != target:
                yield replace(unit, source=source, target=target, context="")


def _likeness(units: Sequence[Unit], known: set[str]) -> float:
    """Return the share of known words. If none is known, return that of labels and sentences."""
    if not known:
        return sum(unit.source[0].isupper() for unit in units) / (len(units) + 1)
    words = [word for unit in units for word in _words(unit.source)]
    return sum(word in known for word in words) / (len(words) + 1)


def _informative(units: Iterable[Unit]) -> Iterator[Unit]:
    counts, total, seen = Counter[str](), 0, set()
    for unit in units:
        words, key = _words(unit.source), (unit.source, unit.target, unit.file)
        is_wanted = total < _FREE_WORDS or any(counts[word] < _RARE for word in words)
        if words and is_wanted and key not in seen:
            seen.add(key)
            counts.update(words)
            total += len(words)
            yield unit
        if total >= _MOST_WORDS:
            return
