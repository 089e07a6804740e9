"""Tables of text: TSV and CSV, as spreadsheets and scripts write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.text.reading import read_lines

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_CSV_DELIMITERS = ",;\t"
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


@dataclass(frozen=True)
class Row:
    line: int  # on which it starts
    cells: list[str]


def format_suffix(path: Path) -> str:
    """Return the suffix before any of compression: `.tmx` for `Memory.TMX.gz`."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name).suffix.lower()


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    """Read the rows that are not empty, headers included, and strip their cells."""
    lines = read_lines(path, encoding)
    return parse_rows(lines, dialect_of(lines, format_suffix(path)), str(path))


def dialect_of(lines: list[str], suffix: str) -> Dialect:
    if suffix == ".csv":
        regularity = partial(_regular_rows, lines[:_SAMPLED_LINES])
        return Dialect(max(_CSV_DELIMITERS, key=regularity), has_quoting=True)
    return Dialect("\t", _is_quoted_by_a_spreadsheet(lines))


def parse_rows(lines: list[str], dialect: Dialect, name: str) -> list[Row]:
    """Do as `read_rows`, with the lines of the file called `name`."""
    if dialect.has_quoting:
        rows = _quoted_rows(lines, dialect.delimiter, name)
    else:
        rows = (Row(number, line.split(dialect.delimiter)) for number, line in enumerate(lines, 1))
    stripped = (Row(row.line, [cell.strip() for cell in row.cells]) for row in rows)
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
    has_plain = has_needless_quotes = False
    while cell := _QUOTED_OR_PLAIN_CELL.match(text, place):
        has_plain |= bool(cell[2])
        has_needless_quotes |= bool(cell[1]) and not re.search('[",\n]', cell[1][1:-1])
        place = cell.end()
    return '"' in text and place == len(text) and not (has_plain and has_needless_quotes)


def _quoted_rows(lines: list[str], delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, strict=True)
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise ChiasmError(
            f"{name}, line {start}: this row is not valid CSV ({error}). A cell that starts with "
            'a quotation mark must end with one, and those inside it are doubled: "a ""b"" c".'
        ) from None


def _regular_rows(lines: list[str], delimiter: str) -> int:
    """Count the rows that this delimiter splits into the same number of cells, two or more."""
    widths: Counter[int] = Counter()
    try:
        for cells in csv.reader((line + "\n" for line in lines), delimiter=delimiter, strict=True):
            widths[len(cells)] += len(cells) > 1
    except csv.Error:
        pass  # the rows before the fault are the evidence
    return max(widths.values(), default=0)
