"""Filling the empty target cells of CSV and TSV, and changing nothing else."""

import logging
import re
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.tables.columns import Columns, find_columns
from chiasm.formats.tables.rows import Dialect, Row, as_text, as_typed, dialect_of, parse_rows
from chiasm.formats.unit import Unit
from chiasm.text.language_codes import codes_agree, standard_code


def fill_csv(document: Document) -> Rewritten:
    return _fill(document, ".csv")


def fill_tsv(document: Document) -> Rewritten:
    return _fill(document, ".tsv")


def _fill(document: Document, suffix: str) -> Rewritten:
    text = document.text()
    check_line_ends(text, document.name)
    lines = _lines(text)
    dialect = dialect_of(lines, suffix)
    table = parse_rows(lines, dialect, document.name)
    columns, rows = find_columns(table, Path(document.name))
    source, target = _source_and_target(columns, document)
    empty = [row for row in rows if _wants_draft(row, source, target)]
    if rows and not empty:
        logging.getLogger("chiasm").warning(
            f"{document.name}: no row has text in column {source + 1} and none in column "
            f"{target + 1}. If other columns are meant, head them `source` and `target`."
        )
    drafts = _drafts(empty, source, columns.context, document)
    if '"' not in text and any(draft.startswith('"') for draft in drafts.values()):
        dialect = replace(dialect, has_quoting=True)  # or a spreadsheet would drop those marks
    filled = {number for number, row in enumerate(table) if row.line in drafts}
    return Rewritten(
        document.encoded(apply_edits(text, _edits(text, dialect, target, drafts))),
        UnitCounts(len(drafts), len(rows) - len(drafts)),
        [(columns.languages[source], columns.languages[target])],
        outline=partial(_outline, dialect, target, filled),
    )


def _lines(text: str) -> list[str]:
    lines = text.removesuffix("\n").split("\n")
    return [line.removeprefix("\ufeff").removesuffix("\r") for line in lines]


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _wants_draft(row: Row, source: int, target: int) -> bool:
    is_comment = len(row.cells) == 1 and row.cells[0].startswith(("#", "sep="))
    return bool(_cell(row, source)) and not _cell(row, target) and not is_comment


def _source_and_target(columns: Columns, document: Document) -> tuple[int, int]:
    """Return the column of the source language, or else the first other, and the target's."""
    languages, wanted = columns.languages, standard_code(document.target_language)
    targets = (
        [column for column, code in languages.items() if code and code == wanted]
        or [column for column, code in languages.items() if codes_agree(code, wanted)]
        or [column for column, code in list(languages.items())[1:] if not (code and wanted)]
    )
    if len(targets) != 1:
        raise ChiasmError(
            f"{document.name}: it is not clear which column to fill. The header names "
            f"{', '.join(filter(None, languages.values())):.200}, and the model's target language "
            f"is {wanted or 'not named'}. Head two columns `source` and `target`."
        )
    others = [column for column in languages if column != targets[0]]
    ours = standard_code(document.source_language)
    return next((c for c in others if codes_agree(languages[c], ours)), others[0]), targets[0]


def _drafts(
    rows: list[Row], source: int, context: int | None, document: Document
) -> dict[int, str]:
    """Return the drafts that may be written, by the line on which their row starts."""
    queries = {row.line: Unit(as_typed(row.cells[source]), _cell(row, context)) for row in rows}
    drafts = document.in_one_batch(lambda one: {line: one(q) for line, q in queries.items()})
    return {
        line: as_text(draft.text.strip())
        for line, draft in drafts.items()
        if draft.text.strip() and document.threshold.admits(draft.confidence)
    }


def _edits(text: str, dialect: Dialect, column: int, drafts: dict[int, str]) -> Iterator[Edit]:
    """Yield the edit for each draft. A row that ends before the column gets more delimiters."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    rows = {line: list(_cell_spans(text, starts[line - 1], dialect)) for line in drafts}
    cells = (text[start:end] for spans in rows.values() for start, end in spans)
    quotes_all = _quotes_all(text, dialect) and all(cell[:1] in '"' for cell in cells)
    for line, spans in rows.items():
        cell = _written(drafts[line], dialect, quotes_all)
        if "\r\n" in text[spans[0][0] : spans[-1][1]]:
            cell = cell.replace("\n", "\r\n")
        if column < len(spans):
            yield Edit(*spans[column], cell)
        else:
            end = spans[-1][1]
            yield Edit(end, end, dialect.delimiter * (column + 1 - len(spans)) + cell)


def _quotes_all(text: str, dialect: Dialect) -> bool:
    """Tell whether the first row has quotation marks around a cell that needs none."""
    cells = (text[start:end] for start, end in _cell_spans(text, 0, dialect))
    return dialect.has_quoting and any(re.fullmatch(r'"[^",\n]+"', cell) for cell in cells)


def _cell_spans(text: str, start: int, dialect: Dialect) -> Iterator[tuple[int, int]]:
    """Yield where each cell of a valid row is, which the `csv` module does not tell."""
    quoted = r'"[^"]*(?:""[^"]*)*"|' if dialect.has_quoting else ""
    cell = re.compile(rf"{quoted}(?:[^{dialect.delimiter}\r\n]|\r(?!\n|\Z))*")
    start += text.startswith("\ufeff", start)
    while found := cell.match(text, start):
        yield found.span()
        if not text.startswith(dialect.delimiter, found.end()):
            return
        start = found.end() + 1


def _written(cell: str, dialect: Dialect, quotes_all: bool) -> str:
    if not dialect.has_quoting:
        return re.sub(r"[\t\r\n]+", " ", cell)
    if dialect.delimiter == "\t":
        cell = cell.replace("\t", " ")
    special = r'["\r\n]' if dialect.delimiter == "\t" else r'["\r\n,;\t]'
    return '"' + cell.replace('"', '""') + '"' if quotes_all or re.search(special, cell) else cell


def _outline(dialect: Dialect, column: int, filled: Container[int], document: Document) -> object:
    """Return every cell that has text, with its place, but for those that were to be filled."""
    rows = parse_rows(_lines(document.text()), dialect, document.name)
    return [
        (number, place, cell)
        for number, row in enumerate(rows)
        for place, cell in enumerate(row.cells)
        if cell and not (place == column and number in filled)
    ]
