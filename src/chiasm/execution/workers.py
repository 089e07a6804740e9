"""Where the jobs of a step run, and where they set their arrays aside.

A step is written once, as functions that are mapped over jobs. On a cluster such a function is
copied to other processes with all that it refers to, and a job may be run twice. So it must change
nothing that it did not make, and hand on large results as pieces of `scratch`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from chiasm.execution.scratch import Scratch
from chiasm.execution.threads import Job, Result, ordered_map

if TYPE_CHECKING:
    from chiasm.execution.cluster import Cluster

#: The memory that one job may use. Jobs are cut to fit, by the corpus alone.
JOB_BYTES = 160 << 20


@dataclass(frozen=True)
class Workers:
    threads: int = 1  # on this machine
    scratch: Scratch = field(default_factory=Scratch)
    cluster: "Cluster | None" = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (1, self.scratch)

    @property
    def jobs_at_once(self) -> int:
        return self.threads if self.cluster is None else self.cluster.slots()

    def remote(self, work: Callable[..., Result]) -> Callable[..., Result]:
        """Return a function that waits while a worker does `work`. Any thread may call it."""
        return work if self.cluster is None else self.cluster.remote(work, self.scratch.folder)

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Run `work` on each job, and yield the results in the order of the jobs."""
        return ordered_map(self.remote(work), jobs, self.jobs_at_once)
