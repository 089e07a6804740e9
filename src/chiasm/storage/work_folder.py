"""`MODEL.work`: the lock that keeps a second run out, and each task's unfinished work.

It is chiasm's if it is empty, or holds the lock or the marker. The marker is there whenever any
work is, because on Windows `filelock` deletes its file on release.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from chiasm.errors import ChiasmError
from chiasm.storage.folders import names_in
from chiasm.storage.in_use import remove
from chiasm.storage.output import hidden_beside

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK = "chiasm.lock"
_MARKER = "chiasm.unfinished"
_DISCARDED = ".discarded"
_ATTEMPTS = 5
_SUFFIX = ".work"
#: In bytes, on the usual file systems.
_LONGEST_NAME = 255


def _work_beside(folder: Path) -> Path:
    is_too_long = len(os.fsencode(folder.name + _SUFFIX)) > _LONGEST_NAME
    return hidden_beside(folder, _SUFFIX) if is_too_long else Path(f"{folder}{_SUFFIX}")


def _make_as_private(work: Path, folder: Path) -> None:
    """Close the work folder to all who cannot read the whole of `folder`, whose text it gets."""
    if not folder.exists():
        return
    own = work.stat()
    found = [path.stat() for path in (folder, *folder.iterdir()) if path.exists()]
    mode = stat.S_IMODE(own.st_mode)
    if not all(each.st_mode & stat.S_IROTH for each in found):
        mode &= ~stat.S_IRWXO
        if not all(each.st_mode & stat.S_IRGRP and each.st_gid == own.st_gid for each in found):
            mode &= ~stat.S_IRWXG
    if mode != stat.S_IMODE(own.st_mode):
        work.chmod(mode)


def _check_not_foreign(work: Path) -> None:
    try:
        names = names_in(work)
    except FileNotFoundError:
        return
    except NotADirectoryError:
        if not work.exists():
            raise
        names = {work.name}
    if names and not names & {_LOCK, _MARKER}:
        raise ChiasmError(f"{work} is in the way of chiasm's unfinished work. Move it elsewhere.")


def _acquire(work: Path) -> "BaseFileLock | None":
    from filelock import FileLock, Timeout

    lock = FileLock(work / _LOCK, timeout=0)
    for _ in range(_ATTEMPTS):
        # A run that is just ending may take the folder or the lock's file away at any point.
        with suppress(FileExistsError, FileNotFoundError, Timeout):
            lock.acquire()
            return lock
    work.mkdir(parents=True, exist_ok=True)  # raises, if the place itself is at fault
    return None


def _remove_if_idle(work: Path) -> None:
    """Remove the work folder if no unfinished work is in it.

    The lock goes last, and while it is held.

    On Unix, `filelock` rejects a file that was deleted before it got the lock on it, so two runs
    never hold different files. Windows refuses to delete an open file: there the release does it.
    """
    with suppress(OSError):
        if {path.name for path in work.iterdir()} <= {_LOCK, _MARKER}:
            (work / _MARKER).unlink(missing_ok=True)
            (work / _LOCK).unlink()


def _discard(task: Path) -> None:
    """Remove a task's folder in one step, so that a kill leaves no half of a finished result for
    the next run to trust.
    """
    discarded = task.with_name(_DISCARDED)
    with suppress(OSError):  # Windows keeps a folder with a mapped file where it is
        task.rename(discarded)
    remove([discarded, task])


@contextmanager
def task_folder(folder: Path, task: str) -> Iterator[Path]:
    """Lock `folder` against other runs, and yield a working folder beside it that outlives any
    failure.
    """
    work = _work_beside(folder.resolve())
    _check_not_foreign(work)
    lock = _acquire(work)
    if lock is None:
        raise ChiasmError(f"Another run is changing {folder}. Wait for it to end.")
    try:
        _make_as_private(work, folder)
        (work / _MARKER).touch()
        remove([work / _DISCARDED])
        (work / task).mkdir(exist_ok=True)
        yield work / task
        _discard(work / task)
    finally:
        for path in work.glob("*"):
            with suppress(OSError):  # only an empty folder goes
                path.rmdir()
        _remove_if_idle(work)
        lock.release()
        with suppress(OSError):
            work.rmdir()
