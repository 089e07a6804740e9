"""Telling that text is not in a model's languages, where no code says so.

A side's commonest words turn up in any running text of its language. Text in which neither side's
do, such as a list of terms, proves nothing.
"""

from pathlib import Path

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.model.corrections import name_of_pair
from chiasm.model.model import Model, Side
from chiasm.model.parts.set_aside import languages_of
from chiasm.text.corpus import Sentences
from chiasm.training.inputs.file_names import names_direction
from chiasm.training.parallel_text import ParallelText

_COMMON_WORDS, _SAMPLED_LINES, _COUNTED_WORDS = 30, 300, 1_000_000
#: Shares of the common words: enough to know a language by, and that of another one relative to it.
_FAMILIAR, _FOREIGN = 0.4, 0.2
#: Words lean to a side that alone knows this many times as many of them as the other side.
_CLEAR_LEAD = 3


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


def _leaning(own: Side, other: Side, lines: list[str]) -> int:
    """Return 1 if most words that just one side knows are of `own`, -1 if of `other`, or else 0."""
    sample = lines[:: 1 + len(lines) // _SAMPLED_LINES]

    def known(side: Side) -> set[str]:
        tokens = (token for line in sample for token in side.language.prepare(line).tokens)
        words = (side.language.plain(token) for token in tokens if token in side.vocabulary)
        return {word.lower() for word in words if word.isalpha()}

    ours, theirs = known(own), known(other)
    for_own, for_other = len(ours - theirs), len(theirs - ours)
    return (for_own > _CLEAR_LEAD * for_other) - (for_other > _CLEAR_LEAD * for_own)


def check_direction(model: Model, folder: Path, text: ParallelText, otherwise: str) -> None:
    """Refuse text that runs from the model's target language, by its words or else by its name.

    `otherwise` says what to do if the text is right.
    """
    source, target = languages_of(model)
    if text.is_from_memories and source and target and not text.places.unnamed_files:
        return
    leaning = _leaning(model.source, model.target, text.sources)
    leaning += _leaning(model.target, model.source, text.targets)
    named = [name for name in text.places.unnamed_files if names_direction(name, target, source)]
    if leaning == -2 or (named and leaning <= 0):
        sign, name = ("name", named[0]) if named else ("words", text.name)
        raise ChiasmError(
            f"By its {sign}, {name} runs the other way than {folder}"
            + f" ({name_of_pair((source, target))})" * bool(source and target)
            + ". Swap its two sides"
            + f", or head its columns `{target}` and `{source}`" * bool(source and target)
            + f". If it is right as it is, {otherwise}."
        )
