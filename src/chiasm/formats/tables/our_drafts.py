"""Finding our own drafts among the cells of tables that are read as memories."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.record import Record
from chiasm.formats.table import read
from chiasm.formats.unit import State
from chiasm.formats.variants import MemoryFile, VariantSet
from chiasm.text.reading import read_bytes


def with_drafts_marked(
    tables: list[MemoryFile], path: Path, encoding: str, source_language: str | None
) -> list[MemoryFile]:
    """Mark the cells that a file's record knows as untouched drafts, in any of its columns."""
    record = Record.of(path)
    if not any(line.mark == "draft" for line in record.lines):
        return tables
    sources = dict.fromkeys([*(table.languages[0] for table in tables), source_language])
    targets = dict.fromkeys(code for table in tables for code in table.languages)
    content, filled = read_bytes(path), defaultdict[tuple[str, int], set[str | None]](set)
    for source, target in product(sources, targets):
        with suppress(ChiasmError):  # no such column can have been filled
            file = read(content, str(path), ReadOptions(encoding, source, target))
            drafts, codes = record.drafts_in(file), {pair.target for pair in file.languages}
            for unit in (unit for unit in file.units if unit.id in drafts):
                filled[unit.file, unit.line] |= codes

    def marked(table: MemoryFile) -> MemoryFile:
        rows = (row for row in table.units if isinstance(row, VariantSet))
        return replace(table, units=[_marked(row, filled[table.name, row.line]) for row in rows])

    return list(map(marked, tables))


def _marked(row: VariantSet, languages: Collection[str | None]) -> VariantSet:
    variants = (
        replace(own, state=State.OUR_DRAFT) if own.language in languages else own
        for own in row.variants
    )
    return replace(row, variants=tuple(variants))
