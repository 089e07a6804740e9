"""Updating a project, one language after the other."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from chiasm.checks.knowledge import Knowledge
from chiasm.errors import ChiasmError, ServerError
from chiasm.execution.threads import thread_count
from chiasm.formats.draft import Draft
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import State
from chiasm.jobs.drafting import Threshold
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.route import Route
from chiasm.jobs.fill.sentences import drafts_for
from chiasm.jobs.layout import Target
from chiasm.jobs.update.models import ProjectModels
from chiasm.jobs.update.report import LanguageReport, UpdateReport
from chiasm.jobs.update.target_file import TargetFile
from chiasm.text.language_codes import codes_agree, is_same_language
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions

_LOGGER = logging.getLogger("chiasm")
#: A regional variant with less than this share of the strings only overrides its language's.
_LEAST_SHARE_OF_VARIANT = 0.5


@dataclass(frozen=True)
class UpdateJob:
    source_language: str
    models: ProjectModels
    options: TranslateOptions
    threshold: Threshold
    #: Whether nothing is written, and nothing trained.
    only_checks: bool
    redraft: bool

    def run(self, targets: Sequence[Target]) -> UpdateReport:
        """A language that fails stops no other."""
        reports, codes = [], {target.language for target in targets}
        for language, own in groupby(targets, lambda target: target.language):
            report = LanguageReport(language)
            try:
                files = list(map(self._opened, own))
                if parent := _overridden(language, codes, files):
                    _LOGGER.info(
                        f"{language} is left alone: it has few strings, and falls back on "
                        f"{parent}. To fill it, give --target-lang {language}."
                    )
                    continue
                self._update(report, files)
            except ServerError:
                raise
            except ChiasmError as error:
                report.failure = str(error)
                _LOGGER.warning(f"{language} is not updated. {error}")
            reports.append(report)
        return UpdateReport(reports)

    def _opened(self, target: Target) -> TargetFile:
        languages, encoding = (self.source_language, target.language), self.models.encoding
        return TargetFile(
            Route(
                target.source,
                target.path,
                languages,
                encoding=encoding,
                redraft=self.redraft,
                is_in_folder=True,
            )
        )

    def _update(self, report: LanguageReport, files: Sequence[TargetFile]) -> None:
        knowledge = Knowledge(self.source_language, report.language)
        drafter = cache(lambda: self._drafter(report.language, files))
        drafted = [{} if self.only_checks else self._drafts(own, drafter) for own in files]
        for own, drafts in zip(files, drafted, strict=True):
            units, lost = own.units, list(own.lost_sources())
            if self.only_checks:
                report.has_work |= own.has_work
                outdated = {
                    unit.id
                    for unit in own.wanted
                    if unit.state is State.OUR_DRAFT and not self.redraft
                }
                units = [replace(u, state=State.EMPTY) if u.id in outdated else u for u in units]
            else:
                changed = own.save(drafts)
                report.has_work |= bool(changed) or own.has_work
                report.drafted += len({u.message_id for u in own.live(units) if u.id in changed})
                units = TargetFile(own.route).units
            places = {unit.id: replace(unit, file=str(own.route.output)) for unit in units}
            for unit, successor in lost:
                report.note_lost(places.get(unit.id, unit), successor)
            report.add(own.live(places.values()), knowledge)

    def _drafts(self, own: TargetFile, drafter: Callable[[], Drafter]) -> dict[str, Draft]:
        if all(unit.is_verbatim for unit in own.wanted):
            return {unit.id: Draft(unit.source) for unit in own.wanted}
        threads = thread_count(self.models.threads)
        job = Job(**vars(own.route), drafter=drafter(), threads=threads, threshold=self.threshold)
        drafts = drafts_for(job, own.file, own.wanted)
        job.tally.warn_of_refusals(f"{job.output}: ")
        return drafts

    def _drafter(self, language: str, files: Sequence[TargetFile]) -> Drafter:
        units = [unit for own in files for unit in own.peoples_units()]
        texts = (text for own in files for text in own.peoples_texts())
        model = self.models.model_for(LanguagePair(self.source_language, language), units, texts)
        return Drafter(LineDecoder.of(model, self.options), self.models.folder_of(language))


def _overridden(language: str, codes: set[str], files: Sequence[TargetFile]) -> str | None:
    """Return the language of which this is a sparse variant. Drafts would hide its translations."""
    parents = (c for c in sorted(codes) if len(c) < len(language) and codes_agree(c, language))
    parent = next((code for code in parents if is_same_language(code, language)), None)
    units = [unit for own in files for unit in own.live(own.units)]
    filled = sum(unit.state is not State.EMPTY for unit in units)
    is_sparse = filled < _LEAST_SHARE_OF_VARIANT * len(units) and any(own.exists for own in files)
    return parent if is_sparse else None
