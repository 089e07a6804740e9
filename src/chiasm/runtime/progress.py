"""Progress of long steps. Nothing is shown unless a caller installs a display.

Messages and warnings go to the `chiasm` logger.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

#: Reports that this much more of the work is done. Any thread may call it.
Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress(description: str, total: float | None) -> AbstractContextManager[Advance]:
    """`with progress("Aligning", len(shards)) as advance: ...; advance(1)`"""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda amount: None)


@contextmanager
def shown_by(display: Display | None) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
