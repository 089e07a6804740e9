"""Tables of text: TSV and CSV, as spreadsheets and scripts write them."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.formats.table import format_suffix
from chiasm.text.reading import read_lines

#: Of two that fit equally well, the earlier is the rarer in text, and so the likelier delimiter.
_CSV_DELIMITERS = "\t;,"
_SAMPLED_LINES = 1000
_QUOTED = r'"[^"\t]*(?:""[^"\t]*)*"'
_QUOTED_OR_PLAIN_CELL = re.compile(rf'(?:({_QUOTED})|([^"\t\n]*))[\t\n]')
_FORMULA = re.compile(r'[\s"]*[-=+@－＝＋＠]')
_NUMBER = re.compile(r"[-+]\d+([.,]\d+)*")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    #: Whether a quotation mark at the start of a cell is syntax. In some TSV it is text.
    has_quoting: bool
    #: Whether spaces may come before the quotation mark that opens a cell.
    is_padded: bool = False


@dataclass(frozen=True)
class Row:
    line: int  # on which it starts
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    """Read the rows that are not empty, headers included, and strip their cells."""
    return rows_of(read_lines(path, encoding), path)


def rows_of(lines: list[str], path: Path) -> list[Row]:
    """Do as `read_rows`, with lines that have been read from `path`."""
    dialect = dialect_of(lines, format_suffix(path))
    if format_suffix(path) == ".csv":
        _warn_of_rival(lines, dialect.delimiter, path)
    return parse_rows(lines, dialect, str(path))


def dialect_of(lines: list[str], suffix: str) -> Dialect:
    if suffix == ".csv":
        fits = {delimiter: _fit(lines, delimiter) for delimiter in _CSV_DELIMITERS}
        best = max(fits, key=fits.__getitem__)
        delimiter = best if fits[best][0] else ","
        return Dialect(delimiter, has_quoting=True, is_padded=_is_padded(lines, delimiter))
    return Dialect("\t", _is_quoted_by_a_spreadsheet(lines))


def parse_rows(lines: list[str], dialect: Dialect, name: str) -> list[Row]:
    """Do as `read_rows`, with the lines of the file called `name`."""
    if dialect.has_quoting:
        rows = _quoted_rows(lines, dialect, name)
    else:
        rows = enumerate((line.split(dialect.delimiter) for line in lines), 1)
    stripped = (Row(line, list(map(str.strip, cells))) for line, cells in rows)
    return [row for row in stripped if any(row.cells)]


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _is_quoted_by_a_spreadsheet(lines: list[str]) -> bool:
    """Tell whether a TSV file uses quotation marks only around all cells, or those in need."""
    text, place = "\n".join([*lines, ""]), 0
    if '"' not in text:
        return False
    has_plain = has_needless_quotes = False
    while cell := _QUOTED_OR_PLAIN_CELL.match(text, place):
        has_plain |= bool(cell[2])
        has_needless_quotes |= bool(cell[1]) and not re.search('[",\n]', cell[1][1:-1])
        place = cell.end()
    return place == len(text) and not (has_plain and has_needless_quotes)


def _reader(lines: list[str], delimiter: str, is_padded: bool) -> Any:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=is_padded)


def _is_padded(lines: list[str], delimiter: str) -> bool:
    """Tell whether quotation marks after a delimiter and a space are always around a cell."""
    try:
        return any('"' in line and f"{delimiter} " in line for line in lines) and bool(
            list(_reader(lines, delimiter, is_padded=True))
        )
    except csv.Error:
        return False


def _quoted_rows(lines: list[str], dialect: Dialect, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = _reader(lines, dialect.delimiter, dialect.is_padded)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise ChiasmError(
            f"{name}, line {start}: this row is not valid CSV ({error}). A cell that starts with "
            'a quotation mark must end with one, and those inside it are doubled: "a ""b"" c".'
        ) from None


def _fit(lines: list[str], delimiter: str) -> tuple[int, int, int]:
    """Rank a delimiter by the rows that it splits alike, the lines in which no space follows it
    as one follows punctuation, and the lines that it ends as it does before an empty target."""
    sample, unspaced = lines[:_SAMPLED_LINES], re.compile(f"{delimiter}(?! )")
    if not any(delimiter in line for line in sample):
        return 0, 0, 0
    return (
        _regular_rows(sample, delimiter),
        sum(bool(unspaced.search(line)) for line in sample),
        sum(line.endswith(delimiter) for line in sample),
    )


def _warn_of_rival(lines: list[str], delimiter: str, path: Path) -> None:
    fit = _fit(lines, delimiter)
    if delimiter == ";" and fit[0] and _fit(lines, ",") == fit:
        logging.getLogger("chiasm").warning(
            f"{path}: commas and semicolons part its rows equally well, and semicolons are used. "
            "If that is wrong, put the header `source,target` first."
        )


def _regular_rows(lines: list[str], delimiter: str) -> int:
    """Count the rows that this delimiter splits into the same number of cells, two or more."""
    widths: Counter[int] = Counter()
    try:
        for cells in _reader(lines, delimiter, _is_padded(lines, delimiter)):
            widths[len(cells)] += len(cells) > 1
    except csv.Error:
        pass  # the rows before the fault are the evidence
    return max(widths.values(), default=0)
