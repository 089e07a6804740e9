"""Running independent jobs on threads, with results in a fixed order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from chiasm.errors import ChiasmError

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_AHEAD_PER_THREAD = 2


def thread_count(asked: int | None) -> int:
    """Return the number of threads asked for, or else the number of cores that this process has."""
    if asked is not None:
        if asked < 1:
            raise ChiasmError(f"threads is {asked}. Choose 1 or more.")
        return asked
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    work: Callable[[Job], Result], jobs: Iterable[Job], threads: int
) -> Iterator[Result]:
    """Run `map` on threads.

    Few jobs run ahead, so memory stays flat and Ctrl-C is answered soon.
    """
    if threads <= 1:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > _JOBS_AHEAD_PER_THREAD * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
