"""The rules of each source side that may fit a lattice, whatever their rank. Each is a *fit*.

A side's fits are listed by their *lead*: the state from which their first run of words can be
read, or else their first gap, or `SILENT` if they write nothing.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, clear_keys, find_key, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import COPY, EMPTY_BATCH, NO_GRAMMAR, Batch, target_side
from chiasm.search.constrained.lattice import ANYTHING, DEAD, Lattice, first_arc, follow
from chiasm.search.features import COPIED, RULES, Scorer
from chiasm.search.forest import NONE
from chiasm.search.ranked_rules import (
    NO_ROOM,
    RankedRules,
    _estimate,
    _feature_score,
    add_lone_option,
)

#: Leads that are no states. The gaps lead as in target sides, as -1 and -2.
SILENT, _ALL = -3, -4
_UNMADE = -2
_GLUE = np.array([-1, -2], np.int32)

FIT = record(
    own=np.float64,  # the part of its score that does not follow from its words
    per_word=np.float64,  # an estimate of the rest
    grammar=np.int32,
    rule=np.int32,
    side=np.int32,
    lone_side=np.int32,  # a side whose only option it is
    lead=np.int32,
    first_symbol=np.int32,
    end_symbol=np.int32,
    next=np.int32,  # with the same side and lead
)


class FittingRules(Struct):
    scorer: Scorer
    options: RankedRules
    batch: Batch
    lattice: Lattice
    fits: Annotated[Array, FIT]  # those of one side are consecutive
    symbols: Int32s  # of their target sides
    list_keys: KeyTable  # numbers the pairs of a side and a lead
    heads: Int32s
    glue: Int32s = _GLUE
    size: int = 0
    symbol_count: int = 0
    full: int = 0
    #: How many more times a search may try a fit. It gives up below 0.
    tries_left: int = 0

    @classmethod
    def create(cls, scorer: Scorer, options: RankedRules, capacity: int) -> "FittingRules":
        return cls(
            scorer=scorer,
            options=options,
            batch=EMPTY_BATCH,
            lattice=ANYTHING,
            fits=np.empty(capacity, FIT),
            symbols=np.empty(4 * capacity, np.int32),
            list_keys=KeyTable.with_capacity(capacity // 2),
            heads=np.empty(capacity // 2, np.int32),
        )

    def used(self) -> int:
        """Return the capacity that would just hold what it holds."""
        return max(self.size, self.symbol_count // 4, 2 * self.list_keys.size)

    def start(self, batch: Batch, lattice: Lattice, tries: int) -> None:
        clear_keys(self.list_keys)
        self.batch, self.lattice, self.tries_left = batch, lattice, tries
        self.size = self.symbol_count = self.full = 0


@kernel(inline=True)
def symbols_of(rules: FittingRules, fit: Record) -> Int32s:
    return rules.symbols[fit.first_symbol : fit.end_symbol]


@kernel
def _weigh(rules: FittingRules, fit: Record) -> None:
    scorer, target, words = rules.scorer, symbols_of(rules, fit), 0
    if fit.grammar >= 0:
        grammar, fit.lone_side = scorer.grammars[fit.grammar], _UNMADE
        fit.own = _feature_score(scorer, grammar, fit.rule)
        estimate = _estimate(scorer, grammar, fit.rule)
    else:
        estimate, fit.lone_side = rules.options.sides[fit.side].estimate, fit.side
        is_copy = fit.grammar == COPY
        fit.own = scorer.weights[RULES] + scorer.weights[COPIED] if is_copy else estimate
    for position in range(len(target)):
        words += target[position] >= 0
    fit.per_word = (estimate - fit.own) / max(words, 1)


@kernel
def _add_fit(
    rules: FittingRules, side: int, grammar: int, rule: int, target: Int32s, lead: int
) -> None:
    known = rules.list_keys.size
    index = add_key(rules.list_keys, pair_key(side, lead))
    has_room = rules.size < len(rules.fits) and rules.symbol_count + len(target) <= len(
        rules.symbols
    )
    if index == ABSENT or not has_room:
        rules.full = True
        return
    fit = rules.fits[rules.size]
    fit.side, fit.grammar, fit.rule, fit.lead = side, grammar, rule, lead
    fit.first_symbol, fit.end_symbol = rules.symbol_count, rules.symbol_count + len(target)
    for position in range(len(target)):
        rules.symbols[rules.symbol_count + position] = target[position]
    fit.next, rules.heads[index] = NONE if index == known else rules.heads[index], rules.size
    rules.size, rules.symbol_count = rules.size + 1, fit.end_symbol
    _weigh(rules, fit)


@kernel
def _add_rule(rules: FittingRules, side: int, grammar: int, rule: int) -> None:
    lattice, target = rules.lattice, rules.glue[:]
    if grammar != NO_GRAMMAR:
        target = target_side(rules.scorer, rules.batch, grammar, rule)
    if len(target) == 0 or target[0] < 0:
        _add_fit(rules, side, grammar, rule, target, target[0] if len(target) else SILENT)
        return
    arc = first_arc(lattice, target[0], 0)
    while arc < len(lattice.keys) and lattice.keys[arc] >> 32 == target[0] and not rules.full:
        if follow(lattice, lattice.ends[arc], target, 1)[0] != DEAD:
            _add_fit(rules, side, grammar, rule, target, lattice.keys[arc] & 0xFFFFFFFF)
        arc, rules.tries_left = arc + 1, rules.tries_left - 1


@kernel
def list_fits(rules: FittingRules, side: int) -> int:
    """Find a side's fits, unless that is done. Return where they start."""
    known = rules.list_keys.size
    index = add_key(rules.list_keys, pair_key(side, _ALL))
    if index == ABSENT:
        rules.full = True
        return rules.size
    if index == known:
        rules.heads[index], key = rules.size, rules.options.side_keys.keys[side]
        grammar, node = key >> 32, key & 0xFFFFFFFF
        if grammar == NO_GRAMMAR:
            option = rules.options.options[rules.options.sides[side].first]
            _add_rule(rules, side, option.grammar, option.rule)
        else:
            nodes = rules.scorer.grammars[grammar].table.nodes
            for rule in range(nodes[node].first_rule, nodes[node + 1].first_rule):
                _add_rule(rules, side, grammar, rule)
    return rules.heads[index]


@kernel(inline=True)
def first_fit(rules: FittingRules, side: int, lead: int) -> int:
    """Return the head of a list of `list_fits`, or `NONE`."""
    index = find_key(rules.list_keys, pair_key(side, lead))
    return NONE if index == ABSENT else rules.heads[index]


@kernel(inline=True)
def must_stop(rules: FittingRules) -> bool:
    return rules.full != 0 or rules.tries_left < 0


@kernel
def lone_side(rules: FittingRules, fit: Record) -> int:
    """Return a side whose only option is this fit, or `NO_ROOM`."""
    if fit.lone_side == _UNMADE:
        fit.lone_side = add_lone_option(
            rules.options, rules.scorer, fit.grammar, fit.rule, symbols_of(rules, fit), fit.own
        )
        rules.full |= fit.lone_side == NO_ROOM
    return fit.lone_side
