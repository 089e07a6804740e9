"""Checking a model's arrays. Kernels trust them, so a changed byte must never reach one.

A verdict is remembered for as long as no file's size or time changes.
"""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.kernels.cache_expiry import drop_unused, mark_used
from chiasm.kernels.cache_folder import cache_folder
from chiasm.storage.array_files import is_intact
from chiasm.storage.manifest import REMEDY


def _verdict_file(folder: Path, names: Collection[str]) -> Path | None:
    """Return the file that records that these arrays passed their check, or `None` if one of them
    is missing.
    """
    digest = hashlib.sha256()
    for name in sorted(names):
        try:
            stat = (folder / name).stat()
        except OSError:
            return None
        identity = name, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        digest.update(repr(identity).encode())
    return cache_folder() / "verified" / digest.hexdigest()[:32]


def _record(verdict: Path | None) -> None:
    if verdict is not None:
        with suppress(OSError):  # without a cache, every opening checks again
            verdict.parent.mkdir(parents=True, exist_ok=True)
            verdict.touch()
            drop_unused(verdict.parent)


def vouch_for(folder: Path, names: Collection[str]) -> None:
    """Record these files as intact without reading them.

    This is for a writer, which has just hashed them.
    """
    _record(_verdict_file(folder, names))


def known_intact(folder: Path, names: Collection[str]) -> bool:
    verdict = _verdict_file(folder, names)
    return verdict is not None and mark_used(verdict)


def _fault(path: Path) -> str | None:
    try:
        if not path.is_file():
            return "the file is missing"
        return None if is_intact(path) else "the file is damaged or cut short"
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def verify(folder: Path, names: Collection[str], afresh: bool = False) -> None:
    """Check the arrays against their checksums.

    The error names every damaged array, one to a line.
    """
    if not afresh and known_intact(folder, names):
        return
    verdict = _verdict_file(folder, names)
    paths = [folder / name for name in sorted(names)]
    faults = [f"{path}: {fault}." for path in paths if (fault := _fault(path))]
    if faults:
        if verdict is not None:
            with suppress(OSError):  # a failing disk changes bytes, and no times
                verdict.unlink()
        raise ChiasmError("\n".join([*faults, REMEDY]))
    _record(verdict)
