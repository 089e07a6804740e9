"""Checking a model's arrays. Kernels trust them, so a changed byte must never reach one.

A verdict is remembered for as long as no file's size or time changes.
"""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from chiasm.runtime.array_files import is_intact
from chiasm.runtime.cache_folder import cache_folder
from chiasm.runtime.errors import ChiasmError

REMEDY = "Restore the folder from a copy, or make the model again."


def _verdict_file(folder: Path, names: Collection[str]) -> Path:
    digest = hashlib.sha256()
    for name in sorted(names):
        try:
            stat = (folder / name).stat()
        except FileNotFoundError:
            raise ChiasmError(
                f"{folder / name}: this part of the model is missing. {REMEDY}"
            ) from None
        digest.update(f"{name} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}\n".encode())
    return cache_folder() / "verified" / digest.hexdigest()[:32]


def verify(folder: Path, names: Collection[str], afresh: bool = False) -> None:
    verdict = _verdict_file(folder, names)
    with suppress(OSError):
        if not afresh and verdict.exists():
            return
    for name in names:
        if not is_intact(folder / name):
            raise ChiasmError(f"{folder / name}: the file is damaged or cut short. {REMEDY}")
    with suppress(OSError):  # without a cache, every opening checks again
        verdict.parent.mkdir(parents=True, exist_ok=True)
        verdict.touch()
