"""Parallel text as a user gives it: files, or pairs of strings."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from chiasm.runtime.errors import ChiasmError
from chiasm.text.reading import read_parallel

FilePath: TypeAlias = str | os.PathLike[str]
#: The paths of files that match line by line, or rows of (source, target).
PairsOrPaths: TypeAlias = Sequence[FilePath] | Iterable[Sequence[Any]]


@dataclass(frozen=True)
class ParallelText:
    name: str  # for messages
    sources: list[str]
    references: list[list[str]]  # one or more translations of each source

    @property
    def targets(self) -> list[str]:
        return [references[0] for references in self.references]

    def select(self, rows: Sequence[int]) -> "ParallelText":
        return ParallelText(
            self.name, [self.sources[i] for i in rows], [self.references[i] for i in rows]
        )


def _from_files(paths: list[Path], encoding: str, many_references: bool) -> ParallelText:
    if len(paths) < 2 or (len(paths) > 2 and not many_references):
        raise ChiasmError(
            f"Expected a source file and a target file, but got {len(paths)} "
            f"file{'s' * (len(paths) != 1)}. Give two files that match line by line."
        )
    sources, *targets = read_parallel(paths, encoding)
    references = [list(row) for row in zip(*targets, strict=True)]
    return ParallelText(" and ".join(map(str, paths)), sources, references)


def _split_row(row: Any, number: int, many_references: bool) -> tuple[str, list[str]]:
    texts = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else []
    if many_references and len(texts) == 2 and isinstance(texts[1], list | tuple):
        texts[1:] = texts[1]
    counted = len(texts) == 2 or (many_references and len(texts) > 2)
    if not counted or not all(isinstance(text, str) for text in texts):
        raise ChiasmError(f"Pair {number} is {row!r:.60}. Give two strings: (source, target).")
    return texts[0], texts[1:]


def load(data: PairsOrPaths, encoding: str, many_references: bool = False) -> ParallelText:
    rows: list[Any] = [data] if isinstance(data, str | os.PathLike) else list(data)
    if rows and all(isinstance(row, str | os.PathLike) for row in rows):
        return _from_files(list(map(Path, rows)), encoding, many_references)
    pairs = [_split_row(row, number, many_references) for number, row in enumerate(rows, 1)]
    return ParallelText("the given pairs", [p[0] for p in pairs], [p[1] for p in pairs])
