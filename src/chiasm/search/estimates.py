"""What a rule's target side is likely to score, worked out once for a whole grammar.

Ranking a source side's rules then reads only consecutive memory. Each rule has a row: its number of
target words, and then what each language model gives those words alone, in `UNIT`s. No weight
enters, so tuning leaves the rows as they are.
"""

from dataclasses import replace

import numpy as np

from chiasm.lm.fragments import NO_WORDS, FragmentScorer, append_word
from chiasm.runtime.arrays import Int16s
from chiasm.runtime.executor import ordered_map
from chiasm.runtime.kernel import kernel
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


def _side_scores(model: SearchLanguageModel, sides: Sentences, threads: int) -> Int16s:
    scores = np.empty(len(sides), np.int16)

    def score(first: int) -> None:
        lm = FragmentScorer.create(model.automaton, model.classes)
        _score_sides(lm, sides, first, scores[first : first + _SIDES_PER_JOB])

    list(ordered_map(score, range(0, len(sides), _SIDES_PER_JOB), threads))
    return scores


def _estimated(grammar: SearchGrammar, components: Components, threads: int) -> SearchGrammar:
    if grammar.estimates is not None:
        return grammar
    sides = grammar.table.targets
    words = np.diff(np.append(0, np.cumsum(sides.words >= 0, dtype=np.int32))[sides.starts])
    scores = [_side_scores(model, sides, threads) for model in components.language_models]
    rows = np.stack([words.astype(np.int16), *scores], axis=1)
    return replace(grammar, estimates=rows[grammar.table.rules["target"]].ravel())


def with_estimates(components: Components, threads: int = 1) -> Components:
    """The same components, with estimates for any grammar that lacks them."""
    grammars = tuple(_estimated(grammar, components, threads) for grammar in components.grammars)
    return replace(components, grammars=grammars)
