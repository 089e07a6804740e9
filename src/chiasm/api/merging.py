"""`chiasm.merge`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from chiasm.api.checking import checked
from chiasm.api.reviewing import reviewer_for
from chiasm.jobs.fill.route import Route
from chiasm.jobs.review.merging import Merge, MergeReport
from chiasm.training.parallel_text import FilePath


@checked
def merge(
    source: FilePath,
    xliff: FilePath,
    output: FilePath,
    *,
    model: FilePath | None = None,
    glossary: FilePath | None = None,
    protect: str | Sequence[str] = (),
    skip: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> MergeReport:
    """Write a source's translation from the XLIFF that was made of it, and check its targets.

    Nothing is written if a person's target has an error: see the report's `is_written`. `model`,
    `glossary`, `protect` and `skip` serve the checks alone.
    """
    route = Route(
        Path(source),
        Path(output),
        (None, None),
        encoding=encoding,
        overwrite=overwrite,
        format_name=format,
    )
    reviewer, job = (
        reviewer_for(model, glossary, protect, skip, encoding),
        Merge(route, Path(xliff)),
    )
    report = job.run(reviewer.knowledge_for(str(xliff), job.header.languages), skip)
    logger = logging.getLogger("chiasm")
    logger.info(str(report))
    if not report.is_written:
        logger.warning(
            f"{output} is not written. Mend the errors in {xliff}, and merge again. If a check is "
            "mistaken, leave it out with --skip."
        )
    return report
