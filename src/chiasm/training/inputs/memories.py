"""The pairs of one or several memories, each once for its context and plural form."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair, choose_pair
from chiasm.formats.table import format_by_suffix, format_suffix
from chiasm.formats.tables.columns import table_units
from chiasm.formats.tables.rows import read_rows
from chiasm.formats.unit import State, Unit
from chiasm.formats.variants import MemoryFile, VariantSet
from chiasm.model.parts.memory import Identity, identity, match_key
from chiasm.text.display import first_few
from chiasm.training.inputs.verses import RANGE_CAUSE, has_range_mark

DUPLICATE = "a duplicate"
_SURROGATE = re.compile("[\ud800-\udfff]")
_CAUSES = {
    State.LOCKED: "a lock",
    State.UNREVIEWED: "a fuzzy or unreviewed translation",
    State.OUR_DRAFT: "a draft by chiasm that nobody has changed or approved",
    State.STALE: "a stale translation",
}


@dataclass(frozen=True)
class Memories:
    languages: LanguagePair
    pairs: list[Unit]  # the oldest first
    skipped: dict[str, int]  # by cause
    #: How often a unit came again, if it did, and if no unit of its source has a date.
    repeats: Mapping[Identity, int]
    unnamed_files: tuple[str, ...]  # those that name no language
    text_files: tuple[str, ...] = ()  # those of the pairs' files that are plain text


def read_memory(path: Path, encoding: str, asked: LanguagePair) -> list[MemoryFile]:
    """Read one file. Each sheet of a workbook is a memory of its own."""
    format = format_by_suffix(path)
    assert format is not None
    if format.is_text:
        return [MemoryFile(str(path), list(_units(path, encoding, asked)))]
    from chiasm.formats.tables.workbooks import read_sheets

    sheets = read_sheets(path).items()
    return [MemoryFile(name, list(table_units(rows, name, asked))) for name, rows in sheets]


def merged(files: Sequence[MemoryFile], name: str, asked: LanguagePair) -> Memories:
    """Merge the files' usable units, and warn of the others. `name` stands for all the files."""
    languages = choose_pair([file for file in files if file.units], asked)
    pairs: dict[Identity, Unit] = {}
    dates: dict[Identity, str] = {}
    repeats = Counter[Identity]()
    skipped: dict[str, list[str]] = {}
    for file in files:
        for found, unit in zip(file.units, languages.units_of(file), strict=True):
            texts = unit.source.strip(), unit.target.strip(), unit.context, unit.plural_form
            if cause := _fault(unit.state, *texts[:2]):
                skipped.setdefault(cause, []).append(f"line {unit.line} of {file.name}")
                continue
            if pairs.pop(key := identity(unit), None):
                repeats[key] += 1
            pairs[key] = Unit(*texts, file=file.name, line=unit.line)
            if isinstance(found, VariantSet) and found.date:
                dates[key] = max(found.date, dates.get(key, ""))
    counts = {cause: len(places) for cause, places in skipped.items()}
    counts |= {DUPLICATE: repeats.total()} if repeats else {}
    if not pairs:
        causes = "; ".join(f"{count:,} with {cause}" for cause, count in counts.items())
        raise ChiasmError(
            f"There are no translated units in {name} ({causes or 'no unit at all'}). "
            "Give a memory that holds finished translations."
        )
    for cause, places in skipped.items():
        units = f"{len(places):,} unit{'s' * (len(places) > 1)}"
        logging.getLogger("chiasm").warning(f"Skipped {units} with {cause}: {first_few(places)}")
    dated = {source for source, *_ in dates}
    return Memories(
        languages,
        ranked(list(pairs.values()), [dates.get(key) for key in pairs]),
        counts,
        {key: count for key, count in repeats.items() if key[0] not in dated},
        tuple(file.name for file in files if not any(file.languages)),
    )


def ranked(units: Sequence[Unit], ranks: Sequence[Any]) -> list[Unit]:
    """Let the units of each source change places, so that the highest rank is last, and answers.

    A unit whose rank is None stays where it is.
    """
    places, ordered = defaultdict(list), list(units)
    for place, unit in enumerate(units):
        if ranks[place] is not None:
            places[match_key(unit.source)].append(place)
    for own in places.values():
        for place, earlier in zip(own, sorted(own, key=ranks.__getitem__), strict=True):
            ordered[place] = units[earlier]
    return ordered


def _fault(state: State, source: str, target: str) -> str | None:
    """Return why a unit is not learned from, if it is not."""
    if not source or not target:
        return "no translation" if source else "no source"
    if has_range_mark((source, target)):
        return RANGE_CAUSE
    return _CAUSES.get(state, "a broken character" if _SURROGATE.search(source + target) else None)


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
