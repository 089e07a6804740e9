"""Rule probabilities, with modified Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006).

    P(a | b) = (count(a, b) - discount(a, b) + reserved(b) * rules(a) / all rules) / count(b)

`reserved(b)` is the sum of the discounts of side b, and `rules(a)` is the number of distinct rules
with side a. Counts may be fractions, so the discount depends on the rule's support n, the number of
sentence pairs that have it: the rule gives up the share D(n) / n of its count. That is the usual
formula when each pair counts 1. With D = 0 it is the relative frequency.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from typing_extensions import Self

from chiasm.grammar.grouping import Groups
from chiasm.kernels.arrays import Array, Float64s, Int64s, record

#: `shares` totals count / n over the side's rules with n = 1, n = 2 and n > 2. They give `reserved`
#: once the discounts are known, which is only after every shard has been counted.
SIDE = record(count=np.float32, rules=np.int32, shares=(np.float32, 3))

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def total_by_side(sides: Groups, counts: Array, supports: Array) -> Array:
    """Return a `SIDE` for each group of rules."""
    totals = np.empty(len(sides.first_rows), SIDE)
    totals["count"], totals["rules"] = sides.sum(counts), sides.sizes()
    cells = 3 * sides.of_row + np.minimum(supports, 3) - 1
    totals["shares"] = np.bincount(cells, counts / supports, 3 * len(totals)).reshape(-1, 3)
    return totals


def support_histogram(supports: Array) -> Int64s:
    """Count how many rules have the support 0, 1, 2, 3, 4, and more."""
    return np.bincount(np.minimum(supports, 5), minlength=6)


def _estimate_discounts(rules_with: Sequence[int]) -> tuple[float, ...]:
    """Estimate D(1), D(2) and D(3+) by Chen and Goodman (1998), unless the corpus is too small for
    that.
    """
    if not all(rules_with[1:5]):
        return _FALLBACK_DISCOUNTS
    ratio = rules_with[1] / (rules_with[1] + 2 * rules_with[2])
    discounts = tuple(n - (n + 1) * ratio * rules_with[n + 1] / rules_with[n] for n in (1, 2, 3))
    return discounts if min(discounts) > 0 else _FALLBACK_DISCOUNTS


@dataclass(frozen=True)
class Smoothing:
    discounts: tuple[float, ...]
    rule_count: int

    @classmethod
    def estimate(cls, histogram: Sequence[int], kneser_ney: bool) -> Self:
        """Estimate the smoothing from the `support_histogram` of all rules."""
        return cls(_estimate_discounts(histogram) if kneser_ney else (0, 0, 0), sum(histogram))

    def discounted(self, counts: Array, supports: Array) -> Float64s:
        return counts * (1 - np.take(self.discounts, supports - 1, mode="clip") / supports)

    def log_probability(self, discounted: Array, side: Array, given: Array) -> Float64s:
        """Return the natural log of each rule's probability.

        `side` and `given` hold a `SIDE` for each rule.
        """
        reserved = sum(given["shares"][:, n] * share for n, share in enumerate(self.discounts))
        return np.log((discounted + reserved * (side["rules"] / self.rule_count)) / given["count"])
