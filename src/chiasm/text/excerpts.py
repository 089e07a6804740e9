"""Keeping a message readable, however much of a damaged file it quotes."""

_KEPT = 200


def abridged(message: str) -> str:
    """Shorten a long message by cutting its middle: the cause is at its start and the remedy at its
    end.
    """
    return message if len(message) <= 3 * _KEPT else f"{message[:_KEPT]}…{message[-_KEPT:]}"
