"""Choosing count thresholds, like those of lmplz's `--prune`, to fit a model into a size.

The rarest n-grams go first, and of equally rare ones the longest. A context or a suffix is shorter
than its n-gram and at least as frequent, so it outlasts it. Unigrams always stay.

Ranking single n-grams by their weighted gain over backing off (Seymore and Rosenfeld 1996; Stolcke
1998) gives a Kneser-Ney model of the same size no better perplexity.
"""

from collections.abc import Sequence

from chiasm.lm.counting import TOP_COUNT, NgramCounts


def least_counts(orders: Sequence[NgramCounts], size: int) -> list[int]:
    """Return, for each order, the count that an n-gram needs if at most `size` are to stay."""
    least = [0] * len(orders)
    left = sum(map(len, orders))
    for count in range(1, TOP_COUNT):
        for n in reversed(range(1, len(orders))):
            if left <= size:
                return least
            left -= int(orders[n].histogram[count])
            least[n] = count + 1
    return least
