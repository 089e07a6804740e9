"""Where compiled kernels, engines, replies and checksum verdicts are kept. It is safe to delete."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Return a folder under `NUMBA_CACHE_DIR` if that is set, or else in the user's cache."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) / "chiasm" if chosen else platformdirs.user_cache_path("chiasm")
