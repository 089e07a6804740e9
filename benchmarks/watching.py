"""Running a command that says when each of its steps begins and is done."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chiasm.model.folder import open_model

_TELLING = (
    "import logging; logging.getLogger('chiasm.steps').setLevel(logging.DEBUG); "
    "from chiasm.cli.main import main; main()"
)
_EVENT = re.compile(r"Step (\w+) (begins|is done)")


class Event(NamedTuple):
    step: str
    is_end: bool


class Watched:
    def __init__(self, arguments: Sequence[object]) -> None:
        command = [sys.executable, "-c", _TELLING, *map(str, arguments)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
        self._started = time.perf_counter()
        self.messages: list[str] = []

    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def events(self) -> Iterator[Event]:
        """Until the process ends."""
        for line in self.process.stderr or ():
            self.messages.append(line)
            if found := _EVENT.match(line):
                yield Event(found[1], found[2] == "is done")

    def check(self) -> None:
        if self.process.wait():
            sys.exit("chiasm failed:\n" + "".join(self.messages[-30:]))


def timeline(arguments: Sequence[object]) -> tuple[dict[Event, float], float]:
    """When each event came, and when the run ended."""
    run = Watched(arguments)
    times = {event: run.seconds() for event in run.events()}
    run.check()
    return times, run.seconds()


def contents(folder: Path) -> object:
    """A model's arrays and weights. Arrays are named by their content, which is checked."""
    model = open_model(folder, verify_afresh=True)
    arrays = sorted(path.name for path in folder.glob("*.npy"))
    return arrays, model.weights
