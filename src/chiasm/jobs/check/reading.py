"""The translated units of a bilingual file, or of a source and its target."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.formats.file import File, ReadOptions
from chiasm.formats.language_pair import LanguagePair, choose_pair
from chiasm.formats.named_languages import language_in_path
from chiasm.formats.table import LINES, Kind, format_by_suffix, format_of
from chiasm.formats.unit import Unit
from chiasm.jobs.pair.sentences import DocumentSentences, pair_documents, with_shared_codes
from chiasm.jobs.reading import INLINE_CODE, without_codes
from chiasm.text.reading import read_bytes, read_parallel
from chiasm.training.inputs.memory_files import read_memory


class Translated(NamedTuple):
    #: Only those that have a target. Each names its place in the target's file.
    units: list[Unit]
    languages: LanguagePair


def read_translated(
    source: Path, target: Path | None, options: ReadOptions, format_name: str | None
) -> Translated:
    """Read a file that has both languages, or else a source with its target."""
    path = target or source
    asked = LanguagePair(options.source_language, options.target_language)
    format = None if format_name else format_by_suffix(path)
    if format and (format.kind is Kind.MEMORY or (format.bilingual_class and not target)):
        files = read_memory(path, options.encoding, asked)
        languages = choose_pair(files, asked)
        return _translated([u for file in files for u in languages.units_of(file)], languages)
    format = format_of(path, format_name)
    if format.can_be(Kind.BILINGUAL):
        file = format.read(read_bytes(path), str(path), options)
        if format.as_found_in(file).kind is Kind.BILINGUAL:
            return _translated(file.units, *file.languages[:1], asked)
    if target is None:
        raise ChiasmError(
            f"{source} holds only one language. Give the source and then its translation."
        )
    named = LanguagePair(language_in_path(source), language_in_path(target))
    if format is LINES:
        sides = read_parallel((source, target), options.encoding)
        lines = enumerate(zip(*sides, strict=True), 1)
        return _translated(
            [Unit(s, t, file=str(target), line=n) for n, (s, t) in lines], asked, named
        )
    options = replace(options, target_language=asked.target or named.target)
    ours = format_of(source, format_name).read(read_bytes(source), str(source), options)
    theirs = format.read(read_bytes(target), str(target), options)
    if type(ours) is not type(theirs):
        raise ChiasmError(
            f"{source} and {target} have different formats. Give a file and its translation."
        )
    if format.kind is Kind.KEYED:
        joined = theirs.updated_from(ours)
        _check_shares_keys(joined, ours, theirs)
        return _translated(joined.units, *joined.languages, asked, named)
    if len(ours.units) == len(theirs.units):
        rows = zip(ours.units, theirs.units, strict=True)
        return _translated([_side_by_side(*row, format.is_text) for row in rows], asked, named)
    units = _by_sentences(source, target, theirs, format_name)
    return _translated(list(units), asked, named)


def _translated(units: list[Unit], *named: LanguagePair) -> Translated:
    """Each language is the first that is named."""
    source = next((pair.source for pair in named if pair.source), None)
    target = next((pair.target for pair in named if pair.target), None)
    return Translated([u for u in units if u.source and u.target], LanguagePair(source, target))


def _check_shares_keys(joined: File, source: File, target: File) -> None:
    if target.translations and not any(unit.id in joined.translations for unit in joined.units):
        raise ChiasmError(
            f"{source.name} and {target.name} have no key in common. Give one file of strings in "
            "two languages."
        )


def _side_by_side(ours: Unit, theirs: Unit, has_markup: bool) -> Unit:
    """Each file numbers its own inline codes. Word's runs need not correspond."""
    source, target = with_shared_codes(ours.source, theirs.source)
    if has_markup and not INLINE_CODE.search(source):
        source, target = ours.source, theirs.source
    return Unit(source, target, file=theirs.file, line=theirs.line)


def _by_sentences(
    source: Path, target: Path, file: File, format_name: str | None
) -> Iterator[Unit]:
    """Pair two documents whose paragraphs do not correspond one to one."""
    options = file.options
    ours = DocumentSentences.read(source, options.encoding, format_name, options.source_language)
    theirs = DocumentSentences.read(target, options.encoding, format_name, options.target_language)
    lines = [unit.line for unit in file.units if without_codes(unit.source)]
    line_of = [n for n, own in zip(lines, theirs.paragraphs, strict=False) for _ in own]
    unpaired = 0
    for pair in pair_documents(ours, theirs):
        if pair.source and pair.target and not pair.group.is_doubtful:
            line = line_of[pair.group.target.start]
            yield Unit(pair.source, pair.target, file=file.name, line=line)
        else:
            unpaired += len(pair.group.source)
    if unpaired:
        logging.getLogger("chiasm").warning(
            f"Sentences of {source} that have no sure partner in {target}, and so are not "
            f"checked: {unpaired:,}. `chiasm pair` lists them."
        )
