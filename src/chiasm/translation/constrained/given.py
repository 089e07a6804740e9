"""A batch whose translation opens with words that are taken as given, though no rule writes them.

The search sees those words as one step that covers nothing, and each source word that they
translate as one that is copied into nothing. A result shows them as phrase pairs instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from chiasm.model.rules import WrittenRule
from chiasm.search.batch import COPY
from chiasm.search.constrained.lattice import Phrase
from chiasm.search.forest import NONE
from chiasm.text.corpus import UNKNOWN_WORD, Sentences
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.translation.constrained.covering import token_at
from chiasm.translation.decoding.batch import SentenceBatch

#: In place of a grammar, for a step whose rule is a row of `GivenBatch.rules`.
GIVEN = -4
#: The fields of `hypotheses.STEP`.
StepRow = tuple[int, int, int, int, int]

_NOTHING = WrittenRule((), (), {})


@dataclass(frozen=True)
class GivenBatch(SentenceBatch):
    """The given words are the last row of the copies."""

    #: One for each span, and a last that holds the place of such a span in another rule's gap.
    rules: Sequence[WrittenRule]
    spans: Sequence[tuple[int, int]]

    @classmethod
    def of(
        cls,
        batch: SentenceBatch,
        tokens: Sequence[str],
        cuts: Sequence[int],
        phrases: Sequence[Phrase],
    ) -> "GivenBatch":
        """`cuts` has the state before each token. A token that no phrase has joins the last."""
        covered = [place for phrase in phrases for place in range(phrase.start, phrase.end)]
        firsts = [token_at(cuts, phrase.first) for phrase in phrases]
        spans = [(phrase.start, phrase.end) for phrase in phrases] or [(0, 0)]
        source, rules = batch.sentences[0].body, []
        for (start, end), (first, stop) in zip(
            spans, pairwise([0, *firsts[1:], len(tokens)]), strict=True
        ):
            ours, theirs = tuple(source[start:end]), tuple(tokens[first:stop])
            links = tuple(
                (i, j)
                for (i, our), (j, their) in product(enumerate(ours), enumerate(theirs))
                if (our == PLACEHOLDER) == (their == PLACEHOLDER)
            )
            rules.append(WrittenRule(ours, theirs, {}, links))
        numbered = batch.numbered
        words, copies = numbered.sources.words.copy(), [row.tolist() for row in numbered.copies]
        words[np.array(covered, int)] = UNKNOWN_WORD
        for place in covered:
            copies[place] = []
        numbered = numbered.replace(
            sources=numbered.sources.replace(words=words),
            copies=Sentences.from_lists([*copies, batch.targets.ids(tokens)]),
        )
        own = batch.sentences, numbered, batch.targets, batch.offered, batch.translations
        return cls(*own, [*rules, _NOTHING], spans)

    @property
    def row(self) -> int:
        return len(self.numbered.copies) - 1

    @property
    def covered(self) -> set[int]:
        return {place for span in self.spans for place in range(*span)}

    def retold(
        self, steps: Sequence[StepRow], word_steps: Sequence[int]
    ) -> tuple[list[StepRow], list[int]]:
        """Return a hypothesis' steps and the step of each word, with the phrase pairs first."""
        told = [(GIVEN, row, *span, NONE) for row, span in enumerate(self.spans)]
        covered, numbers = self.covered, {NONE: NONE}
        for index, (grammar, rule, start, end, parent) in enumerate(steps[1:], 1):
            if grammar == COPY and start in covered:
                if parent == NONE:
                    continue
                grammar, rule = GIVEN, len(self.spans)
            numbers[index] = len(told)
            told.append((grammar, rule, start, end, numbers[parent]))
        given = [row for row, rule in enumerate(self.rules) for _ in rule.target]
        return told, given + [numbers[step] for step in word_steps[len(given) :]]
