"""What a rule's target side is likely to score, worked out once for a whole grammar.

Ranking a source side's rules then reads only consecutive memory. Each rule has a row: its number of
target words, and then what each language model gives those words alone, in `UNIT`s. No weight
enters, so tuning leaves the rows as they are.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chiasm.execution.workers import Workers
from chiasm.grammar.table import RuleTable
from chiasm.kernels.arrays import Int16s
from chiasm.kernels.kernel import kernel
from chiasm.lm.fragments import NO_WORDS, FragmentScorer, append_word
from chiasm.search.batch import row
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.text.corpus import Sentences

#: In nats.
UNIT = 1 / 64
_LOWEST = -(1 << 15)
_SIDES_PER_JOB = 1 << 18


@kernel
def _score_sides(lm: FragmentScorer, sides: Sentences, first: int, scores: Int16s) -> None:
    for index in range(len(scores)):
        side, state, total = row(sides, first + index), NO_WORDS, 0.0
        for position in range(len(side)):
            if side[position] < 0:
                state = NO_WORDS
            else:
                gain, state = append_word(lm, state, side[position])
                total += gain
        scores[index] = max(_LOWEST, min(total / UNIT, 0))


@kernel
def _count_words(sides: Sentences, first: int, counts: Int16s) -> None:
    for index in range(len(counts)):
        side, words = row(sides, first + index), 0
        for position in range(len(side)):
            words += side[position] >= 0
        counts[index] = words


def side_estimates(
    sides: Sentences, lms: Sequence[FragmentScorer], first: int, count: int
) -> Int16s:
    """Return a row of estimates for each of `count` target sides, starting at `first`."""
    columns = np.empty((1 + len(lms), count), np.int16)
    _count_words(sides, first, columns[0])
    for lm, scores in zip(lms, columns[1:], strict=True):
        _score_sides(lm, sides, first, scores)
    return columns.T


def estimates_of(
    table: RuleTable, models: Sequence[SearchLanguageModel], workers: Workers
) -> Int16s:
    """Return the rows of all of a table's rules, end to end."""
    sides = table.targets

    def score(first: int) -> Int16s:
        lms = [FragmentScorer.create(model.automaton, model.classes) for model in models]
        return side_estimates(sides, lms, first, min(_SIDES_PER_JOB, len(sides) - first))

    rows = np.empty((len(sides), 1 + len(models)), np.int16)
    firsts = range(0, len(sides), _SIDES_PER_JOB)
    for first, part in zip(firsts, workers.map(score, firsts), strict=True):
        rows[first : first + len(part)] = part
    return rows.take(table.rules["target"], axis=0).ravel()


def with_estimates(components: Components) -> Components:
    """Return the same components, with estimates for any grammar that lacks them."""

    def estimated(grammar: SearchGrammar) -> SearchGrammar:
        if grammar.estimates is not None:
            return grammar
        estimates = estimates_of(grammar.table, components.language_models, Workers())
        return replace(grammar, estimates=estimates)

    return replace(components, grammars=tuple(map(estimated, components.grammars)))
