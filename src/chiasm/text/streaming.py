"""Lines in groups, for input that may be endless or may pause."""

import queue
import threading
from collections.abc import Iterator

_GROUP = 4096


def as_they_arrive(lines: Iterator[str]) -> Iterator[list[str]]:
    """Yield the lines in groups of whatever has arrived since the last, so that no line waits for
    the next one.
    """
    arrived: queue.Queue[str | Exception] = queue.Queue(_GROUP)

    def read() -> None:
        try:
            while True:
                arrived.put(next(lines))
        except Exception as end:  # raised again where the lines are used
            arrived.put(end)

    threading.Thread(target=read, daemon=True).start()
    while True:
        items = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
        if group := [item for item in items if isinstance(item, str)]:
            yield group
        if isinstance(items[-1], StopIteration):
            return
        if isinstance(items[-1], Exception):
            raise items[-1]
