"""`chiasm.update`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from chiasm.api.checking import checked
from chiasm.errors import ChiasmError
from chiasm.formats.path_patterns import is_code
from chiasm.jobs.drafting import Threshold
from chiasm.jobs.layout import Layout
from chiasm.jobs.update.job import UpdateJob
from chiasm.jobs.update.models import ProjectModels
from chiasm.jobs.update.report import UpdateReport
from chiasm.text.language_codes import standard_code
from chiasm.training.further_text import each_corpus
from chiasm.training.parallel_text import FilePath, PairsOrPaths
from chiasm.translation.options import TranslateOptions


@checked
def update(
    folder: FilePath,
    *,
    source_lang: str = "en",
    target_lang: str | Sequence[str] = (),
    check: bool = False,
    redraft: bool = False,
    corpora: FilePath | Sequence[PairsOrPaths] | None = None,
    base: FilePath | None = None,
    base_model: str | None = None,
    glossary: FilePath | None = None,
    min_confidence: Annotated[float, "a number from 0 to 1"] = 0.0,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> UpdateReport:
    """Bring a project's translations up to date with its sources, and draft what they lack.

    `target_lang` chooses some languages, and starts any that is new. With `check`, nothing is
    written or trained, and the result's `has_work` says whether anything would be. A language that
    fails stops no other, and is raised at the end.
    """
    report = update_each(**locals())
    raise_failures(report)
    return report


def update_each(
    folder: FilePath,
    source_lang: str,
    target_lang: str | Sequence[str],
    check: bool,
    redraft: bool,
    corpora: Any,
    base: FilePath | None,
    base_model: str | None,
    glossary: FilePath | None,
    min_confidence: float,
    encoding: str,
    threads: int | None,
) -> UpdateReport:
    """Do as `update`, but leave each language's failure in the report."""
    project, source = Path(folder), _code(source_lang)
    asked = list(map(_code, [target_lang] if isinstance(target_lang, str) else target_lang))
    if source in asked:
        raise ChiasmError(f"{source} is the source language. Give another --target-lang.")
    if not project.is_dir():
        raise ChiasmError(
            f"{project}: there is no such folder. For one file, use `chiasm translate`."
        )
    if not (targets := Layout(project, source, encoding).targets(asked)):
        raise ChiasmError(
            f"{project} has no strings in {source} with a translation, in a layout such as "
            f"{source}.json and de.json, values/ and values-de/, or po/app.pot and po/de.po. If "
            "the source has another language, give --source-lang. To start one, give --target-lang."
        )
    models = ProjectModels(
        project,
        each_corpus(corpora),
        os.fspath(base) if base else None,
        encoding,
        threads,
        base_model,
    )
    terms = None if glossary is None else Path(glossary)
    options = TranslateOptions(glossary=terms, glossary_encoding=encoding)
    return UpdateJob(source, models, options, Threshold(min_confidence), check, redraft).run(
        targets
    )


def raise_failures(report: UpdateReport) -> None:
    if failed := [own for own in report.languages if own.failure]:
        names = ", ".join(own.language for own in failed)
        raise ChiasmError(f"Not updated: {names}. {failed[0].failure}")


def _code(text: str) -> str:
    if not (code := standard_code(text)) or not is_code(code):
        raise ChiasmError(f"{text!r:.40} is no language code. Give one such as de or pt-BR.")
    return code
