"""A table as a memory: which columns hold the text, and in which languages."""

import locale
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

from chiasm.bilingual.tables import Row, as_typed, read_rows
from chiasm.bilingual.units import Unit, Variant
from chiasm.errors import ChiasmError
from chiasm.text.language_codes import standard_code

_SOURCE = re.compile(r"(source|src|original|msgid)([ _-]?(text|segment|string|term))?")
_TARGET = re.compile(r"(target|tgt|trg|translation|msgstr)([ _-]?(text|segment|string|term))?")
_CODE = re.compile(r"([a-z]{2,3})([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?")
#: Beside two languages, these head a column of keys, and are not Indonesian and Norwegian.
_KEYS = ("id", "no")
_MORE_NAMES = {"chinese": "zh", "hindi": "hi", "français": "fr", "español": "es", "ukrainian": "uk"}


@dataclass(frozen=True)
class Columns:
    languages: dict[int, str | None]  # of each column of text, the source first
    fuzzy: int | None = None
    context: int | None = None


def read_table(path: Path, encoding: str) -> Iterator[Unit]:
    return table_units(read_rows(path, encoding), path)


def is_header(cells: Sequence[str]) -> bool:
    return _named_by(cells) is not None


def find_columns(rows: list[Row], path: Path) -> tuple[Columns, list[Row]]:
    """Return a table's columns, and its rows without the titles and the header."""
    titles = len(list(takewhile(_is_title, rows)))
    if titles < len(rows) and (columns := _named_by(rows[titles].cells)):
        header = rows[titles].cells
        rows = [row for row in rows[titles:] if row.cells != header]
        _check_within(range(len(header)), rows, path)
        return columns, rows
    return Columns(dict.fromkeys(_only_two_columns(rows, path))), rows


def table_units(rows: list[Row], path: Path) -> Iterator[Unit]:
    columns, rows = find_columns(rows, path)
    for row in rows:
        cells: dict[int | None, str] = dict(enumerate(map(as_typed, row.cells)))
        variants = (Variant(code, cells.get(i, "")) for i, code in columns.languages.items())
        is_draft = cells.get(columns.fuzzy, "").lower() in ("true", "yes", "1")
        yield Unit(row.line, tuple(variants), is_draft, cells.get(columns.context, ""))


def _is_title(row: Row) -> bool:
    """Tell whether a row has words in one cell at most, as a title beside a date does."""
    return sum(any(map(str.isalpha, cell)) for cell in row.cells) < 2


def _only_two_columns(rows: Sequence[Row], path: Path) -> list[int]:
    if 2 * sum(len(row.cells) < 2 for row in rows) > len(rows):
        raise ChiasmError(
            f"{path}: most rows have only one cell. Source and target are parted by a tab in a "
            ".tsv file, and by a comma or a semicolon in a .csv file. Two files that match line by "
            "line need another suffix, such as .txt."
        )
    full = [row for row in rows if len(_filled(row)) >= 2]
    columns = _filled(full[0])[:2] if full else [0, 1]
    _check_within(columns, full, path)
    return columns


def _filled(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _check_within(columns: Sequence[int], rows: Sequence[Row], path: Path) -> None:
    for row in rows:
        for column in _filled(row):
            if column not in columns:
                raise ChiasmError(
                    f"{path}, line {row.line}: it is not clear what column {column + 1} holds "
                    f"({row.cells[column]!r:.40}). Name the columns in a first row, with `source` "
                    "and `target` or with language codes. In a .csv file, a cell that holds the "
                    "delimiter needs quotation marks around it."
                )


def _named_by(cells: Sequence[str]) -> Columns | None:
    """Return the columns that these cells name, or None if they are no header."""
    names = [cell.lower() for cell in cells]
    fuzzy = names.index("fuzzy") if "fuzzy" in names else None
    context = next((i for i, name in enumerate(names) if name in ("context", "msgctxt")), None)
    source, target = (
        [column for column, name in enumerate(names) if role.fullmatch(name)][:1]
        for role in (_SOURCE, _TARGET)
    )
    if source and target:
        return Columns(dict.fromkeys(source + target), fuzzy, context)
    codes = {column: code for column, name in enumerate(names) if (code := _language(name))}
    keyless = {column: code for column, code in codes.items() if code not in _KEYS}
    if len(keyless) + len(source + target) >= 2:
        codes = keyless
    if len(set(codes.values())) + len(source + target) < 2:
        return None
    unnamed = (source, target) if len(codes) == 1 else ([], [])
    return Columns({i: codes.get(i) for i in (*unnamed[0], *codes, *unnamed[1])}, fuzzy, context)


def _language(name: str) -> str | None:
    """Return the code for a heading such as `de-at`, `german` or `deutsch (de-at)`."""
    name = name.removesuffix(")").rpartition("(")[2]
    code = _CODE.fullmatch(name)
    return standard_code(name) if code and _names().get(code[1]) == code[1] else _names().get(name)


@cache
def _names() -> dict[str, str]:
    """Map the codes and English names of the languages that Python's `locale` knows to codes."""
    codes = {name: alias.partition("_")[0] for name, alias in locale.locale_alias.items()}
    known = {name: code for name, code in codes.items() if len(code) == 2}
    spelt = {name: code for name, code in known.items() if name.isalpha() and len(name) > 3}
    return {code: code for code in known.values()} | spelt | _MORE_NAMES
