"""Running a list of named steps, each of which declares what it reads and what it makes."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chiasm.runtime.progress import progress


@dataclass(frozen=True)
class Step:
    name: str  # as the report shows it; steps may share one
    run: Callable[..., Any]
    inputs: tuple[str, ...]  # given values, or the outputs of earlier steps
    output: str


def run_steps(steps: Sequence[Step], given: Mapping[str, Any]) -> tuple[Any, dict[str, float]]:
    """The last step's output, and the seconds spent under each name."""
    values = dict(given)
    seconds: dict[str, float] = {}
    for index, step in enumerate(steps):
        started = time.perf_counter()
        with progress(step.name, None):
            values[step.output] = step.run(*(values[name] for name in step.inputs))
        seconds[step.name] = seconds.get(step.name, 0.0) + time.perf_counter() - started
        needed = {step.output, *(name for later in steps[index + 1 :] for name in later.inputs)}
        values = {name: value for name, value in values.items() if name in needed}
    return values[steps[-1].output], seconds
