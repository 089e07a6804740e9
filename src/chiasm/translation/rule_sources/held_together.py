"""Words that stay together: what marks or tags enclose, a line, and a number with its unit."""

import re
from collections.abc import Iterator
from functools import lru_cache
from types import MappingProxyType

from typing_extensions import Self

from chiasm.grammar.build import iter_rules
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.form.paired_marks import halves, side_of
from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.span import Span
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

_UNIT = re.compile(r"[kKMGT]i?B|[kKMG]?(?:Hz|W|bps)|[kcmµ]?[mg]|m[slLV]|px|pt|[dp]pi|fps|dB|V|kWh")
_FEWEST_USES = 2
_LONGEST_SYMBOL = 3  # a memory may write a unit its own way, as `Mo` or `кг`, but not spell it out


class HeldTogether(RuleSource):
    """Charges for a rule whose span has only a part of a group, and offers rules for the whole."""

    rule_features = MappingProxyType({"keeps_pair": -0.02, "keeps_unit": 1.0})
    span_features = MappingProxyType({"splits_group": -0.15, "crosses_break": -0.5})
    fixed_features = ("keeps_unit", "crosses_break")

    def __init__(self, model: Model) -> None:
        self._model = model
        self._usual_translation = lru_cache(None)(self._commonest_word)  # of marks and units

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model = setup.model
        applies = model.settings.held_together and model.source.language.conventions
        return cls(model) if applies else None

    def offer(self, sentence: Segment) -> Offer:
        tokens, rules = sentence.body, []
        groups = [(first, last + 1) for first, last in nested_pairs(halves(tokens)).items()]
        if SYSTEMS[self._model.system].can(Capability.GAPS):
            for marks in dict.fromkeys((tokens[start], tokens[end - 1]) for start, end in groups):
                opening, closing = map(self._mark, marks)
                sides = (marks[0], 1, marks[1]), (opening, 1, closing)
                rules.append(WrittenRule(*sides, {"keeps_pair": 1.0}, ((0, 0), (2, 2))))
        for place in range(1, len(tokens)):
            if tokens[place - 1][-1].isdigit() and _UNIT.fullmatch(sentence.surfaces[place]):
                groups.append((place - 1, place + 1))
                rules.append(self._measure(sentence, place))
        groups += [(held.start, held.stop) for held in sentence.held if len(held) > 1]
        if not (groups or sentence.held):
            return Offer()
        width = self._model.components.max_span
        spans = {span for group in groups for span in _crossing(group, len(tokens), width)}
        across = {
            (start, end): 1.0
            for place in sentence.breaks
            for start in range(max(0, place - width + 1), place)
            for end in range(place + 1, start + width + 1)
        }
        return Offer(rules, {"splits_group": dict.fromkeys(spans, 1.0), "crosses_break": across})

    def _commonest_word(self, token: str) -> str | None:
        """Return the one word that most often translates the token alone, if any does often."""
        model = self._model
        source = (model.source.vocabulary.id(token),)
        rules = iter_rules(model.components.grammars[0].table, source)
        best = max(rules, key=lambda rule: rule.count, default=None)
        if best is None or len(best.target) > 1 or best.count < _FEWEST_USES:
            return None
        return model.target.vocabulary.word(best.target[0])

    def _mark(self, token: str) -> str:
        usual = self._usual_translation(token)
        return usual if usual and side_of(usual) == side_of(token) else token

    def _measure(self, sentence: Segment, unit: int) -> WrittenRule:
        source = tuple(sentence.tokens[unit - 1 : unit + 1])
        usual = self._usual_translation(source[1]) or ""
        is_symbol = 0 < len(usual) <= _LONGEST_SYMBOL and usual.lower() != source[1].lower()
        target = source[0], usual if is_symbol else sentence.surfaces[unit]
        return WrittenRule(source, target, {"keeps_unit": 1.0}, ((0, 0), (1, 1)))


def _crossing(group: Span, length: int, width: int) -> Iterator[Span]:
    """Yield the spans that have words both inside the group and outside it, and not all of it."""
    first, stop = group
    for start in range(max(0, first - width + 2), first):
        yield from ((start, end) for end in range(first + 1, min(stop, start + width + 1)))
    for end in range(stop + 1, min(length, stop + width - 2) + 1):
        yield from ((start, end) for start in range(max(first + 1, end - width), stop))
