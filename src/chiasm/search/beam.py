"""How much of the search space a decoder looks at."""

import math
from dataclasses import dataclass

UNLIMITED = 1 << 30


@dataclass(frozen=True)
class Beam:
    """The default is no pruning at all."""

    pop_limit: int = UNLIMITED  # candidates taken per cell or stack
    rule_limit: int = UNLIMITED  # rules per source side
    x_size: int = UNLIMITED  # items kept per X cell
    s_size: int = UNLIMITED  # and per S cell, or per stack
    #: An item whose probability is below this share of its cell's best is dropped. Probabilities
    #: are taken with the absolute weights summing to 1, the fixed penalty for copying left aside.
    threshold: float = 0.0
    #: Spend effort where the parse expects the best translation, by margins that widen with
    #: `pop_limit`.
    guided: bool = False

    @property
    def threshold_margin(self) -> float:
        return -math.log(self.threshold) if self.threshold > 0 else math.inf
