"""Renaming and removing files, which Windows refuses for as long as they are open or mapped."""

import gc
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

#: In seconds. A reader, or a virus scanner, has a file open only for a moment.
_PAUSES = (0.01, 0.1, 0.5, 1.0)
_SHARING_VIOLATION = 32


def rename(source: Path, target: Path) -> None:
    """Rename `source` to `target`, which is replaced, and wait a little if either is in use."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def is_held_open(path: Path) -> bool:
    """Tell whether a program keeps a file from being replaced, as Word does on Windows."""
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        try:
            path.rename(path)  # needs the same right as replacing, and changes nothing
        except OSError as error:
            if getattr(error, "winerror", None) == _SHARING_VIOLATION:
                continue
        return False
    return True


def remove(paths: Iterable[Path]) -> None:
    """Remove files and folders, but for what is still in use."""
    if left := [path for path in paths if not _removed(path)]:
        gc.collect()  # an array that only a cycle refers to is still mapped
        for path in left:
            _removed(path)


def _removed(path: Path) -> bool:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
    return not path.exists()
