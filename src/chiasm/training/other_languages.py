"""Telling that text is not in a model's languages, where no code says so.

A side's commonest words turn up in any running text of its language. Text in which neither side's
do, such as a list of terms, proves nothing.
"""

import numpy as np

from chiasm.model.model import Model, Side
from chiasm.text.corpus import Sentences
from chiasm.training.parallel_text import ParallelText

_COMMON_WORDS, _SAMPLED_LINES, _COUNTED_WORDS = 30, 300, 1_000_000
#: Shares of the common words: enough to know a language by, and that of another one relative to it.
_FAMILIAR, _FOREIGN = 0.4, 0.2


def _common_words(side: Side, text: Sentences) -> set[str]:
    ids = np.argsort(-np.bincount(text.words[:_COUNTED_WORDS]), kind="stable")[: 5 * _COMMON_WORDS]
    words = [word.lower() for word in map(side.spell, ids.tolist()) if word.isalpha()]
    return set(words[:_COMMON_WORDS])


def _share_found(side: Side, common: set[str], lines: list[str]) -> float:
    language, sample = side.language, lines[:: 1 + len(lines) // _SAMPLED_LINES]
    words = {language.plain(t).lower() for line in sample for t in language.prepare(line).tokens}
    return len(common & words) / _COMMON_WORDS


def reads_as_other_pair(model: Model, text: ParallelText) -> bool:
    """Say whether the text has one of the model's languages, but not both in their places."""
    if model.examples is None:
        return False
    sides = (
        (model.source, model.examples.source.unpacked()),
        (model.target, model.examples.target.unpacked()),
    )
    common = [(side, _common_words(side, own)) for side, own in sides]
    texts = text.sources, text.targets
    shares = [[_share_found(side, words, lines) for lines in texts] for side, words in common]
    best = max(map(max, shares))
    return best >= _FAMILIAR and min(shares[0][0], shares[1][1]) < _FOREIGN * best
