"""`chiasm.check`."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from chiasm.api.checking import checked
from chiasm.checks.table import FILE_CHECKS, UNIT_CHECKS
from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.jobs.check.finding import Finding, count_of
from chiasm.jobs.check.job import CheckJob
from chiasm.jobs.check.knowledge import Reviewer
from chiasm.text.display import counted
from chiasm.text.language_codes import standard_code
from chiasm.training.parallel_text import FilePath
from chiasm.translation.options import TranslateOptions


@checked
def check(
    source: FilePath,
    target: FilePath | None = None,
    *,
    model: FilePath | None = None,
    glossary: FilePath | None = None,
    protect: str | Sequence[str] = (),
    skip: Sequence[str] = (),
    format: str | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str = "utf-8",
) -> list[Finding]:
    """Return the faults of a bilingual file, of a source's translation, or of folders of them.

    With `model`, its memory also finds omissions, additions and unusual terms. `skip` names checks
    to leave out.
    """
    return list(each_finding(**locals()))


def each_finding(
    source: FilePath,
    target: FilePath | None,
    model: FilePath | None,
    glossary: FilePath | None,
    protect: str | Sequence[str],
    skip: Sequence[str],
    format: str | None,
    source_lang: str | None,
    target_lang: str | None,
    encoding: str,
) -> Iterator[Finding]:
    """Yield what `check` returns, file by file, and then sum it up."""
    reviewer = reviewer_for(model, glossary, protect, skip, encoding)
    languages = standard_code(source_lang), standard_code(target_lang)
    job = CheckJob(
        reviewer.knowledge_for, ReadOptions(encoding, *languages), format, reviewer.target_language
    )
    found = []
    for finding in job.findings(Path(source), None if target is None else Path(target)):
        if finding.check not in skip:
            found.append(finding)
            yield finding
    logging.getLogger("chiasm").info(
        f"Checked {counted(job.unit_count, 'translation')} in {counted(job.file_count, 'file')}: "
        f"{count_of(found)}."
    )
    if job.failed:
        raise ChiasmError(f"Not checked, for the causes above: {', '.join(job.failed)}.")


def reviewer_for(
    model: FilePath | None,
    glossary: FilePath | None,
    protect: str | Sequence[str],
    skip: Sequence[str],
    encoding: str,
) -> Reviewer:
    """Open what the checks need, and refuse to skip a check that does not exist."""
    names = [*UNIT_CHECKS, *FILE_CHECKS]
    if unknown := [name for name in skip if name not in names]:
        raise ChiasmError(f"There is no check {unknown[0]!r}. Choose from {', '.join(names)}.")
    terms = None if glossary is None else Path(glossary)
    options = TranslateOptions(glossary=terms, protect=protect, glossary_encoding=encoding)
    return Reviewer(None if model is None else Path(model), options)
