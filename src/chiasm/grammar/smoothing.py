"""Rule probabilities, with modified Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006).

    P(a | b) = (count(a, b) - discount(a, b) + reserved(b) * rules(a) / all rules) / count(b)

`reserved(b)` is the sum of the discounts of side b, and `rules(a)` is the number of distinct rules
with side a. Counts may be fractions, so the discount depends on the rule's support n, the number of
sentence pairs that have it: the rule gives up the share D(n) / n of its count. That is the usual
formula when each pair counts 1. With D = 0 it is the relative frequency.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from chiasm.runtime.arrays import Array, Float64s, record

SIDE = record(count=np.float32, reserved=np.float32, rules=np.int32)

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def _estimate_discounts(rules_with: Sequence[int]) -> tuple[float, ...]:
    """D(1), D(2) and D(3+) by Chen and Goodman (1998), unless the corpus is too small for that."""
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
    def estimate(cls, supports: Sequence[Array], kneser_ney: bool) -> Self:
        """`supports` has those of all rules, shard by shard."""
        rule_count = sum(map(len, supports))
        if not kneser_ney:
            return cls((0.0, 0.0, 0.0), rule_count)
        histograms = [np.bincount(np.minimum(shard, 5), minlength=6) for shard in supports]
        return cls(_estimate_discounts(np.sum(histograms, axis=0).tolist()), rule_count)

    def discount(self, counts: Array, supports: Array) -> Float64s:
        return np.take(self.discounts, supports - 1, mode="clip") / supports * counts

    def log_probability(self, discounted: Array, side: Array, given: Array) -> Float64s:
        """Natural logs. `side` and `given` hold a `SIDE` for each rule."""
        backoff = given["reserved"] * (side["rules"] / self.rule_count)
        return np.log((discounted + backoff) / given["count"])


def total_by_side(side_of: Array, counts: Array, discounts: Array) -> Array:
    """A `SIDE` for each side number, from all the rules that have that side."""
    rules = np.bincount(side_of)
    sides = np.empty(len(rules), SIDE)
    sides["rules"] = rules
    sides["count"] = np.bincount(side_of, counts)
    sides["reserved"] = np.bincount(side_of, discounts)
    return sides
