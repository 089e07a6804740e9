"""Writing a result to standard output, or to a file that appears only when it is whole."""

import os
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
    try:
        with _open(unfinished) as file:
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
