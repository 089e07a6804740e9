"""Telling the user which pairs were left out."""

import logging
from collections.abc import Callable

from chiasm.kernels.arrays import Int64s

_LINES_NAMED = 5


def warn_of_skipped(rows: Int64s, cause: str, describe: Callable[[int], str] | None = None) -> None:
    """Warn that some pairs were left out, and why.

    `rows` count from 0, and the lines in the warning from 1, unless `describe` places them.
    """
    if len(rows):
        first, plural = rows[:_LINES_NAMED].tolist(), "s" * (len(rows) > 1)
        if describe is None:
            named = f"line{plural} " + ", ".join(str(row + 1) for row in first)
        else:
            named = ", ".join(map(describe, first))
        named += ", …" * (len(rows) > _LINES_NAMED)
        logging.getLogger("chiasm").warning(
            f"Skipped {len(rows):,} pair{plural} with {cause}: {named}"
        )
