"""What a rule's target side is likely to score, worked out once for a whole grammar.

Ranking a source side's rules then reads only consecutive memory. Each rule has a row of bytes: its
number of target words, and then what each language model gives those words alone, per word and in
`UNIT`s. No weight enters, so tuning leaves the rows as they are.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chiasm.execution.workers import Workers
from chiasm.grammar.table import RuleTable
from chiasm.kernels.arrays import Bytes, Int32s, Int64s, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.lm.fragments import NO_WORDS, FragmentScorer, append_word
from chiasm.search.batch import row
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.text.corpus import Sentences

#: In nats.
UNIT = -1 / 12
#: The byte for any value that is this large or larger.
TOO_LARGE = 255
_SIDES_PER_JOB = 1 << 16


@kernel
def side_log_prob(lm: FragmentScorer, side: Int32s) -> float:
    state, total = NO_WORDS, 0.0
    for position in range(len(side)):
        if side[position] < 0:
            state = NO_WORDS
        else:
            gain, state = append_word(lm, state, side[position])
            total += gain
    return total


@kernel
def _score_sides(lm: FragmentScorer, sides: Sentences, word_counts: Int64s, scores: Bytes) -> None:
    for index in range(len(scores)):
        per_word = side_log_prob(lm, row(sides, index)) / max(word_counts[index], 1)
        scores[index] = max(0, min(per_word / UNIT + 0.5, TOO_LARGE))


def side_estimates(sides: Sentences, lms: Sequence[FragmentScorer]) -> Bytes:
    """Return a row of estimates for each target side."""
    columns = np.empty((1 + len(lms), len(sides)), np.uint8)
    word_counts = np.diff(starts_of(sides.words >= 0)[sides.starts])
    columns[0] = word_counts.clip(max=TOO_LARGE)
    for lm, scores in zip(lms, columns[1:], strict=True):
        _score_sides(lm, sides, word_counts, scores)
    return columns.T


def estimates_of(
    table: RuleTable, models: Sequence[SearchLanguageModel], workers: Workers
) -> Bytes:
    """Return the rows of all of a table's rules, end to end."""
    sides = table.targets

    def score(first: int) -> Bytes:
        lms = [FragmentScorer.create(model.automaton, model.classes) for model in models]
        own = np.arange(first, min(first + _SIDES_PER_JOB, len(sides)))
        return side_estimates(sides.select(own), lms)

    rows = np.empty((len(sides), 1 + len(models)), np.uint8)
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
