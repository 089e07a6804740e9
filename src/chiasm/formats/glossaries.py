"""Glossaries: tables (TSV, CSV, XLSX, and OmegaT's `.txt`), and TBX 2 and 3."""

import re
from collections.abc import Iterator
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair, choose_pair
from chiasm.formats.table import format_by_suffix, format_suffix
from chiasm.formats.tables.columns import has_header, is_header, names_languages_by_row, table_units
from chiasm.formats.tables.our_drafts import with_drafts_marked
from chiasm.formats.tables.rows import Row, rows_of
from chiasm.formats.unit import State
from chiasm.formats.variants import MemoryFile, Variant, VariantSet
from chiasm.text.glossary import Term
from chiasm.text.language_codes import standard_code
from chiasm.text.reading import read_lines

#: OmegaT's glossaries are tables with these suffixes.
_OMEGAT = (".txt", ".tab", ".utf8")
_STATUS_FIELDS = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_REJECTED = ("deprecated", "superseded", "notrecommended", "forbidden", "obsolete")


def read_glossary(
    path: Path,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str = "utf-8",
) -> list[Term]:
    """Read the terms for two of the file's languages. `encoding` is that of a table."""
    asked = LanguagePair(source_lang, target_lang)
    files = [file for file in _files(path, encoding, asked) if file.units]
    terms = [term for file in files for term in _terms(file, asked)]
    if not terms:
        raise ChiasmError(
            f"{path}: there is no term with a translation. A table needs a term in its first "
            "column and the translation in its second."
        )
    return terms


def _files(path: Path, encoding: str, asked: LanguagePair) -> list[MemoryFile]:
    format, name = format_by_suffix(path), str(path)
    kind = format.name if format else None
    if kind == "tbx":
        return [MemoryFile(name, list(_concepts(path)))]
    if kind == "xlsx":
        from chiasm.formats.tables.workbooks import read_sheets

        sheets = read_sheets(path).items()
        tables = [MemoryFile(name, list(_units(rows, name, asked))) for name, rows in sheets]
        return with_drafts_marked(tables, path, encoding, asked.source)
    if kind not in ("tsv", "csv") and format_suffix(path) not in _OMEGAT:
        raise ChiasmError(f"{path}: a glossary's name must end in .tsv, .csv, .xlsx or .tbx.")
    lines = ["" if _is_comment(line) else line for line in read_lines(path, encoding)]
    units = _units(rows_of(lines, path), name, asked)
    return with_drafts_marked([MemoryFile(name, list(units))], path, encoding, asked.source)


def _is_comment(line: str) -> bool:
    """Tell whether a line starts with `#`, other than as the heading of a column of numbers."""
    first, *cells = (cell.strip() for cell in re.split("[,;\t]", line))
    return first.startswith("#") and not (first == "#" and is_header(cells))


def _terms(file: MemoryFile, asked: LanguagePair) -> Iterator[Term]:
    """Yield each synonym in the source language with the first term in the target language."""
    try:
        languages = choose_pair([file], asked)
    except ChiasmError:
        raise ChiasmError(
            f"{file.name} has {', '.join(filter(None, file.languages)) or 'no language code'}, and "
            f"the model translates from {asked.source or 'an unnamed language'} to "
            f"{asked.target or 'an unnamed language'}. Give a glossary of just those two."
        ) from None
    for row, unit in zip(file.units, languages.units_of(file), strict=True):
        assert isinstance(row, VariantSet)
        language = next((v.language for v in row.variants if v.text == unit.source), None)
        synonyms = [v.text for v in row.variants if language and v.language == language]
        if unit.source and unit.target and unit.state is not State.OUR_DRAFT:
            yield from (Term(text, unit.target) for text in synonyms or [unit.source])


def _units(rows: list[Row], name: str, asked: LanguagePair) -> Iterator[VariantSet]:
    """Read a table's terms. Without a header, the columns after the second are comments."""
    full = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if not full:
        return iter(())
    if not has_header(rows) and not names_languages_by_row(rows):
        _check_not_numbered(full, name)
        start = min(next(i for i, cell in enumerate(row.cells) if cell) for row in full)
        rows = [Row(row.line, row.cells[start : start + 2]) for row in full]
    return table_units(rows, name, asked)


def _check_not_numbered(rows: list[Row], name: str) -> None:
    """Refuse a table whose first column has numbers or ids, under a header in unknown words."""
    body = rows[1:] or rows
    if not all(re.search(r"\d", row.cells[0]) and any(row.cells[2:]) for row in body):
        return
    prefixes = {re.sub(r"[\d\W]", "", row.cells[0]) for row in body}
    if prefixes == {""} or (len(prefixes) == 1 and len(body) > 2):
        raise ChiasmError(
            f"{name}, line {body[0].line}: the first column has numbers such as "
            f"{body[0].cells[0]!r:.40}, so it is not clear which columns hold the terms. Name "
            "them in a first row, with `source` and `target` or with language codes."
        )


def _concepts(path: Path) -> Iterator[VariantSet]:
    from chiasm.formats.xml.parsing import XML_LANG, Element, line_of, open_xml

    def status(term: Element) -> str:
        group = next(term.iterancestors("{*}ntig", "{*}tig", "{*}termSec"), term)
        notes = (note for note in group.iter() if _is_status(note.tag, note.get("type")))
        return "".join(note.text or "" for note in notes).lower().replace(" ", "")

    root = open_xml(path, "martif", "tbx")
    source = standard_code(root.get(XML_LANG))
    for concept in root.iter("{*}termEntry", "{*}conceptEntry"):
        ranked = []
        for section in concept.iter("{*}langSet", "{*}langSec"):
            code = standard_code(section.get(XML_LANG) or section.get("lang"))
            for term in section.iter("{*}term"):
                text, usage = " ".join("".join(map(str, term.itertext())).split()), status(term)
                if text and not any(word in usage for word in _REJECTED):
                    ranked.append(((code != source, "preferred" not in usage), Variant(code, text)))
        ranked.sort(key=lambda row: row[0])
        yield VariantSet(line_of(concept), tuple(variant for _, variant in ranked))


def _is_status(tag: object, kind: str | None) -> bool:
    return isinstance(tag, str) and (kind or tag).endswith(_STATUS_FIELDS)
