"""Opening a saved folder: a JSON manifest beside immutable arrays that are named by their content.

A reader takes no lock. If a writer removes an array from under it, the manifest has been replaced
by then, and the reader starts again from the new one.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Array
from chiasm.storage.array_files import load_array, map_array
from chiasm.storage.checksums import verify
from chiasm.storage.manifest import (
    REMEDY,
    FolderFormat,
    Saved,
    array_names,
    damaged,
    is_sealed,
    read_manifest,
    with_arrays,
)
from chiasm.storage.manifest import Tree as Tree

_MALFORMED = ArithmeticError, AttributeError, IndexError, RecursionError, TypeError, ValueError

_LEAST_MAPPED_BYTES = 1 << 16

ReadArrays = Callable[[Path, set[str]], dict[str, Array]]


def _identity(path: Path) -> tuple[int, ...]:
    try:
        stat = path.stat()
    except OSError:
        return ()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def _mapped_if_large(path: Path) -> Array:
    """Each map keeps a file open, and a process may have only some hundreds."""
    array = map_array(path)
    if array.nbytes < _LEAST_MAPPED_BYTES:
        array = array.copy()
        array.flags.writeable = False
    return array


def _mapped(folder: Path, names: set[str], verify_afresh: bool) -> dict[str, Array]:
    verify(folder, names, verify_afresh)
    return {name: _mapped_if_large(folder / name) for name in names}


def _loaded(folder: Path, names: set[str]) -> dict[str, Array]:
    arrays = {}
    for name in sorted(names):
        if (array := load_array(folder / name)) is None:
            raise ChiasmError(f"{folder / name}: the file is damaged or cut short. {REMEDY}")
        arrays[name] = array
    return arrays


def _open_once(folder_format: FolderFormat[Saved], folder: Path, read: ReadArrays) -> Saved:
    named = read_manifest(folder_format, folder)
    try:
        sealed = is_sealed(named)
        tree = with_arrays(named, read(folder, array_names(named)).__getitem__)
        if not sealed:
            folder_format.check_unsealed(tree)
        return folder_format.from_tree(tree)
    except OSError as error:
        path = error.filename or folder
        raise ChiasmError(f"{path}: cannot be read: {error.strerror}.") from None
    except KeyError as error:
        raise damaged(
            folder / folder_format.manifest, f"{error} is missing or out of place"
        ) from None
    except _MALFORMED as error:
        raise damaged(folder / folder_format.manifest, error) from None


def open_folder(
    folder_format: FolderFormat[Saved], folder: Path, verify_afresh: bool = False
) -> Saved:
    """Open a folder with its arrays mapped. Nothing may write over its files while it is open."""
    return _open(folder_format, folder, partial(_mapped, verify_afresh=verify_afresh))


def load_folder(folder_format: FolderFormat[Saved], folder: Path) -> Saved:
    """Read a folder into memory, after which anything may happen to its files."""
    return _open(folder_format, folder, _loaded)


def _open(folder_format: FolderFormat[Saved], folder: Path, read: ReadArrays) -> Saved:
    while True:
        before = _identity(folder / folder_format.manifest)
        try:
            return _open_once(folder_format, folder, read)
        except ChiasmError:
            if _identity(folder / folder_format.manifest) == before:
                raise
