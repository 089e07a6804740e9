"""The rules of each source side, weighted and ranked best first. A ranked rule is an *option*.

The grammar holds unweighted features. When a sentence first matches a source side, its rules get
an estimated score. A rule becomes an option only when search asks for it, and joins the
side's list. All of this is kept for later sentences, until the buffers are half full.

An option's score is everything that can be known of the rule alone. Gaps cut its target side into
up to `PIECES` runs of words. Each run is scored once, as a fragment, and its state is kept for
every language model.
"""

from typing import Annotated

import numpy as np

from chiasm.grammar.table import MAX_GAPS, feature_of
from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, pair_key
from chiasm.kernels.heap import scored_key, take_best
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.fragments import NO_WORDS, append_word, word_unigram
from chiasm.search.batch import COPY, NO_GRAMMAR, Batch, rule_target, target_side
from chiasm.search.estimates import TOO_LARGE, UNIT, side_log_prob
from chiasm.search.features import COPIED, LM_UNKNOWN, RULES, WORDS, ScoredGrammar, Scorer
from chiasm.search.link_features import READING, Placement, link_features, read_rule
from chiasm.text.corpus import UNKNOWN_WORD

PIECES = MAX_GAPS + 1
NO_ROOM = NO_OPTION = -1
_UNASKED = -2

OPTION = record(
    score=np.float64,
    rule=np.int32,
    next=np.int32,  # the side's next best option
    grammar=np.int16,
    swapped=np.bool_,  # the second source gap comes first in the target
    is_read=np.bool_,  # its reading has been written
)
SIDE = record(
    estimate=np.float64,  # of its best option's score
    first=np.int32,  # its best option
    grammar=np.int32,
    first_waiting=np.int32,  # in `waiting`
    waiting_count=np.int32,
    wanted=np.int32,  # how many more options the rule limit allows
)


