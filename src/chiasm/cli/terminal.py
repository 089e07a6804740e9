"""Messages and progress bars, on standard error."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from chiasm.api.basics import Advance, shown_by


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


class _Bars:
    """One bar per step under way, for a terminal. They vanish when they are done."""

    def __init__(self) -> None:
        self._progress: Any = None

    def _start(self) -> None:
        from rich import console, progress

        self._progress = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._progress.start()

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[Advance]:
        if self._progress is None:
            self._start()
        bars = self._progress
        outer = bars.task_ids[-1:]
        for hidden in outer:
            bars.update(hidden, visible=False)
        task = bars.add_task(description, total=total)
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            bars.remove_task(task)
            for hidden in outer:
                bars.update(hidden, visible=True)
            if not outer:
                bars.stop()
                self._progress = None


class _Lines:
    """For a log file: a line now and then about a step that is taking long."""

    _SECONDS_BETWEEN_LINES = 15

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[Advance]:
        started = shown = time.monotonic()
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done, shown
            with self._lock:
                done, now = done + amount, time.monotonic()
                if total and done and now - shown >= self._SECONDS_BETWEEN_LINES:
                    shown, left = now, (now - started) * (total - done) / done
                    print(f"{description}: {done / total:.0%}, {left:.0f} s left", file=sys.stderr)

        yield advance


@contextmanager
def reporting() -> Iterator[None]:
    logger, handler = logging.getLogger("chiasm"), _Messages()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with shown_by(_Bars() if sys.stderr.isatty() else _Lines()):
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
