"""The text of a file in any format that can be translated."""

import re
from pathlib import Path

from chiasm.formats.file import ReadOptions
from chiasm.formats.table import LINES, format_of
from chiasm.text.reading import read_bytes, read_lines

INLINE_CODE = re.compile(r"</?g\d+>|<x\d+/>")


def read_segments(path: Path, encoding: str, format_name: str | None = None) -> list[str]:
    """Return a file's sources, in order, with repeats and inline codes."""
    format = format_of(path, format_name)
    if format is LINES:
        return read_lines(path, encoding)
    units = format.read(read_bytes(path), str(path), ReadOptions(encoding)).units
    return [unit.source for unit in units if not unit.is_verbatim]


def read_paragraphs(path: Path, encoding: str, format_name: str | None = None) -> list[str]:
    """Return a file's lines, or else its distinct segments without their inline codes."""
    segments = read_segments(path, encoding, format_name)
    if format_of(path, format_name) is LINES:
        return segments
    return list(map(without_codes, dict.fromkeys(segments)))


def without_codes(segment: str) -> str:
    return " ".join(INLINE_CODE.sub(_in_place_of, segment).split())


def _in_place_of(code: re.Match[str]) -> str:
    return " " if code[0].endswith("/>") else ""
