"""Arrays as immutable `.npy` files that are named by their content."""

import hashlib
import io
import mmap
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from chiasm.kernels.arrays import Array

_BLOCK = 1 << 22
_DIGITS = 24
NAME = re.compile(rf"[0-9a-f]{{{_DIGITS}}}\.npy")


def header_of(array: Array) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(array))
    return header.getvalue()


def _whole(array: Array) -> Any:
    """Return the array that this one is a view of, or else the array itself."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def _release_pages(array: Array) -> None:
    """Release the pages of a mapped array, which count towards a process's memory once they have
    been read.
    """
    whole = _whole(array)
    is_file = isinstance(whole, np.memmap) and isinstance(whole.base, mmap.mmap)
    advice = getattr(mmap, "MADV_DONTNEED", None)  # Windows trims such pages unasked
    if is_file and whole.mode != "c" and advice is not None:
        whole.base.madvise(advice)


def _blocks(array: Array) -> Iterator[bytes | memoryview]:
    """Yield the bytes of the array's file, a part at a time."""
    yield header_of(array)
    data = array.reshape(-1).view(np.uint8).data
    for start in range(0, len(data), _BLOCK):
        yield data[start : start + _BLOCK]
        _release_pages(array)


def name_of(array: Array) -> str:
    """Return the name of an array: the start of the SHA-256 of its file."""
    digest = hashlib.sha256()
    for block in _blocks(array):
        digest.update(block)
    return f"{digest.hexdigest()[:_DIGITS]}.npy"


def write_file(path: Path, parts: Iterable[bytes | memoryview], durably: bool = False) -> None:
    """Write the parts to a file. Any `OSError` names the file."""
    try:
        with path.open("wb") as file:
            file.writelines(parts)
            if durably:
                file.flush()
                os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_array(path: Path, array: Array, durably: bool = True) -> None:
    write_file(path, _blocks(array), durably)


def is_intact(path: Path) -> bool:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()[:_DIGITS] == path.stem


def map_array(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r"))


def load_array(path: Path) -> Array | None:
    """Read an array into memory, or return `None` if the very bytes read do not match its name."""
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest()[:_DIGITS] != path.stem:
        return None
    array: Array = np.load(io.BytesIO(content))
    array.flags.writeable = False  # as a mapped one is, so that the same kernels serve
    return array


class ArrayLocation(NamedTuple):
    """Where a flat array lies in a file."""

    path: Path
    offset: int
    dtype: np.dtype[Any]
    size: int


def place_of(array: Array) -> ArrayLocation | None:
    """Return where a flat, contiguous array lies in a mapped file, or `None` if it is in none."""
    whole = _whole(array)
    if not isinstance(whole, np.memmap) or whole.filename is None:
        return None
    offset = whole.offset + array.ctypes.data - whole.ctypes.data
    return ArrayLocation(Path(whole.filename), offset, array.dtype, len(array))


def map_place(place: ArrayLocation) -> Array:
    return np.asarray(np.memmap(place.path, place.dtype, "r", place.offset, place.size))
