"""What a caller can choose about word alignment. Importing this does not import Numba."""

from dataclasses import dataclass
from typing import Literal

ModelName = Literal["best", "ibm1", "ibm2", "diagonal", "hmm", "ibm3", "ibm4"]
Symmetrization = Literal[
    "grow-diag-final-and",
    "grow-diag-final",
    "grow-diag",
    "intersect",
    "union",
    "forward",
    "reverse",
]

#: A pair with more words than this on either side is left without links.
MAX_LENGTH = 1000


@dataclass(frozen=True)
class AlignOptions:
    """The present models draw no random numbers, so every `seed` gives the same links."""

    model: ModelName = "best"
    symmetrize: Symmetrization = "grow-diag-final-and"
    seed: int = 0
    threads: int = 1
