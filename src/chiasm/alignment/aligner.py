"""Word alignment of a corpus: both directions of a model, and their symmetrisation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chiasm.alignment.agreement import align_by_agreement
from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.directional import align_direction
from chiasm.alignment.options import MAX_LENGTH, AlignOptions, Symmetrization
from chiasm.alignment.symmetrize import symmetrize
from chiasm.runtime.arrays import Float32s, starts_of
from chiasm.text.corpus import Links, Sentences

__all__ = ["MAX_LENGTH", "AlignOptions", "Alignment", "align"]


@dataclass(frozen=True)
class Alignment:
    """All links give the source position first."""

    links: Links
    #: At most one link for each target word.
    forward: Links
    #: At most one link for each source word.
    reverse: Links
    #: Per pair, in nats per word: how much likelier each side makes the other than chance does.
    #: A pair that could not be aligned has 0.
    scores: Float32s


def align(
    source: Sentences,
    target: Sentences,
    source_words: Sequence[str],
    target_words: Sequence[str],
    options: AlignOptions,
) -> Alignment:
    """`*_words` spell the ids. A pair with a side that is empty or too long gets no links."""
    lengths = np.stack([source.lengths(), target.lengths()])
    usable = np.flatnonzero(((lengths > 0) & (lengths <= MAX_LENGTH)).all(axis=0))
    scores = np.zeros(len(source), np.float32)
    if len(usable) == 0:
        nothing = Links.from_lists([[]] * len(source))
        return Alignment(nothing, nothing, nothing, scores)

    bitext = Bitext.of(source.select(usable), target.select(usable))
    forward, reverse = _align_both_ways(bitext, source_words, target_words, options)
    scores[usable] = (forward.scores + reverse.scores) / 2

    def joined(method: Symmetrization) -> Links:
        links = symmetrize(bitext, forward.positions, reverse.positions, method)
        counts = np.zeros(len(source), np.int64)
        counts[usable] = np.diff(links.starts)
        return links.replace(starts=starts_of(counts))

    return Alignment(joined(options.symmetrize), joined("forward"), joined("reverse"), scores)


def _align_both_ways(
    bitext: Bitext, source_words: Sequence[str], target_words: Sequence[str], options: AlignOptions
) -> tuple[Choices, Choices]:
    if options.model == "best":
        return align_by_agreement(bitext, source_words, target_words, options.threads)
    return (
        align_direction(bitext, options.model, options.threads, "Aligning forward"),
        align_direction(bitext.swapped(), options.model, options.threads, "Aligning in reverse"),
    )
