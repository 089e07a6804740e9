"""N-best lists without errors. What fails a check gives way to the next best, or is mended."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chiasm.checks.fault import Fault
from chiasm.checks.table import faults_of
from chiasm.formats.unit import Unit
from chiasm.text.markup.masking import mode_of
from chiasm.text.trees.tree import Tree
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.drafting.exact_match import left_undone
from chiasm.translation.drafting.knowledge import knowledge_of
from chiasm.translation.drafting.messages import MessageLists
from chiasm.translation.result import Translation

#: How far down the list a translation without errors is looked for.
_RUNNERS_UP = 20


class CheckedLists:
    """Safe to share between threads. Tokenised text is left as the decoder gives it."""

    def __init__(self, setup: Setup, messages: MessageLists) -> None:
        self._model, self._messages = setup.model, messages
        is_raw = mode_of(setup.model.source.language) == "auto"
        self._knowledge = knowledge_of(setup) if is_raw else None

    def nbest(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int,
        trees: Sequence[Tree] | None,
    ) -> Iterator[list[Translation]]:
        """Yield up to `k` translations of each unit. If all have errors, it gets its source."""
        lists = self._messages.nbest(units, k, threads, first_line, trees)
        for place, (unit, found) in enumerate(zip(units, lists, strict=True)):
            own_trees = trees and trees[place : place + 1]
            yield self._sound(unit, found) or self._mended(unit, found[0], own_trees)[:k]

    def _sound(self, unit: Unit, found: list[Translation]) -> list[Translation]:
        """Note each translation's faults, and keep those that may be written.

        A correction may: whoever taught it was warned of its errors.
        """
        if self._knowledge is None:
            return found
        for result in found:
            result.faults = faults_of(replace(unit, target=result.text), self._knowledge)
        return [r for r in found if r.origin == "learned" or not _errors(r)]

    def _mended(
        self, unit: Unit, best: Translation, trees: Sequence[Tree] | None
    ) -> list[Translation]:
        """Look further down the list, and then decode again with the words at fault copied."""
        [wider] = self._messages.nbest([unit], _RUNNERS_UP, trees=trees)
        if sound := self._sound(unit, wider):
            return sound
        spans = {own.source_span for result in wider for own in _errors(result) if own.source_span}
        if spans:
            copied = (_pattern_of(unit.source[start:end]) for start, end in sorted(spans))
            guarded = replace(unit, patterns=(*unit.patterns, *copied))
            [mended] = self._messages.nbest([guarded], _RUNNERS_UP, trees=trees and [Tree()])
            if sound := self._sound(unit, mended):
                return sound
        return [left_undone(self._model, unit.source, _errors(best))]


def _pattern_of(text: str) -> re.Pattern[str]:
    """Return a pattern that finds a text, but not within a longer word or number."""
    return re.compile(rf"(?<![0-9A-Za-z]){re.escape(text)}(?![0-9A-Za-z])")


def _errors(result: Translation) -> list[Fault]:
    return [fault for fault in result.faults if fault.is_error]
