"""The model folder: `model.json` beside immutable arrays that are named by their content.

A change adds files, replaces `model.json` atomically, and only then removes files. A reader
therefore finds the old model or the new one, whenever the writer is stopped.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from chiasm.model.checksums import REMEDY, verify
from chiasm.model.layout import FORMAT_VERSION, Tree, from_tree, to_tree
from chiasm.model.model import Model
from chiasm.runtime.array_files import (
    NAME,
    is_intact,
    map_array,
    name_of,
    write_array,
    write_durably,
)
from chiasm.runtime.arrays import Array
from chiasm.runtime.errors import ChiasmError

MANIFEST = "model.json"
_ARRAY = "$array"
_LOCK = "chiasm.lock"


def _read_manifest(folder: Path) -> Tree:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise ChiasmError(f"{folder} is not a model: {cause}. `chiasm train` makes one.")
    try:
        tree = json.loads(path.read_bytes())
    except ValueError as error:
        raise ChiasmError(f"{path} is damaged: {error}. {REMEDY}") from None
    if not isinstance(tree, dict) or not isinstance(tree.get("format_version"), int):
        raise ChiasmError(f"{folder} is not a model: its {MANIFEST} was not written by chiasm.")
    if tree["format_version"] > FORMAT_VERSION:
        raise ChiasmError(
            f"{folder} has format version {tree['format_version']}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade chiasm."
        )
    return tree


def _array_names(value: Any) -> set[str]:
    if isinstance(value, dict) and _ARRAY in value:
        return {value[_ARRAY]}
    members = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    )
    return {name for member in members for name in _array_names(member)}


def _with_arrays(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_with_arrays(member, folder) for member in value]
    if not isinstance(value, dict):
        return value
    if _ARRAY in value:
        return map_array(folder / value[_ARRAY])
    return {key: _with_arrays(member, folder) for key, member in value.items()}


def open_model(folder: Path, verify_afresh: bool = False) -> Model:
    tree = _read_manifest(folder)
    try:
        verify(folder, _array_names(tree), verify_afresh)
        return from_tree(_with_arrays(tree, folder))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ChiasmError(f"{folder / MANIFEST} is damaged ({error!r}). {REMEDY}") from None


def size_on_disk(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def _check_replaceable(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        try:
            _read_manifest(folder)
        except ChiasmError as error:
            cause = str(error).split(". ")[0].rstrip(".")
            raise ChiasmError(f"{cause}. It is left as it is: name a new folder.") from None


class ModelWriter:
    """The sole right to change a model folder. Unfinished work lives in `work`, beside it."""

    def __init__(self, folder: Path, work: Path) -> None:
        self.folder, self.work = folder, work

    def save(self, model: Model) -> None:
        staged = self.work / "staged"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        names: set[str] = set()

        def stage(array: Array) -> dict[str, str]:
            name = name_of(array)
            present = self.folder / name
            if name not in names and not (present.exists() and is_intact(present)):
                write_array(staged / name, array)
            names.add(name)
            return {_ARRAY: name}

        manifest = json.dumps(to_tree(model), indent=1, default=stage, allow_nan=False)
        write_durably(staged / MANIFEST, f"{manifest}\n".encode())
        self._publish(staged)
        for path in self.folder.iterdir():
            if NAME.fullmatch(path.name) and path.name not in names:
                with suppress(OSError):  # Windows keeps a file that a reader has mapped
                    path.unlink()

    def _publish(self, staged: Path) -> None:
        if not self.folder.exists():
            staged.rename(self.folder)
            return
        for path in sorted(staged.iterdir(), key=lambda path: path.name == MANIFEST):
            path.replace(self.folder / path.name)


@contextmanager
def writing(folder: Path) -> Iterator[ModelWriter]:
    """Refuses at once if the folder holds something else, or if another run is changing it."""
    from filelock import FileLock, Timeout

    _check_replaceable(folder)
    resolved = folder.resolve()
    work = resolved.with_name(f"{resolved.name}.work")
    if work.exists() and not (work / _LOCK).exists() and (work.is_file() or any(work.iterdir())):
        raise ChiasmError(f"{work} is in the way of chiasm's unfinished work. Move it elsewhere.")
    try:
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / _LOCK, timeout=0):
            try:
                yield ModelWriter(resolved, work)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except Timeout:
        raise ChiasmError(f"Another run is changing {folder}. Wait for it to end.") from None
    except OSError as error:
        raise ChiasmError(
            f"{error.filename or folder}: cannot be written: {error.strerror}. Free some space or "
            f"choose another place. A model that was in {folder} is intact."
        ) from None
