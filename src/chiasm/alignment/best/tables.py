"""What the `best` aligner has learned: all that it needs to align new pairs.

Everything is looked up by spelling, so the tables depend on no other vocabulary, and a word that
they lack still finds its stems.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, record
from chiasm.kernels.struct import Struct
from chiasm.text.vocabulary import Vocabulary

STEM_TOTAL = record(occurrences=np.float32, linked=np.float32)
STEM_LINKS = record(target=np.int32, links=np.float32)


class SideTotals(Struct):
    """The saved totals of one language."""

    by_stem: Annotated[Array, STEM_TOTAL]
    words: float  # in the training text
    null_rate: float  # the share of them without a link


class StemCounts(Struct):
    """Expected links between stems.

    Source stem `e` is linked to those in `links[starts[e]:starts[e + 1]]`.
    """

    source: SideTotals
    target: SideTotals
    links: Annotated[Array, STEM_LINKS]
    starts: Int32s
    smoothing: float


@dataclass(frozen=True)
class StemTable:
    letters: int | None  # in a stem; None for the whole word
    stems: Vocabulary  # of both languages
    counts: StemCounts


@dataclass(frozen=True)
class JumpTable:
    frequent_words: Vocabulary  # in the order of their classes
    weights: Float64s  # by class and bucket


@dataclass(frozen=True)
class AlignerTables:
    levels: tuple[StemTable, ...]  # from coarse to fine
    forward: JumpTable
    reverse: JumpTable
