"""Writing a result to standard output, or to a file that appears only when it is whole."""

import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

from chiasm.errors import ChiasmError
from chiasm.storage.in_use import is_held_open, rename

#: In bytes, on the usual file systems.
_LONGEST_NAME = 255


def _open(path: Path) -> TextIO:
    from xopen import xopen

    return cast(TextIO, xopen(path, "wt", threads=0, encoding="utf-8", newline="\n"))


def hidden_beside(path: Path, ending: str) -> Path:
    """Return the path of a hidden companion. A name that would be too long ends in its digest."""
    name = f".{path.name}{ending}"
    if len(os.fsencode(name)) > _LONGEST_NAME:
        digest = hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]
        name = f".{path.name[:40]}.{digest}{ending}"
    return path.with_name(name)


def is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def check_writable(path: Path | None) -> None:
    """Refuse a file that could not be replaced, so that no work is spent on it."""
    if path is None or not os.path.isfile(path):  # noqa: PTH113
        return
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise ChiasmError(f"{path} is read-only. Make it writable, or choose another place.")
    if is_held_open(path):
        raise ChiasmError(
            f"{path} is open in another program, and so cannot be replaced. "
            "Close it there, and run the command again."
        )


@contextmanager
def _replacing(path: Path, like: Path) -> Iterator[TextIO]:
    # The suffix picks the compression.
    unfinished = hidden_beside(path, f".{os.getpid()}{path.suffix[:8]}")
    mode = like.stat().st_mode if like.exists() else None
    check_writable(path)
    try:
        with _open(unfinished) as file:
            if mode is not None:
                unfinished.chmod(stat.S_IMODE(mode) & (0o7777 if like == path else 0o666))
            yield file
        check_writable(path)  # it may have been opened meanwhile
        rename(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def text_output(path: Path | None, like: Path | None = None) -> Iterator[TextIO]:
    """Open a file, or standard output. It keeps its permissions, or gets those of `like`."""
    try:
        if path is None:
            yield sys.stdout
            sys.stdout.flush()
        else:
            real = path.resolve()
            with _open(path) if is_device(path) else _replacing(real, like or real) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ChiasmError(
            f"{path or 'standard output'}: cannot be written: {error.strerror}. "
            "Choose another place, or free some space."
        ) from None
