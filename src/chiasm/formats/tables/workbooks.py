"""Excel workbooks as tables, one for each visible sheet."""

import io
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from chiasm.errors import ChiasmError
from chiasm.formats.tables.columns import has_header, is_title
from chiasm.formats.tables.rows import Row
from chiasm.text.reading import read_bytes

MAX_UNPACKED_MEGABYTES = 200
MAX_COLUMNS = 256
_EXCELS_ROWS = 1 << 20
#: How Excel spells the control characters that XML would lose, such as a carriage return.
_CONTROL = re.compile(r"_x(00(?!00)[01][0-9A-Fa-f])_")


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """Return the rows of the sheets that hold pairs, by names that suit a message.

    Beside a sheet with a header, one without is more often notes than pairs, and is passed over.
    """
    sheets = _all_sheets(path)
    tables = {name: rows for name, rows in sheets.items() if not all(map(is_title, rows))}
    tables = {name: rows for name, rows in tables.items() if has_header(rows)} or tables
    for name in (name for name, rows in sheets.items() if rows and name not in tables):
        logging.getLogger("chiasm").warning(
            f"{name} is not read. If it holds pairs, head two columns `source` and `target`."
        )
    return tables


def _all_sheets(path: Path) -> dict[str, list[Row]]:
    content = io.BytesIO(read_bytes(path))
    try:
        _check_size(content, path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of each feature that openpyxl would not save
            book = load_workbook(content, read_only=True, data_only=True, keep_links=False)
            if not book.sheetnames:  # openpyxl finds none in the namespaces of the strict format
                raise ChiasmError(
                    f"{path}: no sheet can be read, as in a Strict Open XML Spreadsheet. "
                    "Save it as an Excel Workbook."
                )
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return {f"{path} (sheet {sheet.title})": list(_rows(sheet)) for sheet in visible}
    except ChiasmError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise ChiasmError(
            f"{path}: it is damaged, encrypted, or not an Excel workbook ({error!s:.200}). "
            "Open it in Excel, remove any password, and save it as .xlsx."
        ) from None


def _check_size(content: io.BytesIO, path: Path) -> None:
    with zipfile.ZipFile(content) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
    if size > MAX_UNPACKED_MEGABYTES << 20:
        raise ChiasmError(
            f"{path}: it unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB. "
            "Divide it, or save its sheets as CSV, which has no limit."
        )


def _rows(sheet: Any) -> Iterator[Row]:
    """Yield the rows that are not empty. The size that a sheet declares is often wrong."""
    for number, row in enumerate(sheet.iter_rows(1, _EXCELS_ROWS, 1, MAX_COLUMNS), 1):
        filled = {i: _text(cell) for i, cell in enumerate(row) if cell.value is not None}
        if any(filled.values()):
            yield Row(number, [filled.get(i, "") for i in range(max(*filled, 1) + 1)])


def _text(cell: Any) -> str:
    """Return a cell's value. An error such as `#N/A` is none."""
    text = "" if cell.data_type == "e" else str(cell.value)
    return _CONTROL.sub(lambda code: chr(int(code[1], 16)), text).replace("\r\n", "\n").strip()
