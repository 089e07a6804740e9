"""Word alignment of a corpus: both directions of a model, and their symmetrisation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chiasm.alignment.best.agreement import align_by_agreement, align_by_tables
from chiasm.alignment.best.tables import AlignerTables
from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.joint.training import train_joint
from chiasm.alignment.options import MAX_LENGTH, AlignOptions, Symmetrization
from chiasm.alignment.skipped import warn_of_skipped
from chiasm.alignment.symmetrize import symmetrize_corpus
from chiasm.alignment.textbook.directional import align_direction
from chiasm.alignment.textbook.lexicon import LikelyPairs
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float32s, starts_of
from chiasm.text.corpus import Links, Sentences

__all__ = ["MAX_LENGTH", "AlignOptions", "Alignment", "align"]


@dataclass(frozen=True)
class Alignment:
    """The result of aligning a corpus.

    All links give the source position first. Under `joint`, all but `links` are of `best`.
    """

    links: Links
    #: At most one link for each target word.
    forward: Links
    #: At most one link for each source word.
    reverse: Links
    #: Per pair, in nats per word: how much likelier each side makes the other than chance does.
    #: A pair that could not be aligned has 0.
    scores: Float32s
    #: For aligning further pairs. Only `best` has them.
    tables: AlignerTables | None = None
    #: The other models have the translation tables of the two directions.
    lexicons: tuple[LikelyPairs, LikelyPairs] | None = None


def align(
    source: Sentences,
    target: Sentences,
    source_words: Sequence[str],
    target_words: Sequence[str],
    options: AlignOptions,
    workers: Workers,
    tables: AlignerTables | None = None,
) -> Alignment:
    """Align the words of each sentence pair.

    `*_words` spell the ids. A pair with a side that is empty or too long gets no links.

    With the `tables` of an earlier alignment, nothing is trained.
    """
    lengths = np.stack([source.lengths(), target.lengths()])
    usable = np.flatnonzero(((lengths > 0) & (lengths <= MAX_LENGTH)).all(axis=0))
    too_long = np.flatnonzero(lengths.max(axis=0) > MAX_LENGTH)
    warn_of_skipped(too_long, f"more than {MAX_LENGTH:,} words")
    scores = np.zeros(len(source), np.float32)
    if len(usable) == 0:
        nothing = Links.from_lists([[]] * len(source))
        return Alignment(nothing, nothing, nothing, scores)

    bitext = Bitext.of(source, target)
    if len(usable) < len(bitext):
        bitext = bitext.select(usable)
    words, lexicons = (source_words, target_words), None
    if tables is not None:
        forward, reverse = align_by_tables(bitext, words, tables, workers)
    elif options.model in ("best", "joint"):
        forward, reverse, tables = align_by_agreement(bitext, words, workers)
    else:
        (forward, onward), (reverse, back) = _align_both_ways(bitext, options, workers)
        lexicons = onward, back
    scores[usable] = (forward.scores + reverse.scores) / 2

    def joined(method: Symmetrization, by_phrases: bool = False) -> Links:
        links = symmetrize_corpus(bitext, forward.positions, reverse.positions, method, workers)
        if by_phrases:
            sides = bitext.given, bitext.emitted
            model = train_joint(*sides, links, options.joint, options.seed, workers.threads)
            links = model.cover.links()
        counts = np.zeros(len(source), np.int64)
        counts[usable] = np.diff(links.starts)
        return links.replace(starts=starts_of(counts))

    links = joined(options.symmetrize, by_phrases=options.model == "joint")
    return Alignment(links, joined("forward"), joined("reverse"), scores, tables, lexicons)


def _align_both_ways(
    bitext: Bitext, options: AlignOptions, workers: Workers
) -> tuple[tuple[Choices, LikelyPairs], tuple[Choices, LikelyPairs]]:
    return (
        align_direction(bitext, options.model, workers.threads, "Aligning forward"),
        align_direction(bitext.swapped(), options.model, workers.threads, "Aligning in reverse"),
    )
