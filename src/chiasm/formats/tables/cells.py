"""Finding the cells of CSV and TSV in the file's text, to edit them there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from chiasm.formats.edits import Edit
from chiasm.formats.tables.rows import Dialect

_NEEDLESSLY_QUOTED = re.compile(r'"[^",\n]+"')
_SUCH_A_TSV_CELL = re.compile(r'(?m)(?:^|\t)"[^",\t\n]+"(?=\t|\r?$)')


class TableText:
    """Rows are known by the line on which they start."""

    def __init__(self, text: str, dialect: Dialect, new_cells: Sequence[str]) -> None:
        """`new_cells` are all that will be written. A TSV file may need quoting for them."""
        if '"' not in text and any(cell.startswith('"') for cell in new_cells):
            dialect = replace(dialect, has_quoting=True)  # or a spreadsheet would drop those marks
        self.text, self._dialect = text, dialect
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        quoted = rf'{" *" * dialect.is_padded}"[^"]*(?:""[^"]*)*"|' if dialect.has_quoting else ""
        self._cell = re.compile(rf"{quoted}(?:[^{dialect.delimiter}\r\n]|\r(?!\n|\Z))*")

    def span_of(self, line: int) -> tuple[int, int]:
        """Return where a row is, without its line end."""
        spans = self._spans(line)
        return spans[0][0], spans[-1][1]

    def cell_edits(self, cells: Mapping[int, Mapping[int, str]]) -> Iterator[Edit]:
        """Write cells, by row and column. A row that ends too soon gets more delimiters."""
        rows = {line: self._spans(line) for line in cells}
        quotes_all = self._quotes_all([span for spans in rows.values() for span in spans])
        for line, spans in rows.items():
            newline = "\r\n" if "\r\n" in self.text[spans[0][0] : spans[-1][1]] else "\n"
            width, end = len(spans), spans[-1][1]
            for column, text in sorted(cells[line].items()):
                cell = self._spelled(text, quotes_all).replace("\n", newline)
                if column < len(spans):
                    yield Edit(*spans[column], cell)
                else:
                    yield Edit(end, end, self._dialect.delimiter * (column + 1 - width) + cell)
                    width = column + 1

    def spelled_rows(self, rows: Sequence[Sequence[str]]) -> list[str]:
        quotes_all = self._quotes_all(self._spans(1))
        return [
            self._dialect.delimiter.join(self._spelled(cell, quotes_all) for cell in row)
            for row in rows
        ]

    def _spans(self, line: int) -> list[tuple[int, int]]:
        """Return where each cell of a valid row is, which the `csv` module does not tell."""
        start, spans = self._starts[line - 1], []
        start += self.text.startswith("\ufeff", start)
        while found := self._cell.match(self.text, start):
            spans.append(span := found.span())
            start = span[1] + 1
            if self.text[span[1] : start] != self._dialect.delimiter:
                break
        return spans

    def _quotes_all(self, spans: Sequence[tuple[int, int]]) -> bool:
        """Tell whether the file has quotation marks that it does not need, as these cells have."""
        if not self._dialect.has_quoting:
            return False
        if self._dialect.delimiter == "\t" and _SUCH_A_TSV_CELL.search(self.text):
            is_quoted = True
        else:
            is_quoted = any(_NEEDLESSLY_QUOTED.fullmatch(self.text, *s) for s in self._spans(1))
        return is_quoted and all(self.text[start:end][:1] in '"' for start, end in spans)

    def _spelled(self, cell: str, quotes_all: bool) -> str:
        if not self._dialect.has_quoting:
            return re.sub(r"[\t\r\n]+", " ", cell)
        if self._dialect.delimiter == "\t":
            cell = cell.replace("\t", " ")
        special = r'["\r\n]' if self._dialect.delimiter == "\t" else r'["\r\n,;\t]'
        is_quoted = quotes_all or re.search(special, cell)
        return '"' + cell.replace('"', '""') + '"' if is_quoted else cell
