"""Checking a file, a source with its target, or all of these in folders."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from chiasm.checks.knowledge import Knowledge
from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import Kind, format_by_suffix, format_of
from chiasm.jobs.check.finding import Finding, findings_in
from chiasm.jobs.check.reading import read_translated
from chiasm.jobs.layout import Layout
from chiasm.storage.folders import contents_of
from chiasm.text.display import first_few
from chiasm.text.reading import read_bytes
from chiasm.training.inputs.path_kinds import is_compiled, is_memory

_LOGGER = logging.getLogger("chiasm")


@dataclass
class CheckJob:
    #: Returns what the checks know, given a file's name and its languages.
    knowledge_for: Callable[[str, LanguagePair], Knowledge]
    options: ReadOptions
    format_name: str | None = None
    #: That of the model, if there is one.
    model_language: str | None = None
    unit_count: int = 0
    file_count: int = 0
    #: The files of a folder that could not be read.
    failed: list[str] = field(default_factory=list)

    def findings(self, source: Path, target: Path | None) -> Iterator[Finding]:
        """In folders, a file that cannot be read is named, and stops no other."""
        if target and source.is_dir() != target.is_dir() and source.exists() and target.exists():
            raise ChiasmError(f"Only one of {source} and {target} is a folder. Give two of a kind.")
        if not source.is_dir():
            yield from self._in_file(source, target)
            return
        pairs = list(self._twins(source, target) if target else self._translations(source))
        if not pairs:
            raise ChiasmError(
                f"{target or source} has no translation to check. Give a project's folder, "
                "or two folders whose files have the same names."
            )
        for pair in pairs:
            try:
                yield from self._in_file(*pair)
            except ChiasmError as error:
                _LOGGER.warning(str(error))
                self.failed.append(str(pair[1] or pair[0]))

    def _in_file(self, source: Path, target: Path | None) -> Iterator[Finding]:
        for options in self._each_language(target or source):
            units, languages = read_translated(source, target, options, self.format_name)
            knowledge = self.knowledge_for(str(target or source), languages)
            self.unit_count += len(units)
            yield from findings_in(units, knowledge)
        self.file_count += 1

    def _each_language(self, path: Path) -> list[ReadOptions]:
        """A file that holds all languages is checked in each, unless one is the model's."""
        format = format_of(path, self.format_name) if self.format_name else format_by_suffix(path)
        if not (format and format.holds_all_languages):
            return [self.options]
        asked = self.options.target_language or self.model_language
        options = replace(self.options, target_language=asked)
        pairs = format.read(read_bytes(path), str(path), options).languages
        return [replace(self.options, target_language=pair.target) for pair in pairs]

    def _translations(self, folder: Path) -> Iterator[tuple[Path, Path | None]]:
        """Yield the files that have both languages, and the strings that lie beside a source."""
        layout = Layout(folder, self.options.source_language or "en", self.options.encoding)
        for own in layout.targets(list(filter(None, [self.options.target_language]))):
            if own.path.is_file() and _kind_of(own.source) is Kind.KEYED:
                yield own.source, own.path
        for path in contents_of(folder).files:
            if is_memory(path) and not is_compiled(path):
                yield path, None

    def _twins(self, source: Path, target: Path) -> Iterator[tuple[Path, Path]]:
        """Yield the files that have the same place in both folders, and name any others."""
        files = contents_of(source, without=target).files
        known = [path for path in files if self.format_name or _kind_of(path)]
        twins = {path: target / path.relative_to(source) for path in known}
        if lone := [str(path) for path, twin in twins.items() if not twin.is_file()]:
            _LOGGER.warning(f"These files have no translation in {target}: {first_few(lone)}")
        return ((path, twin) for path, twin in twins.items() if twin.is_file())


def _kind_of(path: Path) -> Kind | None:
    format = format_by_suffix(path)
    if format is None or format.kind is Kind.GLOSSARY:
        return None
    return None if format.signature and not format.recognises(read_bytes(path)) else format.kind
