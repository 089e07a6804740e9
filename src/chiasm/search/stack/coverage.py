"""Which source words a hypothesis has translated, and what the rest is likely to cost.

Coverage is the first untranslated position, the *gap*, and a bit mask of the translated words after
it: bit `i` stands for position `gap + i`. The distortion limit keeps those within `WINDOW` words.

Future costs are Koehn's (2004): the best way to cover a span with phrases, ignoring their order.
Only spans within the window and spans that reach the sentence's end are needed, so time and memory
are linear in the sentence.
"""

from typing import Annotated

import numpy as np

from chiasm.grammar.table import NO_NODE, child
from chiasm.kernels.arrays import Array, Float64s, Int32s, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import Batch, root_of, span_bonus
from chiasm.search.features import Scorer
from chiasm.search.ranked_rules import NO_ROOM, RankedRules, copy_side, grammar_side
from chiasm.search.reordering import WINDOW

_SPAN = record(bonus=np.float64, best=np.float64, first_side=np.int32, end_side=np.int32)


class Spans(Struct):
    """The source sides that match each span of one sentence."""

    scorer: Scorer
    options: RankedRules
    spans: Annotated[Array, _SPAN]
    sides: Int32s
    inner_costs: Float64s  # by start and length
    final_costs: Float64s  # by start
    reach: int  # the longest span in `inner_costs`
    sentence: int = 0  # its number in the batch
    length: int = 0  # of the sentence
    side_count: int = 0

    @classmethod
    def create(cls, scorer: Scorer, options: RankedRules, limit: int, capacity: int) -> "Spans":
        return cls(
            scorer=scorer,
            options=options,
            spans=np.empty(capacity, _SPAN),
            sides=np.empty(capacity, np.int32),
            inner_costs=np.empty(capacity),
            final_costs=np.empty(capacity),
            reach=min(limit, WINDOW),
        )

    def used(self) -> int:
        """Return the capacity that the last sentence used, or asked for."""
        return max(self.side_count, (self.length + 1) * max(self.reach + 1, self.scorer.max_span))


@kernel(inline=True)
def span_at(spans: Spans, start: int, length: int) -> int:
    return start * spans.scorer.max_span + length - 1


@kernel(inline=True)
def is_free(gap: int, mask: int, start: int, end: int) -> bool:
    return (mask >> (start - gap)) & _ones(end - start) == 0


@kernel(inline=True)
def _ones(count: int) -> int:
    return (1 << min(count, WINDOW)) - 1


@kernel(inline=True)
def cover(gap: int, mask: int, start: int, end: int) -> tuple[int, int]:
    """The coverage after translating the free words `start:end`."""
    if start > gap:
        return gap, mask | _ones(end - start) << (start - gap)
    gap, mask = end, mask >> min(end - start, WINDOW)
    while mask & 1:
        gap, mask = gap + 1, mask >> 1
    return gap, mask


@kernel(inline=True)
def future_cost(spans: Spans, gap: int, mask: int) -> float:
    cost, start, position = 0.0, gap, gap
    while mask != 0:
        if mask & 1:
            cost += spans.inner_costs[start * (spans.reach + 1) + position - start]
            start = position + 1
        position, mask = position + 1, mask >> 1
    return cost + spans.final_costs[start]


@kernel
def _add_side(spans: Spans, index: int, side: int) -> bool:
    if side == NO_ROOM or spans.side_count == len(spans.sides):
        return False
    span = spans.spans[index]
    spans.sides[spans.side_count] = side
    spans.side_count += 1
    span.end_side = spans.side_count
    span.best = max(span.best, spans.options.sides[side].estimate + span.bonus)
    return True


@kernel
def _node_with_rules(scorer: Scorer, grammar: int, sentence: int, words: Int32s) -> int:
    table, node = scorer.grammars[grammar].table, root_of(scorer, grammar, sentence)
    if node == NO_NODE:
        return NO_NODE
    for position in range(len(words)):
        node = child(table, node, words[position])
        if node == NO_NODE:
            return NO_NODE
    has_rules = table.nodes[node].first_rule < table.nodes[node + 1].first_rule
    return node if has_rules and len(words) <= scorer.grammars[grammar].max_span else NO_NODE


@kernel
def _match(spans: Spans, batch: Batch, word: int, length: int, index: int) -> bool:
    """List the sides of the span that starts at the batch's `word`-th word."""
    scorer, span = spans.scorer, spans.spans[index]
    span.first_side = span.end_side = spans.side_count
    span.best, span.bonus = -np.inf, span_bonus(scorer, batch, word, length)
    for grammar in range(len(scorer.grammars)):
        node = _node_with_rules(
            scorer, grammar, spans.sentence, batch.sources.words[word : word + length]
        )
        if node != NO_NODE and not _add_side(
            spans, index, grammar_side(spans.options, scorer, grammar, node)
        ):
            return False
    if length == 1 and (scorer.copy_any_word or span.first_side == span.end_side):
        return _add_side(spans, index, copy_side(spans.options, scorer, batch, word))
    return True


@kernel
def _estimate_from(spans: Spans, start: int) -> None:
    inner, row = spans.inner_costs, spans.reach + 1
    spans.final_costs[start] = 0.0 if start == spans.length else -np.inf
    for length in range(row):
        inner[start * row + length] = 0.0 if length == 0 else -np.inf
    for first in range(1, min(spans.scorer.max_span, spans.length - start) + 1):
        best, rest = spans.spans[span_at(spans, start, first)].best, start + first
        spans.final_costs[start] = max(spans.final_costs[start], best + spans.final_costs[rest])
        for length in range(first, row):
            whole = best + inner[rest * row + length - first]
            inner[start * row + length] = max(inner[start * row + length], whole)


@kernel
def match_spans(spans: Spans, batch: Batch, sentence: int) -> bool:
    """Find a sentence's phrases and future costs. False if there is no room."""
    first_word, spans.sentence = batch.sources.starts[sentence], sentence
    spans.length, spans.side_count = batch.sources.starts[sentence + 1] - first_word, 0
    if (spans.length + 1) * max(spans.reach + 1, spans.scorer.max_span) > len(spans.spans):
        return False
    for start in range(spans.length, -1, -1):
        for length in range(1, min(spans.scorer.max_span, spans.length - start) + 1):
            if not _match(spans, batch, first_word + start, length, span_at(spans, start, length)):
                return False
        _estimate_from(spans, start)
    return True
