"""A sentence to be translated, with what was typed of its translation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chiasm.search.hypotheses import Hypotheses
from chiasm.text.trees.tree import Tree
from chiasm.translation.batch import SentenceBatch
from chiasm.translation.constrained.dictation import Dictation
from chiasm.translation.constrained.spellings import Spellings
from chiasm.translation.decoded import translations
from chiasm.translation.engine import Engine
from chiasm.translation.result import Translation
from chiasm.translation.segment import Constraints


class Request(NamedTuple):
    engine: Engine
    spellings: Spellings  # of the engine's target vocabulary
    source: str
    typed: str
    tree: Tree | None = None

    def batch(self, constraints: Constraints) -> SentenceBatch:
        trees = None if self.tree is None else [self.tree]
        self.engine.check_trees(trees, 1)
        return self.engine.batch(self.engine.read([self.source], 1, trees, None, [constraints]))

    def dictation(self, batch: SentenceBatch, text: str, constraints: Constraints) -> Dictation:
        return Dictation(self.engine.model, self.spellings, batch, text, constraints)


def written(engine: Engine, batch: SentenceBatch, found: Hypotheses) -> Iterator[Translation]:
    """Write out one hypothesis after the other, since that is slow and few are looked at."""
    for row in range(len(found.scores)):
        own = found.select(np.array([row]), np.array([1]))
        yield from translations(engine.model, engine.feature_names, batch, own)
