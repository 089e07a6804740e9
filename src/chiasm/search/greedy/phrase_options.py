"""One sentence's translation options for the joint model's decoder, and its gloss.

An option is a rule at a span of the source. A word without a rule of its own has a copy instead.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.grammar.table import NO_NODE, ROOT, child, feature_of
from chiasm.kernels.arrays import Array, Int32s, record
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import COPY, Batch, row, target_side
from chiasm.search.estimates import UNIT
from chiasm.search.features import COPIED, LM_UNKNOWN, RULES, WORDS, Scorer
from chiasm.search.ranked_rules import is_lm_unknown

OPTION = record(
    grammar=np.int32,
    rule=np.int32,
    start=np.int32,
    end=np.int32,
    score=np.float64,  # of everything but the language model and distortion
    estimate=np.float64,  # the score, with the language model's for these words alone
)
_GLOSS = record(score=np.float64, option=np.int32)


class PhraseOptions(Struct):
    """The model has one grammar, without gaps, and one language model."""

    scorer: Scorer
    batch: Batch
    options: Annotated[Array, OPTION]  # by span, each span's best estimate first
    firsts: Int32s  # for each span, and one more
    ranking: Heap
    glosses: Annotated[Array, _GLOSS]  # the best from each word to the end
    length: int = 0

    @classmethod
    def create(cls, scorer: Scorer, batch: Batch, most_rules: int) -> "PhraseOptions":
        """`most_rules` is the greatest number that one source side has."""
        longest = int(batch.sources.lengths().max(initial=0))
        return cls(
            scorer=scorer,
            batch=batch,
            options=np.empty(longest * scorer.max_span * most_rules, OPTION),
            firsts=np.zeros(longest * scorer.max_span + 1, np.int32),
            ranking=Heap.with_capacity(most_rules),
            glosses=np.zeros(longest + 1, _GLOSS),
        )


@kernel
def options_of(found: PhraseOptions, start: int, end: int, limit: int) -> tuple[int, int]:
    """The range of a span's best options."""
    if end - start > found.scorer.max_span:
        return 0, 0
    span = start * found.scorer.max_span + end - start - 1
    return found.firsts[span], min(found.firsts[span + 1], found.firsts[span] + limit)


@kernel
def _weigh(found: PhraseOptions, grammar: int, rule: int) -> tuple[float, float]:
    """An option's score and estimate."""
    scorer, weights = found.scorer, found.scorer.weights
    words = target_side(scorer, found.batch, grammar, rule)
    score = weights[RULES] + weights[WORDS] * len(words)
    for position in range(len(words)):
        score += weights[LM_UNKNOWN] * is_lm_unknown(scorer, words[position])
    if grammar == COPY:
        return score + weights[COPIED], score + weights[COPIED]
    rules = scorer.grammars[grammar]
    for column in range(len(rules.columns)):
        score += weights[rules.columns[column]] * feature_of(rules.table, rule, column)
    return score, score + scorer.lm_weights[0] * UNIT * len(words) * rules.estimates[2 * rule + 1]


@kernel
def _add(found: PhraseOptions, span: int, grammar: int, rule: int) -> None:
    option = found.options[found.firsts[span + 1]]
    option.grammar, option.rule, option.start = grammar, rule, span // found.scorer.max_span
    option.end = option.start + span % found.scorer.max_span + 1
    option.score, option.estimate = _weigh(found, grammar, rule)
    found.firsts[span + 1] += 1


@kernel
def match_options(found: PhraseOptions, sentence: int) -> None:
    table, words = found.scorer.grammars[0].table, row(found.batch.sources, sentence)
    found.length, span = len(words), 0
    for start in range(len(words)):
        node = ROOT
        for last in range(start, start + found.scorer.max_span):
            if node != NO_NODE:
                node = child(table, node, words[last]) if last < len(words) else NO_NODE
            if node != NO_NODE:
                for rule in range(table.nodes[node].first_rule, table.nodes[node + 1].first_rule):
                    push(found.ranking, _weigh(found, 0, rule)[1], rule)
            found.firsts[span + 1] = found.firsts[span]
            if last == start and found.ranking.size == 0:
                _add(found, span, COPY, found.batch.sources.starts[sentence] + start)
            while found.ranking.size > 0:
                _add(found, span, 0, pop(found.ranking))
            span += 1


@kernel
def write_gloss(found: PhraseOptions, segments: Int32s) -> int:
    """The options with the best sum of estimates, in source order. Returns their number."""
    glosses = found.glosses
    glosses[found.length].score = 0.0
    for start in range(found.length - 1, -1, -1):
        glosses[start].score = -math.inf
        for end in range(start + 1, min(start + found.scorer.max_span, found.length) + 1):
            first, last = options_of(found, start, end, 1)
            for option in range(first, last):
                score = found.options[option].estimate + glosses[end].score
                if end == start + 1 or score > glosses[start].score:
                    glosses[start].score, glosses[start].option = score, option
    count = start = 0
    while start < found.length:
        segments[count] = glosses[start].option
        start = found.options[segments[count]].end
        count += 1
    return count
