"""The pairs of one or several memories, each once for its context and plural form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from chiasm.bilingual.columns import read_table
from chiasm.bilingual.language_pair import LanguagePair, choose_pair
from chiasm.bilingual.tables import format_suffix
from chiasm.bilingual.units import MemoryFile, MemoryUnit, Unit
from chiasm.errors import ChiasmError

SUFFIXES = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".po", ".pot", ".tsv", ".csv")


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


def is_memory(path: Path) -> bool:
    return format_suffix(path) in SUFFIXES


def read_memories(paths: Sequence[Path], encoding: str, asked: LanguagePair) -> Memories:
    """Read and merge memories. `encoding` applies to a file that does not declare its own."""
    files = [MemoryFile(str(path), list(_units(path, encoding))) for path in paths]
    languages = choose_pair([file for file in files if file.units], asked)
    pairs: dict[MemoryUnit, MemoryPair] = {}
    skipped: Counter[str] = Counter()
    for file in files:
        for unit in file.units:
            source, target = map(str.strip, languages.texts(unit, file.name))
            if not source or not target:
                skipped["no translation" if source else "no source"] += 1
            elif unit.is_locked:
                skipped["a lock"] += 1
            elif unit.is_draft:
                skipped["a fuzzy or unreviewed translation"] += 1
            else:
                use = unit.context, unit.plural_form
                key = MemoryUnit(normalize("NFC", source), normalize("NFC", target), *use)
                if pairs.pop(key, None):
                    skipped["a duplicate"] += 1
                pairs[key] = MemoryPair(source, target, file.name, unit.line, *use)
    if not pairs:
        causes = "; ".join(f"{count:,} with {cause}" for cause, count in skipped.items())
        raise ChiasmError(
            f"There are no translated units in {' and '.join(map(str, paths))} "
            f"({causes or 'no unit at all'}). Give a memory that holds finished translations."
        )
    return Memories(languages, list(pairs.values()), dict(skipped))


def _units(path: Path, encoding: str) -> Iterator[Unit]:
    """Read a file by its suffix. Readers are imported here, as lxml would slow every start."""
    match format_suffix(path):
        case ".tmx":
            from chiasm.bilingual.tmx import read_tmx

            return read_tmx(path)
        case ".xlf" | ".xliff" | ".sdlxliff":
            from chiasm.bilingual.xliff import read_xliff

            return read_xliff(path)
        case ".po" | ".pot":
            from chiasm.bilingual.po import read_po

            return read_po(path, encoding)
        case _:
            return read_table(path, encoding)
