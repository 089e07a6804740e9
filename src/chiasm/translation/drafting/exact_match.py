"""A translation that came whole: from the memory, the corrections or an engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from chiasm.checks.fault import Fault
from chiasm.formats.draft import Origin
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.text.markup.masking import mode_of
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.result import Translation
from chiasm.translation.step import Step

#: The words around a changed term may no longer agree with it.
_WHEN_AMENDED = 0.85


def exact_match(
    model: Model, source: str, text: str, origin: Origin, make_rule: Callable[[], WrittenRule]
) -> Translation:
    """Return `text` as a translation of one step, whose rule is made when it is needed."""
    if mode_of(model.source.language) == "auto":  # the outer white space is the source's
        text = source.replace(source.strip(), text, 1)
    return Translation(
        model,
        text,
        0.0,
        origin,
        _WholeTrace(" ".join(source.split()), make_rule, Match(source.strip(), text.strip(), 1.0)),
    )


def amended_match(
    model: Model, match: Match, text: str, make_rule: Callable[[], WrittenRule]
) -> Translation:
    """Return an exact match in which a term was changed. It is no longer a person's own work."""
    source = match.source.strip()
    trace = _WholeTrace(
        " ".join(source.split()), make_rule, replace(match, source=source), confidence=_WHEN_AMENDED
    )
    return Translation(model, match.source.replace(source, text, 1), 0.0, "decoder", trace)


def whole_reply(
    model: Model,
    source: str,
    text: str,
    make_rule: Callable[[], WrittenRule],
    match: Match | None,
    confidence: float,
) -> Translation:
    """Return an engine's reply as a translation of one step."""

    def its_rule() -> WrittenRule:
        return replace(make_rule(), count=0, origin="engine")

    trace = _WholeTrace(" ".join(source.split()), its_rule, match, confidence=confidence)
    return Translation(model, text, 0.0, "engine", trace)


def left_undone(model: Model, source: str, errors: Sequence[Fault]) -> Translation:
    """Return the source as its own translation, with the errors of the draft that it replaces."""
    words = tuple(source.split())
    rule = WrittenRule(words, words, {}, tuple((i, i) for i in range(len(words))), origin="unknown")
    trace = _WholeTrace(" ".join(words), lambda: rule, None, confidence=0.0)
    return Translation(model, source, 0.0, "decoder", trace, errors)


@dataclass
class _WholeTrace:
    source_text: str
    make_rule: Callable[[], WrittenRule]
    match: Match | None
    unknown_words: list[str] = field(default_factory=list)
    features: dict[str, float] = field(default_factory=dict)
    left_out_count: int = 0
    confidence: float = 1.0
    has_omission: bool = False

    @cached_property
    def _rule(self) -> WrittenRule:
        return self.make_rule()

    @property
    def source_words(self) -> list[str]:
        return list(map(str, self._rule.source))

    @property
    def target_words(self) -> list[str]:
        return list(map(str, self._rule.target))

    @cached_property
    def derivation(self) -> tuple[Step, ...]:
        return (Step(self._rule, 0, len(self._rule.source), ()),)

    @cached_property
    def alignment(self) -> list[tuple[int, int]]:
        return list(self._rule.links)
