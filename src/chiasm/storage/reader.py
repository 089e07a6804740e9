"""Opening a saved folder: a JSON manifest beside immutable arrays that are named by their content.

A reader takes no lock. If a writer removes an array from under it, the manifest has been replaced
by then, and the reader starts again from the new one.
"""

from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.storage.array_files import map_array
from chiasm.storage.checksums import verify
from chiasm.storage.manifest import (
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


def _identity(path: Path) -> tuple[int, ...]:
    try:
        stat = path.stat()
    except OSError:
        return ()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def _open_once(folder_format: FolderFormat[Saved], folder: Path, verify_afresh: bool) -> Saved:
    named = read_manifest(folder_format, folder)
    try:
        sealed = is_sealed(named)
        verify(folder, array_names(named), verify_afresh)
        tree = with_arrays(named, lambda name: map_array(folder / name))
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
    while True:
        before = _identity(folder / folder_format.manifest)
        try:
            return _open_once(folder_format, folder, verify_afresh)
        except ChiasmError:
            if _identity(folder / folder_format.manifest) == before:
                raise
