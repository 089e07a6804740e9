"""The time that a step of an experiment takes."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

#: Seconds: `wall` by the clock, and `cpu` summed over the threads.
Cost = dict[str, float]


def timed(work: Callable[[], Result]) -> tuple[Result, Cost]:
    """Call `work`, and return its result and the time that it took."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
