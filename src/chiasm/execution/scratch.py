"""Arrays that a step sets aside: in memory while there is room, and in files after that.

Files are read and not mapped, so that they never count towards a process's memory.
"""

import mmap
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from chiasm.kernels.arrays import Array, Bytes
from chiasm.storage.array_files import write_file


def _as_bytes(parts: Sequence[Array]) -> list[Bytes]:
    """View the parts as bytes, which NumPy copies much faster than it copies records."""
    return [np.ascontiguousarray(part).view(np.uint8) for part in parts]


def joined(parts: Sequence[Array]) -> Array:
    """Concatenate flat arrays of one type."""
    return np.concatenate(_as_bytes(parts)).view(parts[0].dtype)


def off_heap(*parts: Array) -> Array:
    """Concatenate the parts in memory that goes back to the system as soon as it is dropped.

    The C heap would keep arrays of a middling size, and so add one step's memory to the next one's.
    """
    size = sum(part.nbytes for part in parts)
    memory = np.frombuffer(mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY), np.uint8, size)
    return np.concatenate(_as_bytes(parts), out=memory).view(parts[0].dtype)


@dataclass
class _InMemory:
    rows: Array
    scratch: "Scratch"

    def __len__(self) -> int:
        return len(self.rows)

    def read(self, start: int = 0, stop: int | None = None) -> Array:
        return self.rows[start:stop]

    def discard(self) -> None:
        self.scratch.claim(-self.rows.nbytes)
        self.rows = np.empty(0, self.rows.dtype)


@dataclass(frozen=True)
class _OnDisk:
    path: Path
    dtype: np.dtype[Any]
    size: int

    def __len__(self) -> int:
        return self.size

    def read(self, start: int = 0, stop: int | None = None) -> Array:
        rows = np.empty((self.size if stop is None else stop) - start, self.dtype)
        with self.path.open("rb") as file:
            file.seek(start * self.dtype.itemsize)
            if file.readinto(rows.view(np.uint8).data) < rows.nbytes:
                raise OSError(0, "it was cut short while in use", str(self.path))
        return rows

    def discard(self) -> None:
        with suppress(OSError):  # the whole folder goes in the end
            self.path.unlink()


#: A flat array that was set aside. What `read` gives must not be changed.
Piece = _InMemory | _OnDisk


class Scratch:
    """A store for arrays that are set aside.

    Any thread may use it. Without a folder, everything stays in memory.
    """

    def __init__(self, folder: Path | None = None, room: int = 0) -> None:
        self.folder, self._room, self._lock = folder, room, threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # In another process nothing stays in memory: that process may die.
        return Scratch, (self.folder,)

    def claim(self, size: int) -> bool:
        """Return whether this many more bytes may stay in memory. If so, they are counted."""
        with self._lock:
            fits = self.folder is None or size <= self._room
            self._room -= size * fits
            return fits

    def put(self, *parts: Array) -> Piece:
        """Store flat arrays of one type, end to end, as one piece.

        Whoever reads the piece last discards it.
        """
        if self.claim(sum(part.nbytes for part in parts)):
            return _InMemory(off_heap(*parts), self)
        assert self.folder is not None
        # A job that is run twice must not write over what its first run handed on.
        path = self.folder / uuid4().hex
        write_file(path, (part.data for part in _as_bytes(parts)))
        return _OnDisk(path, parts[0].dtype, sum(map(len, parts)))
