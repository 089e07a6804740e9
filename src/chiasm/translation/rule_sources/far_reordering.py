"""A price on rules that reach far: a small memory is too little evidence for long moves."""

from itertools import pairwise
from types import MappingProxyType

from typing_extensions import Self

from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.tokenizer import JOINER
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

_LONGEST_FREE_SPAN = 8
_CLAUSE_MARKS = frozenset(",;:.—–>|、，")


class FarReordering(RuleSource):
    span_features = MappingProxyType({"long_spans": -0.08, "spans_of_clauses": -0.05})

    def __init__(self, width: int) -> None:
        self._width = width

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model = setup.model
        applies = MATCH_INDEX.of(model) and SYSTEMS[model.system].can(Capability.GAPS)
        return cls(model.components.max_span) if applies and model.settings.span_penalties else None

    def offer(self, sentence: Segment) -> Offer:
        body = sentence.body
        stops = [min(start + self._width, len(body)) + 1 for start in range(len(body))]
        long = {
            (start, end): 1.0
            for start in range(len(body) - _LONGEST_FREE_SPAN)
            for end in range(start + _LONGEST_FREE_SPAN + 1, stops[start])
        }
        marks = [place for place, token in enumerate(body) if token.strip(JOINER) in _CLAUSE_MARKS]
        mixed = {  # by the first mark after a span's first word, which must not be its last
            (start, end): 1.0
            for before, mark in pairwise([0, *marks])
            for start in range(before, mark)
            for end in range(mark + 2, stops[start])
        }
        return Offer(span_values={"long_spans": long, "spans_of_clauses": mixed})
