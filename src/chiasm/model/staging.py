"""The array files that a change adds to a folder. They wait in a folder of their own."""

import hashlib
import io
import mmap
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from chiasm.runtime.array_files import is_intact, place_of
from chiasm.runtime.arrays import Array

_BLOCK = 1 << 22


def _header(array: Array) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(array))
    return header.getvalue()


def _release_pages(array: Array) -> None:
    """Those of a mapped file count towards a process's memory once they have been read."""
    whole: Any = array
    while isinstance(whole.base, np.ndarray):
        whole = whole.base
    is_file = isinstance(whole, np.memmap) and isinstance(whole.base, mmap.mmap)
    advice = getattr(mmap, "MADV_DONTNEED", None)  # Windows trims such pages unasked
    if is_file and whole.mode != "c" and advice is not None:
        whole.base.madvise(advice)


def _blocks(array: Array) -> Iterator[bytes | memoryview]:
    """The array's file, a part at a time."""
    yield _header(array)
    data = array.reshape(-1).view(np.uint8).data
    for start in range(0, len(data), _BLOCK):
        yield data[start : start + _BLOCK]
        _release_pages(array)


def _hashed_name(array: Array) -> str:
    digest = hashlib.sha256()
    for block in _blocks(array):
        digest.update(block)
    return f"{digest.hexdigest()[:24]}.npy"


def _write(path: Path, array: Array) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(_blocks(array))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


class Staging:
    """`intact` names files of `folder` that need no check. Nothing else is taken on trust."""

    def __init__(self, folder: Path, intact: set[str], staged: Path) -> None:
        self._folder, self._intact, self._staged = folder, intact, staged
        #: Of all the arrays that were added, whether or not the folder has them already.
        self.names: set[str] = set()

    def add(self, array: Array) -> str:
        name = self._name_if_saved(array) or _hashed_name(array)
        if name not in self.names and not self._has(name):
            _write(self._staged / name, array)
        self.names.add(name)
        return name

    def _has(self, name: str) -> bool:
        path = self._folder / name
        return name in self._intact or (path.is_file() and is_intact(path))

    def _name_if_saved(self, array: Array) -> str | None:
        """If the array is the whole of an intact file, as most are after tuning."""
        place = place_of(array)
        if place is None or place.path.name not in self._intact or array.flags.writeable:
            return None
        header = _header(array)
        with (self._folder / place.path.name).open("rb") as file:
            is_whole = place.offset == len(header) and file.read(len(header)) == header
        return place.path.name if is_whole and array.flags.c_contiguous else None
