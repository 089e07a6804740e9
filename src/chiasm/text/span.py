"""A stretch of words or of characters."""

#: Its first place, and the place after its last.
Span = tuple[int, int]
