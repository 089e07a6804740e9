"""Dropping what has lain unused in the cache. An entry's time of change is that of its last use.

Whoever adds an entry drops the stale ones, so a run that finds all it needs pays nothing. To lose
an entry that is in use costs only the time to make it again.
"""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

_DAY = 24 * 3600
_LIFETIME = 30 * _DAY
#: A verdict, or a module's kernels.
_ENTRY = re.compile(r"[0-9a-f]{32}|\w+-[0-9a-f]{16}")


def mark_used(entry: Path) -> bool:
    """Whether the entry exists. It is written to at most once a day."""
    try:
        age = time.time() - entry.stat().st_mtime
    except OSError:
        return False
    if age > _DAY:
        with suppress(OSError):  # a cache that is read-only still serves
            os.utime(entry)
    return True


def drop_unused(folder: Path) -> None:
    oldest = time.time() - _LIFETIME
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if _ENTRY.fullmatch(entry.name) and entry.stat().st_mtime < oldest:
                    (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
