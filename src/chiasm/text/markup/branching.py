"""Strings that hold several texts, each of which is translated alone."""

from collections.abc import Callable, Iterator
from typing import Protocol

from chiasm.text.markup.choices import parse_choices
from chiasm.text.markup.icu import parse_message
from chiasm.text.markup.machine_values import is_machine_value
from chiasm.text.markup.rows import Row, parse_row
from chiasm.text.span import Span


class Branching(Protocol):
    @property
    def spans(self) -> list[Span]:
        """The stretches of syntax, in which no sentence ends."""

    def texts(self) -> Iterator[str]:
        """Yield what there is to translate, without outer white space."""

    def written(self, translate: Callable[[str], str]) -> str:
        """Spell the string with each of its `texts` translated."""


def copied_whole(text: str) -> Branching:
    """Return a string as one that has nothing to translate."""
    return Row(text, [(0, len(text))])


def branching_of(text: str) -> Branching | None:
    """Take a string apart. Return None if it is one text."""
    if is_machine_value(text):
        return copied_whole(text)
    return parse_message(text) or parse_choices(text) or parse_row(text)


def paired_texts(source: str, target: str) -> list[tuple[str, str]]:
    """List the branches of two choices or rows, if they have the same number, and several."""
    ours = parse_choices(source) or parse_row(source)
    if ours is None or parse_message(source):
        return []
    theirs = parse_choices(target) or parse_row(target)
    sources, targets = list(ours.texts()), list(theirs.texts()) if theirs else []
    return list(zip(sources, targets, strict=True)) if len(sources) == len(targets) > 1 else []
