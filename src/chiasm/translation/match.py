"""A translation that was looked up whole, in the memory or among the corrections."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.text.markup.masking import mode_of
from chiasm.translation.derivation import Step
from chiasm.translation.result import Translation

#: Makes the one rule that has the whole pair.
RuleMaker = Callable[[], WrittenRule]


class Match(Translation):
    """Its derivation is one step, it has no features, and its score is 0."""

    def __init__(
        self,
        model: Model,
        source: str,
        text: str,
        origin: Literal["memory", "learned"],
        make_rule: RuleMaker,
    ) -> None:
        self._model, self._segment, self._make_rule = model, source, make_rule
        if mode_of(model.source.language) == "auto":  # the outer white space is the source's
            text = source.replace(source.strip(), text, 1)
        self.text, self.score, self.origin = text, 0.0, origin

    @cached_property
    def _whole(self) -> WrittenRule:
        return self._make_rule()

    @property
    def source_text(self) -> str:
        return " ".join(self._segment.split())

    @property
    def source_words(self) -> list[str]:
        return list(map(str, self._whole.source))

    @property
    def target_words(self) -> list[str]:
        return list(map(str, self._whole.target))

    @property
    def unknown_words(self) -> list[str]:
        return []

    @property
    def left_out_count(self) -> int:
        return 0

    @cached_property
    def features(self) -> dict[str, float]:
        return {}

    @cached_property
    def derivation(self) -> tuple[Step, ...]:
        return (Step(self._whole, 0, len(self._whole.source), ()),)

    @cached_property
    def alignment(self) -> list[tuple[int, int]]:
        return list(self._whole.links)