class RankedRules(Struct):
    sides: Annotated[Array, SIDE]
    side_keys: KeyTable  # numbers the sides
    waiting: Int64s  # the rules that are not options yet
    options: Annotated[Array, OPTION]
    pieces: Int64s  # fragment states, by option, language model and piece
    readings: Int32s  # by option; see `link_features.py`
    limit: int  # options per source side
    size: int = 0
    reserved: int = 0  # of `waiting`, and so of `options`: there is always room for an option

    @classmethod
    def create(cls, capacity: int, limit: int, scorer: Scorer) -> "RankedRules":
        lm_count, reading = len(scorer.lms), READING if len(scorer.link_columns) else 0
        return cls(
            sides=np.empty(capacity // 16, SIDE),
            side_keys=KeyTable.with_capacity(capacity // 16),
            waiting=np.empty(capacity, np.int64),
            options=np.empty(capacity, OPTION),
            pieces=np.empty(capacity * lm_count * PIECES, np.int64),
            readings=np.empty(capacity * reading, np.int32),
            limit=limit,
        )

    def used(self) -> int:
        """Return the capacity that would just hold what it holds."""
        return max(self.reserved, 16 * self.side_keys.size)

    def is_half_full(self) -> bool:
        return 2 * self.used() > len(self.waiting)

    def clear(self) -> None:
        """In place: new buffers would fragment the heap, which then grows with the input."""
        self.side_keys.slots[:] = 0
        self.size = self.reserved = self.side_keys.size = 0


@kernel(inline=True)
def pieces_of(options: RankedRules, scorer: Scorer, option: int, lm: int) -> Int64s:
    first = (option * len(scorer.lms) + lm) * PIECES
    return options.pieces[first : first + PIECES]


@kernel(inline=True)
def is_lm_unknown(scorer: Scorer, word: int) -> bool:
    return len(scorer.lms) > 0 and word_unigram(scorer.lms[0], word) == UNKNOWN_WORD + 1


@kernel(inline=True)
def _feature_score(scorer: Scorer, grammar: ScoredGrammar, rule: int) -> float:
    weights, columns = scorer.weights, grammar.columns
    score = weights[RULES]
    for column in range(len(columns)):
        score += weights[columns[column]] * feature_of(grammar.table, rule, column)
    return score


@kernel(inline=True)
def _estimate(scorer: Scorer, grammar: ScoredGrammar, rule: int) -> float:
    estimates = grammar.estimates[rule * (1 + len(scorer.lms)) :]
    score = _feature_score(scorer, grammar, rule) + scorer.weights[WORDS] * estimates[0]
    for lm in range(len(scorer.lms)):
        log_prob = UNIT * estimates[1 + lm] * estimates[0]
        if estimates[1 + lm] == TOO_LARGE:
            log_prob = side_log_prob(scorer.lms[lm], rule_target(scorer, grammar, rule))
        score += scorer.lm_weights[lm] * log_prob
    return score


@kernel
def _score_pieces(options: RankedRules, scorer: Scorer, option: int, target: Int32s) -> float:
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


@kernel
def _add_option(
    options: RankedRules, scorer: Scorer, grammar: int, rule: int, target: Int32s, score: float
) -> int:
    """`score` is the part that does not follow from the target side."""
    index, gaps = options.size, 0
    option = options.options[index]
    option.grammar, option.rule, option.next, option.swapped = grammar, rule, _UNASKED, False
    option.is_read = False
    for position in range(len(target)):
        if target[position] < 0:
            option.swapped |= gaps == 0 and target[position] == -2
            gaps += 1
        elif grammar != NO_GRAMMAR:
            unknown = is_lm_unknown(scorer, target[position])
            score += scorer.weights[WORDS] + scorer.weights[LM_UNKNOWN] * unknown
    option.score = score + _score_pieces(options, scorer, index, target)
    options.size += 1
    return index


@kernel
def _take_rule(options: RankedRules, scorer: Scorer, side: Record) -> int:
    """Make an option of the side's best waiting rule."""
    if side.wanted == 0:
        return NO_OPTION
    grammar = scorer.grammars[side.grammar]
    rule = take_best(options.waiting[side.first_waiting :][: side.waiting_count])
    side.waiting_count -= 1
    side.wanted -= 1
    target, score = rule_target(scorer, grammar, rule), _feature_score(scorer, grammar, rule)
    return _add_option(options, scorer, side.grammar, rule, target, score)


@kernel(inline=True)
def first_option(options: RankedRules, scorer: Scorer, side: int) -> int:
    if options.sides[side].first == _UNASKED:
        options.sides[side].first = _take_rule(options, scorer, options.sides[side])
    return options.sides[side].first


@kernel(inline=True)
def next_option(options: RankedRules, scorer: Scorer, side: int, option: int) -> int:
    """The side's best option after this one, or `NO_OPTION`."""
    if options.options[option].next == _UNASKED:
        options.options[option].next = _take_rule(options, scorer, options.sides[side])
    return options.options[option].next


@kernel
def add_lone_option(
    options: RankedRules, scorer: Scorer, grammar: int, rule: int, target: Int32s, score: float
) -> int:
    """A new side with this one option, or `NO_ROOM`."""
    index = add_key(options.side_keys, pair_key(NO_GRAMMAR, options.side_keys.size))
    if index == ABSENT or options.reserved == len(options.waiting):
        return NO_ROOM
    options.reserved += 1
    side = options.sides[index]
    side.first, side.wanted = _add_option(options, scorer, grammar, rule, target, score), 0
    side.estimate = options.options[side.first].score
    return index


@kernel
def copy_side(options: RankedRules, scorer: Scorer, batch: Batch, word: int) -> int:
    """The side of the rule made for the batch's `word`-th source word, or `NO_ROOM`."""
    score = scorer.weights[RULES] + scorer.weights[COPIED]
    return add_lone_option(
        options, scorer, COPY, word, target_side(scorer, batch, COPY, word), score
    )


@kernel
def _queue_rules(options: RankedRules, scorer: Scorer, side: Record, first: int, end: int) -> None:
    side.first, side.wanted = _UNASKED, min(end - first, options.limit)
    side.first_waiting, side.waiting_count = options.reserved, end - first
    waiting, grammar = options.waiting[options.reserved :], scorer.grammars[side.grammar]
    best = -np.inf
    for rule in range(first, end):
        estimate = _estimate(scorer, grammar, rule)
        best, waiting[rule - first] = max(best, estimate), scored_key(estimate, rule)
    side.estimate = best
    options.reserved += end - first


@kernel
def grammar_side(options: RankedRules, scorer: Scorer, grammar: int, node: int) -> int:
    """The side at a trie node that has rules, or `NO_ROOM`."""
    nodes, known = scorer.grammars[grammar].table.nodes, options.side_keys.size
    first, end = nodes[node].first_rule, nodes[node + 1].first_rule
    if options.reserved + end - first > len(options.waiting):
        return NO_ROOM
    index = add_key(options.side_keys, pair_key(grammar, node))
    if index == known:
        options.sides[index].grammar = grammar
        _queue_rules(options, scorer, options.sides[index], first, end)
    return NO_ROOM if index == ABSENT else index


@kernel
def link_score(
    options: RankedRules, scorer: Scorer, batch: Batch, index: int, place: Placement
) -> float:
    """Return the weighted link features of an option of the first grammar, in this place."""
    option, reading = options.options[index], options.readings[index * READING :]
    if not option.is_read:
        option.is_read, target = True, target_side(scorer, batch, 0, option.rule)
        read_rule(scorer.grammars[0].table, option.rule, target, place, reading)
    choice, odds, inversions = link_features(batch.link_values, reading, place)
    weights, columns = scorer.weights, scorer.link_columns
    return (
        weights[columns[0]] * choice + weights[columns[1]] * odds + weights[columns[2]] * inversions
    )
