"""A sentence to be translated, with what was typed of its translation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chiasm.search.hypotheses import Hypotheses
from chiasm.text.trees.tree import Tree
from chiasm.translation.constrained.dictation import Dictation
from chiasm.translation.constrained.spellings import Spellings
from chiasm.translation.decoding.batch import SentenceBatch
from chiasm.translation.decoding.decoded import translations
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.segment import Constraints
from chiasm.translation.result import Translation


class Request(NamedTuple):
    line_decoder: LineDecoder
    spellings: Spellings  # of the model's target vocabulary
    source: str
    typed: str
    tree: Tree | None = None

    def batch(self, constraints: Constraints) -> SentenceBatch:
        trees = None if self.tree is None else [self.tree]
        self.line_decoder.check_trees(trees, 1)
        return self.line_decoder.batch(
            self.line_decoder.read([self.source], 1, trees, None, [constraints])
        )

    def dictation(self, batch: SentenceBatch, text: str, constraints: Constraints) -> Dictation:
        return Dictation(self.line_decoder.model, self.spellings, batch, text, constraints)


def written(
    line_decoder: LineDecoder, batch: SentenceBatch, found: Hypotheses
) -> Iterator[Translation]:
    """Write out one hypothesis after the other, since that is slow and few are looked at."""
    for row in range(len(found.scores)):
        own = found.select(np.array([row]), np.array([1]))
        yield from translations(line_decoder.model, line_decoder.feature_names, batch, own)
