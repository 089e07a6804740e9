"""Named steps, each of which declares what it reads and what it makes.

A step runs only when its output is asked for, and no run has made it yet. Every output has a *key*,
a digest of the keys of the step's inputs; so changed input redoes just the steps that follow from
it. No output stays in memory: it is mapped from its files, or made again if that is cheap.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from chiasm.execution.progress import progress
from chiasm.storage.results import Results, announced, digest


class Keeping(Enum):
    KEPT = auto()
    CHEAP = auto()
    #: Cheap, and keyed by its own content: it picks out what a later step really depends on.
    EXCERPT = auto()


@dataclass(frozen=True)
class TrainingStep:
    output: str
    run: Callable[..., Any]
    inputs: tuple[str, ...]  # given values, means, or the outputs of other steps
    name: str = ""  # as progress and the report show it; steps may share one
    keeping: Keeping = Keeping.KEPT


def cheap(output: str, run: Callable[..., Any], *inputs: str) -> TrainingStep:
    return TrainingStep(output, run, inputs, keeping=Keeping.CHEAP)


def excerpt(output: str, run: Callable[..., Any], *inputs: str) -> TrainingStep:
    return TrainingStep(output, run, inputs, keeping=Keeping.EXCERPT)


class StepRunner:
    """Computes steps' outputs on demand. `finished` has more outputs than `results`, by key."""

    def __init__(
        self,
        steps: Iterable[TrainingStep],
        given: Mapping[str, Any],
        results: Results,
        finished: Mapping[str, Any],
    ) -> None:
        self._steps = {step.output: step for step in steps}
        self._given, self._results, self._finished = given, results, finished
        self._keys: dict[str, str] = {}
        self._ready: set[str] = set()
        #: Inputs that change how a step is done, and never what comes of it.
        self.means: dict[str, Any] = {"results": results}
        #: By name. These leave out a step that gave None, as it had nothing to do.
        self.seconds: dict[str, float] = defaultdict(float)
        self.reused: list[str] = []

    def key(self, output: str) -> str:
        if output not in self._keys:
            step = self._steps.get(output)
            if step is None or step.keeping is Keeping.EXCERPT:
                self._keys[output] = digest(self.value(output))
            else:
                inputs = [name for name in step.inputs if name not in self.means]
                self._keys[output] = digest(output, *map(self.key, inputs))
        return self._keys[output]

    def value(self, output: str) -> Any:
        step = self._steps.get(output)
        if step is None:
            return self.means[output] if output in self.means else self._given[output]
        self._prepare(output)
        if step.keeping is not Keeping.KEPT:
            return step.run(*map(self.value, step.inputs))
        return self._kept(output, self.key(output))

    def _kept(self, output: str, key: str) -> Any:
        return self._finished[key] if key in self._finished else self._results.read(output, key)

    def _prepare(self, output: str) -> None:
        """StepRunner the kept steps that the output needs, while nothing else takes up memory."""
        step = self._steps.get(output)
        if step is None or output in self._ready:
            return
        key = self.key(output) if step.keeping is Keeping.KEPT else None
        if key is not None and (key in self._finished or self._results.has(output, key)):
            self._note_reuse(step, key)
        else:
            for name in step.inputs:
                self._prepare(name)
            if key is not None:
                self._run(step, key)
        self._ready.add(output)

    def _run(self, step: TrainingStep, key: str) -> None:
        started = time.perf_counter()
        with announced(step.output), progress(step.name, None):
            value = step.run(*map(self.value, step.inputs))
            self._results.write(step.output, key, value)
        if value is not None:
            self.seconds[step.name] += time.perf_counter() - started

    def _note_reuse(self, step: TrainingStep, key: str) -> None:
        if step.name not in self.reused and self._kept(step.output, key) is not None:
            self.reused.append(step.name)
            logging.getLogger("chiasm").info(f"{step.name}: using what an earlier run finished.")
