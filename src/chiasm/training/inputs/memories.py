"""The pairs of one or several memories, each once for its context and plural form."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair, choose_pair
from chiasm.formats.table import format_suffix
from chiasm.formats.tables.columns import table_units
from chiasm.formats.tables.rows import read_rows
from chiasm.formats.variants import MemoryFile, MemoryUnit, VariantSet
from chiasm.text.display import first_few
from chiasm.training.inputs.path_kinds import WORKBOOK_SUFFIXES
from chiasm.training.inputs.verses import RANGE_CAUSE, has_range_mark

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class MemoryPair:
    source: str
    target: str
    file: str
    line: int
    context: str = ""
    plural_form: int | None = None

    @property
    def unit(self) -> MemoryUnit:
        return MemoryUnit(self.source, self.target, self.context, self.plural_form)


@dataclass(frozen=True)
class Memories:
    languages: LanguagePair
    pairs: list[MemoryPair]  # in the order of their last occurrences
    skipped: dict[str, int]  # by cause
    text_files: tuple[str, ...] = ()  # those of the pairs' files that are plain text


def read_memories(paths: Sequence[Path], encoding: str, asked: LanguagePair) -> Memories:
    """Read and merge memories. `encoding` applies to a file that does not declare its own."""
    files = [file for path in paths for file in read_memory(path, encoding, asked)]
    return merged(files, " and ".join(map(str, paths)), asked)


def read_memory(path: Path, encoding: str, asked: LanguagePair) -> list[MemoryFile]:
    """Read one file. Each sheet of a workbook is a memory of its own."""
    if format_suffix(path) not in WORKBOOK_SUFFIXES:
        return [MemoryFile(str(path), list(_units(path, encoding, asked)))]
    from chiasm.formats.tables.workbooks import read_sheets

    sheets = read_sheets(path).items()
    return [MemoryFile(name, list(table_units(rows, name, asked))) for name, rows in sheets]


def merged(files: Sequence[MemoryFile], name: str, asked: LanguagePair) -> Memories:
    """Merge the files' usable units, and warn of the others. `name` stands for all the files."""
    languages = choose_pair([file for file in files if file.units], asked)
    pairs: dict[MemoryUnit, MemoryPair] = {}
    skipped: dict[str, list[str]] = {}
    for file in files:
        for unit in file.units:
            source, target = map(str.strip, languages.texts(unit, file.name))
            if cause := _fault(unit, source, target):
                skipped.setdefault(cause, []).append(f"line {unit.line} of {file.name}")
                continue
            use = unit.context, unit.plural_form
            key = MemoryUnit(normalize("NFC", source), normalize("NFC", target), *use)
            if older := pairs.pop(key, None):
                skipped.setdefault("a duplicate", []).append(f"line {older.line} of {older.file}")
            pairs[key] = MemoryPair(source, target, file.name, unit.line, *use)
    counts = {cause: len(places) for cause, places in skipped.items()}
    if not pairs:
        causes = "; ".join(f"{count:,} with {cause}" for cause, count in counts.items())
        raise ChiasmError(
            f"There are no translated units in {name} ({causes or 'no unit at all'}). "
            "Give a memory that holds finished translations."
        )
    for cause, places in skipped.items():
        units = f"{len(places):,} unit{'s' * (len(places) > 1)}"
        logging.getLogger("chiasm").warning(f"Skipped {units} with {cause}: {first_few(places)}")
    return Memories(languages, list(pairs.values()), counts)


def _fault(unit: VariantSet, source: str, target: str) -> str | None:
    """Return why a unit is not learned from, if it is not."""
    if not source or not target:
        return "no translation" if source else "no source"
    if has_range_mark((source, target)):
        return RANGE_CAUSE
    if unit.is_locked:
        return "a lock"
    if unit.is_draft:
        return "a fuzzy or unreviewed translation"
    return "a broken character" if _SURROGATE.search(source + target) else None


def _units(path: Path, encoding: str, asked: LanguagePair) -> Iterator[VariantSet]:
    """Read a file by its suffix. Readers are imported here, as lxml would slow every start."""
    match format_suffix(path):
        case ".tmx":
            from chiasm.formats.tmx.reading import read_tmx

            return read_tmx(path)
        case ".xlf" | ".xliff" | ".sdlxliff":
            from chiasm.formats.xliff.reading import read_xliff

            return read_xliff(path)
        case ".po" | ".pot":
            from chiasm.formats.po.parsing import read_po

            return read_po(path, encoding)
        case ".ts":
            from chiasm.training.inputs.keyed_pairs import read_qt

            return read_qt(path)
        case _:
            return table_units(read_rows(path, encoding), str(path), asked)
