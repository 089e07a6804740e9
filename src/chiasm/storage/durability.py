"""Making a change to a folder's list of files outlast a power cut."""

import os
from contextlib import suppress
from pathlib import Path


def flush_names(folder: Path) -> None:
    """Flush a folder's list of files to disk, where the system can.

    Windows cannot open a folder.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
