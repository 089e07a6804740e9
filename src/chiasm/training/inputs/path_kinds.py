"""What a path names: a folder, a memory, software strings, or else plain text."""

import os
import re
from pathlib import Path

from chiasm.formats.table import format_suffix
from chiasm.text.reading import read_bytes

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MEMORY_SUFFIXES = (
    *(".tmx", ".xlf", ".xliff", ".sdlxliff", ".po", ".pot", ".ts", ".tsv", ".csv"),
    *WORKBOOK_SUFFIXES,
)
_STRINGS_SUFFIXES = (".json", ".arb", ".yml", ".yaml", ".properties", ".xml")
#: What a file must hold if plain text has its suffix too: `ts` is Tsonga, and `arb` Arabic.
_MARKS = {".ts": rb"<TS[\s>/]", ".xml": rb"<resources[\s>/]", ".arb": rb'\A[^\w{]*\{\s*["}/]'}


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, answer also for a text that is too long to be a name."""
    return os.path.exists(path)  # noqa: PTH110


def is_folder(path: Path) -> bool:
    return exists(path) and path.is_dir()


def is_memory(path: Path) -> bool:
    return _is_among(MEMORY_SUFFIXES, path)


def is_strings(path: Path) -> bool:
    """Tell whether a file holds a program's strings in one language."""
    return _is_among(_STRINGS_SUFFIXES, path)


def _is_among(suffixes: tuple[str, ...], path: Path) -> bool:
    suffix = format_suffix(path)
    if suffix not in suffixes or suffix not in _MARKS:
        return suffix in suffixes
    content = read_bytes(path) if exists(path) and not is_folder(path) else b""
    return bool(re.search(_MARKS[suffix], content.replace(b"\0", b"")))  # as UTF-16 has them
