"""The text of a file in any format that can be translated."""

import re
from collections.abc import Sequence
from pathlib import Path

from chiasm.documents.document import Document
from chiasm.documents.draft import Draft, unchanged
from chiasm.documents.formats import format_of
from chiasm.text.reading import read_bytes, read_lines
from chiasm.translation.query import Query

_INLINE_CODE = re.compile(r"</?g\d+>|<x\d+/>")


def read_paragraphs(path: Path, encoding: str, format_name: str | None = None) -> list[str]:
    """Return what translating the file would ask for, in order, without its inline codes."""
    format = format_of(path, format_name)
    if format.load_rewriter is None:
        return read_lines(path, encoding)
    asked: list[Query] = []

    def record(queries: Sequence[Query]) -> list[Draft]:
        asked.extend(queries)
        return list(map(unchanged, queries))

    format.load_rewriter()(Document(read_bytes(path), str(path), record, encoding, redraft=True))
    return [" ".join(_INLINE_CODE.sub(_in_place_of, query.text).split()) for query in asked]


def _in_place_of(code: re.Match[str]) -> str:
    return " " if code[0].endswith("/>") else ""
