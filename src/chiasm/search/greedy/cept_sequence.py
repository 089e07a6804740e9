"""A translation under IBM Model 4, in which the target emits the source.

It is a sequence of cepts in target order, closed by one for the end of the sentence. A cept is a
target word with the source words that it accounts for, which may be none. A source word that NULL
accounts for is a cept too, which neither the language model nor the distortion sees.

Each cept records the *context* that those before it leave, and their score. A change replaces a run
of cepts by a *draft*, and is scored from there only until the context is again what it was.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.alignment.bitext import NULL_WORD
from chiasm.alignment.textbook.fertility_tables import (
    START_CENTRE,
    START_CLASS,
    FertilityTables,
    centre,
    fertility_log_prob,
    jump_log_prob,
    known,
    null_log_prob,
)
from chiasm.grammar.table import RuleTable
from chiasm.kernels.arrays import Array, Float64s, Int32s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.automaton import Automaton, longest_match, state_after, unigram
from chiasm.search.batch import COPY
from chiasm.text.corpus import SENTENCE_START

#: A cept's source words lie within this many positions, since they are the bits of one number.
WIDEST_CEPT = 62
NO_RULE = -2
#: The order of `CeptSequence.weights`.
FEATURES = ("words", "copied", "lm", "p_source_given_target", "fertility", "distortion", "null")
WORDS, COPIED, LM, LEXICAL, FERTILITY, DISTORTION, NULL = range(len(FEATURES))

CEPT = record(
    word=np.int32,
    first=np.int32,  # the source position of the head
    members=np.int64,  # bit b is set for the source position first + b
    centre=np.int32,
    copied=np.int32,
    lexical=np.float64,  # these three are unweighted, and need no context
    fertility=np.float64,
    tail_jumps=np.float64,
    state=np.int32,  # the context: the language model's state,
    origin=np.int32,  # the centre of the last cept that has one,
    origin_class=np.int32,  # and the class of that cept's word
    score_before=np.float64,
    gain=np.float64,  # of the best change that starts here; infinite if that is not known
)
#: A source word. Its rules are a run of the table's; without any, it is copied.
SOURCE_WORD = record(word_class=np.int32, first_rule=np.int32, end_rule=np.int32, copy=np.int32)


class CeptSequence(Struct):
    table: RuleTable  # its one feature is ln t(source word | target word)
    rule_words: Int32s  # each rule's target word, or NULL_WORD
    tables: FertilityTables
    lm: Automaton
    weights: Float64s
    source: Annotated[Array, SOURCE_WORD]
    cepts: Annotated[Array, CEPT]
    draft: Annotated[Array, CEPT]
    length: int = 0  # of the source
    size: int = 0  # cepts, with the last
    nulls: int = 0


@kernel
def rule_for(sequence: CeptSequence, position: int, word: int) -> int:
    """The rule by which `word` accounts for a source word, or `COPY`, or `NO_RULE`."""
    source = sequence.source[position]
    for rule in range(source.first_rule, source.end_rule):
        if sequence.rule_words[rule] == word:
            return rule
    return COPY if source.first_rule == source.end_rule and word == source.copy else NO_RULE


@kernel
def make_cept(sequence: CeptSequence, cept: Record, word: int, first: int, members: int) -> bool:
    """False if the word cannot account for these source words."""
    tables = sequence.tables
    cept.word, cept.first, cept.members = word, first, members
    cept.copied, cept.lexical, cept.fertility, cept.tail_jumps = 0, 0.0, 0.0, 0.0
    fertility, position_sum, position, last = 0, 0, first, first
    while members:
        if members & 1:
            rule = rule_for(sequence, position, word)
            if rule == NO_RULE or (fertility and word == NULL_WORD):
                return False
            cept.copied += rule == COPY
            cept.lexical += 0.0 if rule == COPY else sequence.table.features[rule]
            if fertility:
                word_class = sequence.source[position].word_class
                cept.tail_jumps += jump_log_prob(tables.tails, word_class, position - last)
            fertility, position_sum, last = fertility + 1, position_sum + position, position
        members, position = members >> 1, position + 1
    cept.centre = centre(position_sum, max(fertility, 1))
    if word != NULL_WORD:
        cept.fertility = fertility_log_prob(tables, known(tables.given_classes, word), fertility)
    return True


@kernel(inline=True)
def in_context(
    sequence: CeptSequence, cept: Record, state: int, origin: int, origin_class: int
) -> tuple[float, float, int, int, int]:
    """ln P(the word), ln P(the head's jump), and the context after the cept."""
    if cept.word == NULL_WORD:
        return 0.0, 0.0, state, origin, origin_class
    lm, tables, jump = sequence.lm, sequence.tables, 0.0
    ngram, backoff = longest_match(lm, state, unigram(lm, cept.word) - 1)
    if cept.members:
        row = origin_class * tables.class_count + sequence.source[cept.first].word_class
        jump = jump_log_prob(tables.heads, row, cept.first - origin)
        origin = cept.centre
        origin_class = tables.given_classes[known(tables.given_classes, cept.word)]
    return backoff + lm.entries[ngram].log_prob, jump, state_after(lm, ngram), origin, origin_class


@kernel
def _advance(
    sequence: CeptSequence, cept: Record, state: int, origin: int, origin_class: int
) -> tuple[float, int, int, int]:
    """The cept's weighted score, and the context after it."""
    lm, jump, state, origin, origin_class = in_context(sequence, cept, state, origin, origin_class)
    weights = sequence.weights
    score = weights[WORDS] * (cept.word != NULL_WORD) + weights[COPIED] * cept.copied
    score += weights[LM] * lm + weights[LEXICAL] * cept.lexical
    score += weights[FERTILITY] * cept.fertility + weights[DISTORTION] * (jump + cept.tail_jumps)
    return score, state, origin, origin_class


@kernel
def record_contexts(sequence: CeptSequence, first: int) -> None:
    """Of the cepts from `first` on, and of the entry after the last."""
    cepts = sequence.cepts
    if first == 0:
        cepts[0].state = state_after(sequence.lm, unigram(sequence.lm, SENTENCE_START))
        cepts[0].origin, cepts[0].origin_class, cepts[0].score_before = START_CENTRE, START_CLASS, 0
    for index in range(max(first - 1, 0), sequence.size):
        cept, after = cepts[index], cepts[index + 1]
        score, after.state, after.origin, after.origin_class = _advance(
            sequence, cept, cept.state, cept.origin, cept.origin_class
        )
        after.score_before = cept.score_before + score


@kernel
def _count_nulls(cepts: Array) -> int:
    count = 0
    for index in range(len(cepts)):
        count += cepts[index].word == NULL_WORD
    return count


@kernel
def gain_of(sequence: CeptSequence, first: int, end: int, draft: Array) -> float:
    """What the score gains if `draft` replaces the cepts `first:end`."""
    cepts, gain = sequence.cepts, 0.0
    nulls = sequence.nulls + _count_nulls(draft) - _count_nulls(cepts[first:end])
    if 2 * nulls > sequence.length:
        return -math.inf
    if nulls != sequence.nulls:
        gain = null_log_prob(sequence.tables, sequence.length, nulls)
        gain -= null_log_prob(sequence.tables, sequence.length, sequence.nulls)
        gain *= sequence.weights[NULL]
    state, origin, origin_class = cepts[first].state, cepts[first].origin, cepts[first].origin_class
    for index in range(len(draft)):
        score, state, origin, origin_class = _advance(
            sequence, draft[index], state, origin, origin_class
        )
        gain += score
    while end < sequence.size:
        cept = cepts[end]
        if state == cept.state and origin == cept.origin and origin_class == cept.origin_class:
            break
        score, state, origin, origin_class = _advance(sequence, cept, state, origin, origin_class)
        gain, end = gain + score, end + 1
    return float(gain - (cepts[end].score_before - cepts[first].score_before))


@kernel
def replace_cepts(sequence: CeptSequence, first: int, end: int, draft: Array) -> None:
    cepts, growth = sequence.cepts, len(draft) - (end - first)
    sequence.nulls += _count_nulls(draft) - _count_nulls(cepts[first:end])
    for step in range(sequence.size - end if growth else 0):
        index = sequence.size - 1 - step if growth > 0 else end + step
        cepts[index + growth] = cepts[index]
    for index in range(len(draft)):
        cepts[first + index] = draft[index]
    sequence.size += growth
    record_contexts(sequence, first)
