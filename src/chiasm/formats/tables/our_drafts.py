"""Finding our own drafts among the cells of a table that is read as a memory."""

from collections.abc import Iterable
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
    rows: Iterable[VariantSet], path: Path, encoding: str, source_language: str | None
) -> list[VariantSet]:
    """Mark the cells that the table's record knows as untouched drafts, in any of its columns."""
    by_line, record = {row.line: row for row in rows}, Record.of(path)
    if not by_line or not any(line.mark == "draft" for line in record.lines):
        return list(by_line.values())
    content, codes = read_bytes(path), MemoryFile("", list(by_line.values())).languages
    for source, target in product(dict.fromkeys([codes[0], source_language]), codes):
        with suppress(ChiasmError):  # no such column can have been filled
            file = read(content, str(path), ReadOptions(encoding, source, target))
            drafts, filled = record.drafts_in(file), file.languages[0].target
            for line in by_line.keys() & {unit.line for unit in file.units if unit.id in drafts}:
                by_line[line] = _marked(by_line[line], filled)
    return list(by_line.values())


def _marked(row: VariantSet, language: str | None) -> VariantSet:
    variants = (
        replace(own, state=State.OUR_DRAFT) if own.language == language else own
        for own in row.variants
    )
    return replace(row, variants=tuple(variants))
