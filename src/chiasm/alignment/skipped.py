"""Telling the user which pairs were left out."""

import logging

from chiasm.runtime.arrays import Int64s

_LINES_NAMED = 5


def warn_of_skipped(rows: Int64s, cause: str) -> None:
    """`rows` count from 0, and the lines in the warning from 1."""
    if len(rows):
        named = ", ".join(map(str, rows[:_LINES_NAMED] + 1)) + ", …" * (len(rows) > _LINES_NAMED)
        plural = "s" * (len(rows) > 1)
        logging.getLogger("chiasm").warning(
            f"Skipped {len(rows):,} pair{plural} with {cause}: line{plural} {named}"
        )
