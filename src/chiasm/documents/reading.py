"""The text of a file in any format that can be translated."""

import re
from collections.abc import Sequence
from pathlib import Path

from chiasm.documents.document import Document
from chiasm.documents.draft import Draft, unchanged
from chiasm.documents.formats import format_of
from chiasm.documents.segments import with_repeats
from chiasm.text.reading import read_bytes, read_lines
from chiasm.translation.query import Query

INLINE_CODE = re.compile(r"</?g\d+>|<x\d+/>")


class _ReadDocument(Document):
    @with_repeats
    def translate(self, paragraphs: Sequence[str]) -> list[str]:
        return super().translate(paragraphs)


def read_segments(path: Path, encoding: str, format_name: str | None = None) -> list[str]:
    """Return what translating the file would ask for, in order, with repeats and inline codes."""
    format = format_of(path, format_name)
    if format.load_rewriter is None:
        return read_lines(path, encoding)
    asked: list[Query] = []

    @with_repeats
    def record(queries: Sequence[Query]) -> list[Draft]:
        asked.extend(queries)
        return list(map(unchanged, queries))

    document = _ReadDocument(read_bytes(path), str(path), record, encoding, redraft=True)
    format.load_rewriter()(document)
    return [query.text for query in asked]


def read_paragraphs(path: Path, encoding: str, format_name: str | None = None) -> list[str]:
    """Return a file's lines, or else its distinct segments without their inline codes."""
    segments = read_segments(path, encoding, format_name)
    if format_of(path, format_name).load_rewriter is None:
        return segments
    return list(map(without_codes, dict.fromkeys(segments)))


def without_codes(segment: str) -> str:
    return " ".join(INLINE_CODE.sub(_in_place_of, segment).split())


def _in_place_of(code: re.Match[str]) -> str:
    return " " if code[0].endswith("/>") else ""
