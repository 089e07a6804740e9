"""The changes that a reply needs to pass the checks. All else stays as the engine wrote it."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from chiasm.checks.accelerators import check_accelerator
from chiasm.checks.fault import Fault
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import Unit
from chiasm.model.model import Model
from chiasm.text.form.accelerators import Accelerator, with_accelerator
from chiasm.text.form.conventions import Conventions
from chiasm.text.markup.placeholders import find_markup

_DIGITS = re.compile(r"\d+")
_DIGITS_OF_NAME = re.compile(r"(?:[A-Za-z]-?|%)(\d+)")
_TOKEN = re.compile(r"\w+|\S")
#: Not that of `. ::`, by which reStructuredText hides the colons.
_BREAKING_SPACE = re.compile(r"(?<=\S)(?!(?<=[.!?]) ::) (?=([:;?!%–—»])(?!\w))|(?<=«) ")
_FINAL_MARKS = re.compile(r"[\s.:…!?。：！？]*+")


def places_in_markup(text: str, patterns: Sequence[re.Pattern[str]]) -> set[int]:
    return {place for item in find_markup(text, patterns) for place in range(item.start, item.end)}


def final_marks_at(text: str) -> int:
    """Return where the marks start that end a text."""
    found = _FINAL_MARKS.match(text[::-1])
    return len(text) - (found.end() if found else 0)


def with_outer_space(text: str, source: str) -> str:
    before, _, after = split_outer_space(source)
    return before + text.strip() + after


def with_no_break_spaces(
    text: str, conventions: Conventions, patterns: Sequence[re.Pattern[str]]
) -> str:
    """Keep a line from breaking before a mark, where the memory does."""
    held = places_in_markup(text, patterns) if conventions.before_marks else set()

    def space(found: re.Match[str]) -> str:
        usual = conventions.before_marks.get(found[1] or "»", " ")
        return " " if held & {found.start(), found.end()} else usual

    return _BREAKING_SPACE.sub(space, text)


def with_source_accelerator(unit: Unit, model: Model, knowledge: Knowledge) -> str:
    """Return the target with one accelerator if the source has one, and with none otherwise."""
    text, language = unit.target, model.target.language
    _, wanted = model.source.language.without_accelerator(unit.source)
    if wanted is None:
        bare, stray = language.without_accelerator(text)
        return bare if stray and stray.mark not in unit.source else text
    while faults := list(check_accelerator(replace(unit, target=text), knowledge)):
        if (second := faults[0].target_span) is None:
            return _marked(text, wanted, language.conventions, knowledge.patterns + unit.patterns)
        text = text[: second[0]] + text[second[0] + 1 :]
    return text


def _marked(
    text: str,
    accelerator: Accelerator,
    conventions: Conventions | None,
    patterns: Sequence[re.Pattern[str]],
) -> str:
    """Put the accelerator into the label, and not into a shortcut after a tab."""
    label, tab, shortcut = text.partition("\t")
    held, words = places_in_markup(label, patterns), list(re.finditer(r"\w+|\W", label))
    closed = {number for number, word in enumerate(words) if word.start() in held}
    marked = with_accelerator([word[0] for word in words], closed, accelerator)
    if not marked or (conventions and conventions.brackets_accelerators):
        end = final_marks_at(label)
        marked = [label[:end], f"({accelerator.mark}{accelerator.letter.upper()})", label[end:]]
    return "".join(marked) + tab + shortcut


def repairs(unit: Unit, faults: Sequence[Fault], own: str) -> Iterator[str]:
    """Yield targets that may be free of these faults. `own` is the grammar's draft."""
    source, text = unit.source, unit.target
    if any(fault.is_error or fault.check == "names" for fault in faults):
        yield _renumbered(text, source, _DIGITS.findall(source))
    for fault in faults:
        if fault.source_span is None:
            continue
        piece = source[slice(*fault.source_span)]
        if fault.target_span and fault.check == "placeholders":
            yield text[: fault.target_span[0]] + piece + text[fault.target_span[1] :]
        elif not fault.target_span:
            yield from _with_piece(text, piece, own)


def with_digits_of_names(text: str, source: str) -> str:
    """Put back the digits of `SRTM-1` or `%0.4f`, which no check takes for a number."""
    return _renumbered(text, source, set(_DIGITS_OF_NAME.findall(source)))


def _renumbered(text: str, source: str, runs: Container[str]) -> str:
    """Put back one of these runs of digits, if it alone has changed. A number's marks stay."""
    ours, theirs = (Counter(_DIGITS.findall(own)) for own in (source, text))
    lost, added = list((ours - theirs).elements()), list((theirs - ours).elements())
    if len(lost) != 1 or len(added) != 1 or theirs[added[0]] > 1 or lost[0] not in runs:
        return text
    return _DIGITS.sub(lambda run: lost[0] if run[0] == added[0] else run[0], text)


def _with_piece(text: str, piece: str, own: str) -> Iterator[str]:
    """Put a lost piece between the two words that the grammar has on its sides."""
    tokens = list(_TOKEN.finditer(text))
    words = ["", *(token[0] for token in tokens), ""]
    for found in re.finditer(re.escape(piece), own):
        before, after = own[: found.start()], own[found.end() :]
        sides = ["", *_TOKEN.findall(before)][-1], [*_TOKEN.findall(after), ""][0]
        gaps = [n for n in range(len(tokens) + 1) if (words[n], words[n + 1]) == sides]
        if len(gaps) == 1 and Indel.normalized_similarity(text, own) > 0.5:
            start = tokens[gaps[0] - 1].end() if gaps[0] else 0
            end = tokens[gaps[0]].start() if gaps[0] < len(tokens) else len(text)
            spaced = (
                before[len(before.rstrip()) :] + piece + after[: len(after) - len(after.lstrip())]
            )
            yield text[:start] + spaced + text[end:]
