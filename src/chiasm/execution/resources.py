"""What a command may use, and the workers that keep a task within that.

Memory decides how many jobs run at once and how much is set aside on disk. It never changes a job,
and so never a result.
"""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.execution.cluster import Cluster, connected
from chiasm.execution.memory_budget import format_size, memory_budget
from chiasm.execution.scratch import Scratch
from chiasm.execution.threads import thread_count
from chiasm.execution.workers import JOB_BYTES, Workers

_SCRATCH_PREFIX = "chiasm-scratch-"
#: Beyond this, files are as fast: the system caches them in whatever memory is free.
_MOST_ROOM = 512 << 20


class Needs(NamedTuple):
    """Estimates of what a task needs, in bytes."""

    memory: int = 0  # with one job at a time, and with all that can be set aside on disk
    disk: int = 0


def remove_scratch(parent: Path) -> None:
    """Remove the scratch files that a killed run has left in a folder that no other run uses."""
    for stale in parent.glob(f"{_SCRATCH_PREFIX}*"):
        shutil.rmtree(stale, ignore_errors=True)


def _check_disk(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise ChiasmError(
            f"This needs about {format_size(needed)} of disk in {folder}, where "
            f"{format_size(free)} is free. Free some space, or choose another place."
        )


@dataclass(frozen=True)
class Resources:
    threads: int
    memory: int
    is_memory_asked: bool  # or is it the machine's?
    cluster: Cluster | None

    def _spare_memory(self, needed: int) -> int:
        if needed > self.memory:
            lack = f"This much text needs about {format_size(needed)} of memory"
            if self.is_memory_asked:
                raise ChiasmError(
                    f"{lack}, and --memory is {format_size(self.memory)}. "
                    "Allow more, or give less text."
                )
            logging.getLogger("chiasm").warning(f"{lack}, which this machine may not have.")
        return max(0, self.memory - needed)

    @contextmanager
    def workers(self, needs: Needs, parent: Path | None = None) -> Iterator[Workers]:
        """Yield the workers for a task with these needs.

        Their scratch files are in `parent`, or else in the system's temporary folder.
        """
        spare = self._spare_memory(needs.memory)
        threads = min(self.threads, 1 + spare // (2 * JOB_BYTES))
        room = min(spare // 2, _MOST_ROOM) if self.cluster is None else 0
        parent = parent or Path(gettempdir())
        _check_disk(parent, needs.disk - room)
        with TemporaryDirectory("", _SCRATCH_PREFIX, parent, ignore_cleanup_errors=True) as folder:
            yield Workers(threads, Scratch(Path(folder).resolve(), room), self.cluster)


@contextmanager
def resources(
    threads: int | None, memory: str | int | None = None, scheduler: str | None = None
) -> Iterator[Resources]:
    """Yield the resources that the options of the same names allow.

    `None` stands for what this machine has.
    """
    count, budget = thread_count(threads), memory_budget(memory)
    with connected(scheduler) as cluster:
        yield Resources(count, budget, memory is not None, cluster)


@contextmanager
def decoding_workers(threads: int | None, scheduler: str | None) -> Iterator[Workers]:
    """Yield workers for searching a saved model, a task that sets no arrays aside."""
    count = thread_count(threads)
    with connected(scheduler) as cluster:
        yield Workers(count, cluster=cluster)
