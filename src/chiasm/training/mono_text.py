"""Further target text as a user gives it: files, or lines."""

import os
from collections.abc import Iterable
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.text.reading import read_lines
from chiasm.training.inputs.path_kinds import exists, is_folder
from chiasm.training.parallel_text import FilePath, is_path

_SAMPLED_LINES = 20


def _check_not_names(lines: list[str]) -> None:
    """Strings in a list are lines. Refuse them if they were meant as paths."""
    sample = [Path(line) for line in lines[:_SAMPLED_LINES]]
    files = [path for path in sample if exists(path) and not is_folder(path)]
    if files and 2 * len(files) >= len(sample):
        raise ChiasmError(
            f"mono has {str(files[0])!r}, which names a file, but strings in a list are lines of "
            "text. Give each file as a pathlib.Path."
        )


def read_mono(given: FilePath | Iterable[FilePath], encoding: str) -> list[str]:
    """Read one path, or a list of lines and `Path` objects."""
    rows = [Path(given)] if is_path(given) else list(given)
    lines: list[str] = []
    for number, row in enumerate(rows, 1):
        if not is_path(row):
            raise ChiasmError(f"Item {number:,} of mono is {row!r:.60}. Give lines, or paths.")
        is_file = isinstance(row, os.PathLike)
        lines += read_lines(Path(row), encoding) if is_file else [str.__str__(row)]
    _check_not_names([row for row in rows if isinstance(row, str)])
    return lines
