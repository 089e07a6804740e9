"""Telling the files that a model should leave alone: those of other languages, and settings."""

import logging
from collections.abc import Sequence
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.file import File
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.settings import holds_settings
from chiasm.formats.named_languages import is_also_a_word, language_in_path
from chiasm.formats.table import Format, Kind, format_suffix
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.route import Route
from chiasm.text.language_codes import is_same_language

_SAMPLED_TEXTS = 200


class Unsuitable(ChiasmError):
    """Given alone, such a file is refused. In a folder it is named, and is no failure."""


def check_source(job: Job, format: Format, source: File) -> None:
    if format.kind is Kind.BILINGUAL:
        check_bilingual(job, source, job.file, is_filled=job.is_in_place)
        is_template = job.file and format_suffix(job.file) == ".pot"
        if is_template and job.is_in_folder and job.is_in_place:
            raise Unsuitable(f"{job.name} is a template, which serves every language.")
    elif isinstance(source, KeyedFile) and not job.format_name:
        _check_strings(job, source)


def check_target(route: Route, format: Format, source: File, target: File) -> None:
    """Refuse to update a file that is no translation into the model's language."""
    if not isinstance(target, KeyedFile):
        return check_bilingual(route, target, route.output, is_filled=True)
    assert route.output is not None
    named, wanted = target.language or language_in_path(route.output), route.languages[1]
    is_named_as_source = route.file and named == language_in_path(route.file)
    if named and _differ(named, wanted) and not is_named_as_source:
        raise _other_language(target, f"in {named}", f"translates into {wanted}")
    if (
        not named
        and holds_settings(target)
        and not target.translations.keys() & source.translations.keys()
    ):
        raise Unsuitable(f"{target.name} holds settings, and no translation. Choose another name.")


def reads_as_source(job: Job, texts: Sequence[str]) -> bool:
    """Tell whether the model knows the words of these texts better as sources than as targets."""
    sample = [text[:500] for text in texts[:: 1 + len(texts) // _SAMPLED_TEXTS]]
    shares = []
    for side in job.drafter.model.source, job.drafter.model.target:
        tokens = (token for text in sample for token in side.language.prepare(text).tokens)
        known = [t in side.vocabulary for t in tokens if side.language.plain(t).isalpha()]
        shares.append(sum(known) / max(len(known), 1))
    return shares[0] >= 0.5 and shares[0] > shares[1]


def check_bilingual(route: Route, file: File, path: Path | None, is_filled: bool) -> None:
    """A file that names the source's language as its own may still serve as a template."""
    ours, wanted = route.languages
    named = [pair.target for pair in file.languages if pair.target]
    if not named and file.marks_drafts and path and not route.format_name:
        code = language_in_path(path)
        named = [code] if code and _differ(code, ours or "en") else []
    for code in named:
        if _differ(code, wanted) and (is_filled or _differ(code, ours or "en")):
            raise _other_language(file, f"a translation into {code}", f"translates into {wanted}")
    for doubt in source_language_doubts(route, file):
        logging.getLogger("chiasm").warning(doubt)


def source_language_doubts(route: Route, file: File) -> list[str]:
    ours = route.languages[0]
    return [
        f"{file.name}: its source language is {code}, but the model's is {ours}. "
        "Check that this is the model you meant."
        for code in dict.fromkeys(pair.source for pair in file.languages)
        if _differ(code, ours)
    ]


def _check_strings(job: Job, file: KeyedFile) -> None:
    ours, wanted = job.languages
    named = file.language or (job.file and language_in_path(job.file))
    if not named and job.is_in_folder and holds_settings(file):
        raise Unsuitable(
            f"{file.name} holds settings, and not strings. To translate it, name it alone."
        )
    if not named or not (ours or wanted) or not _differ(named, ours or "en"):
        return
    # The name may be that of a copy to fill in place, or be a word, as in `my.json`.
    may_mislead = not ours or not _differ(named, wanted) or is_also_a_word(named)
    if not (may_mislead and reads_as_source(job, [unit.source for unit in file.units])):
        raise _other_language(file, f"in {named}", f"translates from {ours or 'another language'}")


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and not is_same_language(one, other))


def _other_language(file: File, what_it_is: str, what_the_model_does: str) -> Unsuitable:
    return Unsuitable(
        f"{file.name} is {what_it_is}, but the model {what_the_model_does}. Use a model of that "
        "language, or correct the language that the file or its name gives."
    )
