"""A price on rules that reach far: a small memory is too little evidence for long moves."""

from itertools import accumulate
from types import MappingProxyType

from typing_extensions import Self

from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.tokenizer import plain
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
        length = len(sentence.body)
        marks = list(accumulate((plain(t) in _CLAUSE_MARKS for t in sentence.body), initial=0))
        spans = [
            (start, end)
            for start in range(length)
            for end in range(start + 3, min(start + self._width, length) + 1)
        ]
        long = {(start, end): 1.0 for start, end in spans if end - start > _LONGEST_FREE_SPAN}
        mixed = {(start, end): 1.0 for start, end in spans if marks[end - 1] > marks[start + 1]}
        return Offer(span_values={"long_spans": long, "spans_of_clauses": mixed})
