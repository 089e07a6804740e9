"""Reading one memory, in any format. Parsers are imported late, as lxml would slow every start."""

from collections.abc import Iterator
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.file import File, ReadOptions
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.record import Record
from chiasm.formats.table import format_by_suffix, read
from chiasm.formats.tables.columns import table_units
from chiasm.formats.tables.our_drafts import with_drafts_marked
from chiasm.formats.tables.rows import read_rows
from chiasm.formats.unit import Unit
from chiasm.formats.variants import MemoryFile, Variant, VariantSet
from chiasm.text.language_codes import codes_agree, standard_code
from chiasm.text.reading import read_bytes


def read_memory(path: Path, encoding: str, asked: LanguagePair) -> list[MemoryFile]:
    """Read one file. Each sheet of a workbook is a memory of its own."""
    format, name = format_by_suffix(path), str(path)
    assert format is not None
    if format.name == "mo":
        from chiasm.formats.mo import read_mo

        return [read_mo(read_bytes(path), name, encoding)]
    if format.name == "tmx":
        from chiasm.formats.tmx.reading import read_tmx

        return [MemoryFile(name, list(read_tmx(path)))]
    if format.name == "xlsx":
        from chiasm.formats.tables.workbooks import read_sheets

        sheets = read_sheets(path).items()
        tables = [MemoryFile(name, list(table_units(rows, name, asked))) for name, rows in sheets]
        return with_drafts_marked(tables, path, encoding, asked.source)
    if format.name in ("csv", "tsv"):
        rows = table_units(read_rows(path, encoding), name, asked)
        return with_drafts_marked([MemoryFile(name, list(rows))], path, encoding, asked.source)
    file = format.read(read_bytes(path), name, ReadOptions(encoding))
    if format.holds_all_languages:
        return [_one_of_all_languages(path, file, asked)]
    units = list(file.to_learn(Record.of(path).judged(file)))
    if len(file.languages) > 1:
        return [MemoryFile(name, list(_in_own_languages(units, file)))]
    return [MemoryFile(name, units, _codes(next(iter(file.languages), LanguagePair())))]


def _one_of_all_languages(path: Path, file: File, asked: LanguagePair) -> MemoryFile:
    source, only = _codes(file.languages[0])
    wanted = (standard_code(code) for code in (asked.target, asked.source) if code)
    target = next((code for code in wanted if not codes_agree(code, source)), asked.target)
    if target is None and len(file.languages) > 1:
        codes = ", ".join(str(pair.target) for pair in file.languages)
        raise ChiasmError(f"{path} has translations into {codes}. Choose one with --target-lang.")
    file = read(file.content, file.name, ReadOptions(target_language=target))
    units = [unit for unit in Record.of(path).judged(file) if not unit.is_verbatim]
    return MemoryFile(file.name, units, (source, standard_code(target) or only))


def _codes(languages: LanguagePair) -> tuple[str | None, str | None]:
    return standard_code(languages.source), standard_code(languages.target)


def _in_own_languages(units: list[Unit], file: File) -> Iterator[VariantSet]:
    """Name each unit's languages. In XLIFF, each `file` element may have its own."""
    from chiasm.formats.xliff.file import XliffFile

    assert isinstance(file, XliffFile)
    for unit in units:
        source, target = _codes(file.languages_of(unit.id))
        variants = Variant(source, unit.source), Variant(target, unit.target, unit.state)
        yield VariantSet(unit.line, variants, context=unit.context, plural_form=unit.plural_form)
