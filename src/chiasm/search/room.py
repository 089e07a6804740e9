"""The sizes of a decoder's buffers. Each grows alone, as a long sentence needs only some."""

from typing import NamedTuple

#: A buffer that is no fuller than this need not grow.
AMPLE = 0.75
_RULES_PER_NODE = 16
#: The first room holds a sentence of about so many words.
_USUAL_WORDS = 256


class Room(NamedTuple):
    """How much the buffers hold, or how much of them a search has used."""

    rules: int = 0  # that are ranked
    chart: int = 0  # cubes, or spans
    nodes: int = 0
    edges: int = 0
    derivations: int = 0  # beyond each node's best
    words: int = 0  # of the hypotheses
    fits: int = 0  # of a constrained search
    other: int = 0  # all that serves one cell or stack at a time

    @classmethod
    def first(cls, capacity: int) -> "Room":
        return cls(_RULES_PER_NODE * capacity, *[capacity] * (len(cls._fields) - 1))

    def at_least(self, other: "Room") -> "Room":
        return Room(*map(max, self, other))

    def grown(self, used: "Room") -> "Room":
        """Double what is nearly used up. If nothing is, double the smallest buffers."""
        pairs = zip(self, used, strict=True)
        room = Room(*(size if own <= AMPLE * size else 2 * max(size, own) for size, own in pairs))
        return room if room != self else Room(*(max(size, 2 * self.other) for size in self))


def room_for_sentence(capacity: int, length: int, k: int) -> Room:
    """Guess what a long sentence needs, since its search starts again whenever a buffer grows."""
    if length <= _USUAL_WORDS:
        return Room()
    size = capacity * (length // _USUAL_WORDS + 1)
    return Room(chart=size, nodes=size // 4, edges=size * 3 // 2, words=2 * k * length)
