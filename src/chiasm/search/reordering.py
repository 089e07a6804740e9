"""What phrase-based translation pays for leaving the source order.

`distortion` is minus the words jumped (Koehn, Och and Marcu 2003). Lexicalised reordering (Koehn et
al. 2005) gives each phrase pair the log-probabilities of six orientations: monotone, swap and
discontinuous towards the phrase before it, and then towards the phrase after it. As in Moses, the
first phrase is monotone if it starts the source, and the last pays nothing for what follows.
"""

from chiasm.kernels.kernel import kernel

#: The greatest distortion limit: coverage is one 64-bit mask.
WINDOW = 62
DISTORTION = "distortion"
ORIENTATION_FEATURES = tuple(
    f"{orientation}_{direction}"
    for direction in ("before", "after")
    for orientation in ("monotone", "swap", "discontinuous")
)
ORIENTATIONS = len(ORIENTATION_FEATURES)
MONOTONE, SWAP, DISCONTINUOUS = range(3)
#: Added to an orientation, to get the column for the phrase after.
AFTER = 3


@kernel(inline=True)
def orientation(previous_start: int, previous_end: int, start: int, end: int) -> int:
    """Before the first phrase, the previous span is the empty one at 0."""
    if start == previous_end:
        return MONOTONE
    return SWAP if end == previous_start else DISCONTINUOUS
