"""Translation options: the rules of one source side, weighted and ranked best first.

The grammar holds unweighted features. A source side is ranked when a sentence first needs it, and
the ranking is kept for later sentences. An option's score is everything that can be known of the
rule alone, language-model estimates included.

Gaps cut a target side into up to `PIECES` runs of words. Each run is scored once, as a fragment,
and its state is kept for every language model.
"""

from typing import Annotated

import numpy as np

from chiasm.grammar.table import MAX_GAPS
from chiasm.lm.fragments import NO_WORDS, append_word, word_unigram
from chiasm.runtime.arrays import Array, Int32s, Int64s, record
from chiasm.runtime.hashing import ABSENT, KeyTable, add_key, pair_key
from chiasm.runtime.heap import Heap, pop, push
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct
from chiasm.search.batch import COPY, Batch, target_side
from chiasm.search.features import COPIED, LM_UNKNOWN, RULES, WORDS, Scorer
from chiasm.text.corpus import UNKNOWN_WORD

PIECES = MAX_GAPS + 1
NO_ROOM = -1

OPTION = record(
    score=np.float64,
    rule=np.int32,
    grammar=np.int16,
    swapped=np.bool_,  # the second source gap comes first in the target
)
RANKING = record(first=np.int32, count=np.int32)


class Options(Struct):
    options: Annotated[Array, OPTION]
    pieces: Int64s  # fragment states, by option, language model and piece
    size: int = 0
    source_sides: KeyTable  # (grammar, trie node) → a row of `rankings`
    rankings: Annotated[Array, RANKING]
    limit: int  # options per source side
    heap: Heap

    @classmethod
    def create(cls, capacity: int, limit: int, lm_count: int) -> "Options":
        return cls(
            options=np.empty(capacity, OPTION),
            pieces=np.empty(capacity * lm_count * PIECES, np.int64),
            source_sides=KeyTable.with_capacity(capacity // 4),
            rankings=np.empty(capacity // 4, RANKING),
            limit=limit,
            heap=Heap.with_capacity(capacity),
        )


@kernel(inline=True)
def pieces_of(options: Options, scorer: Scorer, option: int, lm: int) -> Int64s:
    first = (option * len(scorer.lms) + lm) * PIECES
    return options.pieces[first : first + PIECES]


@kernel
def _rule_score(scorer: Scorer, batch: Batch, grammar: int, rule: int) -> float:
    """The weighted features of a rule, but for the language models."""
    weights = scorer.weights
    score = weights[RULES]
    if grammar == COPY:
        score += weights[COPIED]
    else:
        columns, table = scorer.grammars[grammar].columns, scorer.grammars[grammar].table
        for column in range(len(columns)):
            score += weights[columns[column]] * table.features[rule * len(columns) + column]
    target = target_side(scorer, batch, grammar, rule)
    for position in range(len(target)):
        if target[position] >= 0:
            score += weights[WORDS] + weights[LM_UNKNOWN] * is_lm_unknown(scorer, target[position])
    return score


@kernel(inline=True)
def is_lm_unknown(scorer: Scorer, word: int) -> bool:
    return len(scorer.lms) > 0 and word_unigram(scorer.lms[0], word) == UNKNOWN_WORD + 1


@kernel
def score_pieces(options: Options, scorer: Scorer, option: int, target: Int32s) -> float:
    """Store the states of a target side's runs of words, and return their weighted scores."""
    score = 0.0
    for lm in range(len(scorer.lms)):
        pieces, piece = pieces_of(options, scorer, option, lm), 0
        pieces[0] = pieces[1] = pieces[2] = NO_WORDS
        for position in range(len(target)):
            if target[position] < 0:
                piece += 1
            else:
                gain, pieces[piece] = append_word(scorer.lms[lm], pieces[piece], target[position])
                score += scorer.lm_weights[lm] * gain
    return score


@kernel(inline=True)
def _is_swapped(target: Int32s) -> bool:
    for position in range(len(target)):
        if target[position] < 0:
            return target[position] == -2
    return False


@kernel
def _write(options: Options, scorer: Scorer, batch: Batch, grammar: int, rule: int) -> float:
    """Write a rule's option just past the last one, and return its score."""
    target = target_side(scorer, batch, grammar, rule)
    option = options.options[options.size]
    option.grammar, option.rule, option.swapped = grammar, rule, _is_swapped(target)
    option.score = _rule_score(scorer, batch, grammar, rule)
    option.score += score_pieces(options, scorer, options.size, target)
    return option.score


@kernel
def add_copy(options: Options, scorer: Scorer, batch: Batch, word: int) -> int:
    """The option of the rule made for the batch's `word`-th source word, or `NO_ROOM`."""
    if options.size == len(options.options):
        return NO_ROOM
    _write(options, scorer, batch, COPY, word)
    options.size += 1
    return options.size - 1


@kernel
def _rank(
    options: Options, scorer: Scorer, batch: Batch, grammar: int, first: int, end: int
) -> None:
    """Append the best of the rules `first:end`.

    Language models only lower a score, so a rule waits in the heap without them (even index), and
    is scored in full (odd index) only if it comes to the top.
    """
    heap = options.heap
    heap.size = 0
    for rule in range(first, end):
        push(heap, _rule_score(scorer, batch, grammar, rule), 2 * (rule - first))
    last = options.size + min(options.limit, end - first)
    while options.size < last:
        index = pop(heap)
        score = _write(options, scorer, batch, grammar, first + (index >> 1))
        if index & 1:
            options.size += 1
        else:
            push(heap, score, index + 1)


@kernel
def ranking_of(options: Options, scorer: Scorer, batch: Batch, grammar: int, node: int) -> int:
    """The row of `rankings` for the source side at a trie node, or `NO_ROOM`."""
    known = options.source_sides.size
    side = add_key(options.source_sides, pair_key(grammar, node))
    if side == ABSENT:
        return NO_ROOM
    if side == known:
        nodes = scorer.grammars[grammar].table.nodes
        first, end = nodes[node].first_rule, nodes[node + 1].first_rule
        if options.size + end - first > len(options.options):
            return NO_ROOM
        options.rankings[side].first = options.size
        _rank(options, scorer, batch, grammar, first, end)
        options.rankings[side].count = options.size - options.rankings[side].first
    return side
