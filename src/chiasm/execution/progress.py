"""Progress of long steps. Nothing is shown unless a caller installs a display.

Messages and warnings go to the `chiasm` logger.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass

#: Reports that this much more of the work is done. Any thread may call it.
Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@dataclass(frozen=True)
class _Bar:
    """The function that advances one progress bar.

    A copy of it in another process shows nothing.
    """

    advance: Advance | None = None

    def __call__(self, amount: float) -> None:
        if self.advance is not None:
            self.advance(amount)

    def __reduce__(self) -> tuple[type["_Bar"], tuple[()]]:
        return _Bar, ()


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Advance]:
    """Show a progress bar, and yield the function that advances it.

    `with progress("Aligning", len(shards)) as advance: ...; advance(1)`
    """
    display = _display.get()
    with display(description, total) if display else nullcontext() as advance:
        yield _Bar(advance)


@contextmanager
def shown_by(display: Display | None) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
