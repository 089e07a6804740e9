"""Text that is left in the source language."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from chiasm.checks.dates import is_java_pattern
from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import readings_of
from chiasm.formats.unit import Unit
from chiasm.text.language_codes import base_language
from chiasm.text.segmentation import UNSPACED_LETTERS
from chiasm.text.span import Span

_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]+")
_WORD = regex.compile(r"(?<![^\s(])[\p{L}\p{M}][\p{L}\p{M}'’]*+(?=[.,:;!?…)]*+(?:\s|\Z))")
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”|«[^«»]*»|\*[^*]+\*|(?<!\w)\'[^\']*\'')
#: In words that start with no capital, as names do. A whole copy needs fewer than a part.
_FEWEST_IN_COPY, _FEWEST_IN_RUN = 2, 4


def check_untranslated(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    language = base_language(knowledge.target_language)
    if unit.is_verbatim or (language and language == base_language(knowledge.source_language)):
        return
    source, target = (reading.prose for reading in readings_of(unit))
    if source.strip() == target.strip():
        if _is_sentence(source, language) and not is_java_pattern(unit.source):
            yield Fault(
                "warning", f"{quoted(unit.source)} is the same as the source. Translate it."
            )
    elif span := _unspaced_run(source, target, language) or _copied_run(source, target):
        words = quoted(unit.target[slice(*span)])
        yield Fault("warning", f"{words} is left as in the source. Translate it.", None, span)


def _is_sentence(text: str, language: str | None) -> bool:
    """The first word's capital says nothing, so it counts as an ordinary word."""
    if _UNSPACED.search(text):
        return language not in ("zh", "ja")
    words = _WORD.findall(text)
    plain = [w for w in words[1:] if not w[0].isupper() and len(w) > 2]
    return bool(plain) and len(plain) + (not words[0].isupper()) >= _FEWEST_IN_COPY


def _unspaced_run(source: str, target: str, language: str | None) -> Span | None:
    """Find Chinese or Japanese of the source in a target that is mostly in another script."""
    if target.isascii() or language in ("zh", "ja", "ko"):
        return None
    runs = list(_UNSPACED.finditer(target))
    if not language and 2 * sum(len(run[0]) for run in runs) > sum(map(str.isalpha, target)):
        return None
    return next((run.span() for run in runs if run[0] in source), None)


def _copied_run(source: str, target: str) -> Span | None:
    """Find a row of ordinary words that both have, outside quotation marks."""
    words = source.split()
    if len(words) < _FEWEST_IN_RUN or len(set(words) & set(target.split())) < _FEWEST_IN_RUN - 1:
        return None
    ours = _WORD.findall(_QUOTATION.sub(" ", source))
    neighbours = set(pairwise(ours))
    run: list[regex.Match[str]] = []
    for word in _WORD.finditer(target):
        if run and ((run[-1][0], word[0]) not in neighbours or word.start() > run[-1].end() + 1):
            if _is_long(run):
                break
            run = []
        run.append(word)
    return (run[0].start(), run[-1].end()) if _is_long(run) else None


def _is_long(run: list[regex.Match[str]]) -> bool:
    return sum(not word[0][0].isupper() and len(word[0]) > 1 for word in run) >= _FEWEST_IN_RUN
