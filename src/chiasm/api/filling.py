"""What `chiasm translate` does. Unlike `Translator`, it may use standard streams and a cluster."""

from pathlib import Path
from typing import Any

from chiasm.execution.resources import decoding_workers
from chiasm.jobs.drafting import Threshold
from chiasm.jobs.fill.folder import fill
from chiasm.jobs.fill.job import Job
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions


def translate_path(
    folder: Path,
    options: TranslateOptions,
    min_confidence: float,
    threads: int | None,
    scheduler: str | None,
    **job: Any,
) -> None:
    """Translate a file, a folder or standard input. `job` has the other fields of a `Job`."""
    threshold = Threshold(min_confidence)
    with decoding_workers(threads, scheduler) as workers:
        drafter = Drafter.open(folder, options, workers)
        fill(
            Job(
                languages=drafter.languages,
                drafter=drafter,
                threads=workers.jobs_at_once,
                threshold=threshold,
                **job,
            )
        )
