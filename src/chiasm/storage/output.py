"""Writing a result to standard output, or to a file that appears only when it is whole."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

from chiasm.errors import ChiasmError


def _open(path: Path) -> TextIO:
    from xopen import xopen

    return cast(TextIO, xopen(path, "wt", threads=0, encoding="utf-8", newline="\n"))


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    unfinished = path.with_name(f".{os.getpid()}.{path.name}")  # the suffix picks the compression
    mode = path.stat().st_mode if path.exists() else None
    if mode is not None and not (mode & 0o222 and os.access(path, os.W_OK)):
        raise ChiasmError(f"{path} is read-only. Make it writable, or choose another place.")
    try:
        with _open(unfinished) as file:
            if mode is not None:
                unfinished.chmod(stat.S_IMODE(mode))
            yield file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    try:
        if path is None:
            yield sys.stdout
            sys.stdout.flush()
        else:
            is_device = path.exists() and not path.is_file()
            with _open(path) if is_device else _replacing(path.resolve()) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ChiasmError(
            f"{path or 'standard output'}: cannot be written: {error.strerror}. "
            "Choose another place, or free some space."
        ) from None
