"""Deleting cache entries that are unused for 30 days. An entry's mtime is its last use.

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
#: The name of a record that a file passed its checksum, or of a module's folder of kernels.
_ENTRY = re.compile(r"[0-9a-f]{32}|\w+-[0-9a-f]{16}")


def mark_used(entry: Path) -> bool:
    """Record a use of the entry, at most once a day, and return whether it exists."""
    try:
        age = time.time() - entry.stat().st_mtime
    except OSError:
        return False
    if age > _DAY:
        with suppress(OSError):  # a cache that is read-only still serves
            os.utime(entry)
    return True


def drop_unused(folder: Path) -> None:
    """Delete the folder's expired entries, and leave any other file alone."""
    oldest = time.time() - _LIFETIME
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if _ENTRY.fullmatch(entry.name) and entry.stat().st_mtime < oldest:
                    (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
