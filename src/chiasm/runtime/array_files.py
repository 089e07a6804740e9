"""Arrays as immutable `.npy` files that are named by their content."""

import hashlib
import io
import os
import re
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from chiasm.runtime.arrays import Array

_DIGITS = 24
NAME = re.compile(rf"[0-9a-f]{{{_DIGITS}}}\.npy")


def _parts(array: Array) -> tuple[bytes, memoryview]:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(array))
    return header.getvalue(), array.view(np.uint8).data


def name_of(array: Array) -> str:
    """The start of the SHA-256 of the array's file."""
    header, data = _parts(array)
    digest = hashlib.sha256(header)
    digest.update(data)
    return f"{digest.hexdigest()[:_DIGITS]}.npy"


def write_durably(path: Path, *parts: bytes | memoryview) -> None:
    """Any `OSError` names the file."""
    try:
        with path.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_array(path: Path, array: Array) -> None:
    write_durably(path, *_parts(array))


def is_intact(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS] == path.stem


def map_array(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r"))
