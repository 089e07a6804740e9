"""Finished results, kept in a folder so that a stopped run can go on.

A result is a folder named for what it is and for a key, a digest of all that it was made from. It
holds a pickle and the large arrays, each named by its content, and appears only once it is whole.
What an earlier run left is checked before it is used, so nothing needs to be flushed to the disk.
"""

import hashlib
import io
import logging
import pickle
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from chiasm.kernels.arrays import Array
from chiasm.storage.array_files import (
    NAME,
    is_intact,
    map_array,
    name_of,
    place_of,
    write_array,
    write_file,
)
from chiasm.storage.fingerprint import package_fingerprint
from chiasm.storage.in_use import remove, rename

Value = TypeVar("Value")

_LARGE_BYTES = 1 << 16
_UNFINISHED = "unfinished"
_NUMPY_NAMES = {"dtype", "ndarray", "scalar", "_frombuffer", "_reconstruct"}


class _Pickler(pickle.Pickler):
    """A pickler that writes `stand_in(array)` in place of each large array."""

    def __init__(self, file: Any, stand_in: Callable[[Array], object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._stand_in = stand_in

    def reducer_override(self, value: Any) -> Any:
        if type(value) is not np.ndarray:
            return NotImplemented
        array = np.ascontiguousarray(value)
        is_large = array.nbytes >= _LARGE_BYTES
        content = self._stand_in(array.reshape(-1)) if is_large else array.tobytes()
        return _array, (content, array.dtype, array.shape)


def _array(content: bytes | Array, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    return np.frombuffer(content, np.uint8).view(dtype).reshape(shape)


def _array_in(
    folder: Path, content: bytes | str, dtype: np.dtype[Any], shape: tuple[int, ...]
) -> Array:
    if isinstance(content, str):
        return map_array(folder / content).view(dtype).reshape(shape)
    return _array(content, dtype, shape)


def _content_name(array: Array) -> str:
    """Return the array's content name, without reading it if it is a file of that name."""
    place = place_of(array)
    if place is not None and NAME.fullmatch(place.path.name):
        whole = map_array(place.path)
        if (whole.dtype, whole.shape) == (array.dtype, array.shape):
            return place.path.name
    return name_of(array)


class _Hashing:
    def __init__(self) -> None:
        self.hash = hashlib.sha256(package_fingerprint().encode())
        self.write = self.hash.update


def digest(*values: object) -> str:
    """Return a key that changes with the values' contents and with chiasm's source."""
    file = _Hashing()
    pickler = _Pickler(file, _content_name)
    pickler.fast = True  # or the bytes would tell which equal objects are the same object
    pickler.dump(values)
    return file.hash.hexdigest()[:16]


class _Unpickler(pickle.Unpickler):
    """An unpickler that builds only arrays and chiasm's own classes."""

    def __init__(self, folder: Path) -> None:
        super().__init__(io.BytesIO(next(folder.glob("*.pickle")).read_bytes()))
        self._folder = folder

    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if (module, name) == (__name__, _array.__name__):
            # A method would make a cycle, and keep the arrays mapped after their last use.
            return partial(_array_in, self._folder)
        if package == "numpy" and name in _NUMPY_NAMES:
            return super().find_class(module, name)
        if package == "chiasm" and "." not in name:
            found = super().find_class(module, name)
            if name == "_rebuild" or (isinstance(found, type) and found.__module__ == module):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not part of any result")


def _write(folder: Path, value: object) -> None:
    def save(array: Array) -> str:
        name = name_of(array)
        write_array(folder / name, array, durably=False)
        return name

    file = io.BytesIO()
    _Pickler(file, save).dump(value)
    checksum = hashlib.sha256(file.getbuffer()).hexdigest()[:24]
    write_file(folder / f"{checksum}.pickle", [file.getbuffer()])


@contextmanager
def announced(name: str) -> Iterator[None]:
    """Log the start and the end of the step `name`."""
    logging.getLogger("chiasm.steps").debug("Step %s begins", name)
    yield
    logging.getLogger("chiasm.steps").debug("Step %s is done", name)


class Results:
    """The results in a folder, which only one run may use. Without one, `kept` keeps nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._checked: set[Path] = set()

    def _path(self, name: str, key: str) -> Path:
        assert self._folder is not None
        return self._folder / f"{name}-{key}"

    def has(self, name: str, key: str) -> bool:
        """Return whether the result is there and intact. Delete it if it is damaged."""
        path = self._path(name, key)
        if path not in self._checked and path.exists():
            try:
                if all(map(is_intact, path.iterdir())):
                    self.read(name, key)  # a file may be missing
                    self._checked.add(path)
            except (OSError, StopIteration, pickle.UnpicklingError):
                pass
            if path not in self._checked:
                shutil.rmtree(path)
        return path in self._checked

    def read(self, name: str, key: str) -> Any:
        """Return the result, with its arrays mapped read-only."""
        return _Unpickler(self._path(name, key)).load()

    def write(self, name: str, key: str, value: object) -> None:
        """Save the result, and delete those that have the same name and another key."""
        path, unfinished = self._path(name, key), self._path(_UNFINISHED, "result")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        _write(unfinished, value)
        rename(unfinished, path)
        self._checked.add(path)
        namesakes = {each for each in path.parent.iterdir() if each.name.rpartition("-")[0] == name}
        self._checked -= namesakes - {path}
        remove(namesakes - {path})

    def kept(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        """Return the result saved for these inputs. If there is none, call `make` and save it."""
        if self._folder is None:
            return make()
        key = digest(inputs)
        if not self.has(name, key):
            with announced(name):
                self.write(name, key, make())
        return self.read(name, key)
