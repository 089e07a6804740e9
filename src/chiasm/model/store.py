"""A saved folder: a JSON manifest beside immutable arrays that are named by their content.

A change adds files, replaces the manifest atomically, and only then removes files. A reader
therefore finds the old contents or the new, whenever the writer is stopped.
"""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from chiasm.model.checksums import REMEDY, verify
from chiasm.runtime.array_files import (
    NAME,
    is_intact,
    map_array,
    name_of,
    write_array,
    write_file,
)
from chiasm.runtime.arrays import Array
from chiasm.runtime.errors import ChiasmError

_ARRAY = "$array"
_LOCK = "chiasm.lock"

#: JSON values, with arrays among the leaves.
Tree = dict[str, Any]
Saved = TypeVar("Saved")


@dataclass(frozen=True)
class Kind(Generic[Saved]):
    """What a folder may hold, and its format."""

    noun: str  # with its article
    manifest: str
    command: str  # that makes one
    format_version: int
    to_tree: Callable[[Saved], Tree]
    from_tree: Callable[[Tree], Saved]


def _read_manifest(kind: Kind[Saved], folder: Path) -> Tree:
    path = folder / kind.manifest
    if not path.is_file():
        cause = f"it has no {path.name}" if folder.is_dir() else "there is no such folder"
        raise ChiasmError(f"{folder} is not {kind.noun}: {cause}. `{kind.command}` makes one.")
    try:
        tree = json.loads(path.read_bytes())
    except ValueError as error:
        raise ChiasmError(f"{path} is damaged: {error}. {REMEDY}") from None
    if not isinstance(tree, dict) or not isinstance(tree.get("format_version"), int):
        raise ChiasmError(
            f"{folder} is not {kind.noun}: its {path.name} was not written by chiasm."
        )
    if tree["format_version"] > kind.format_version:
        raise ChiasmError(
            f"{folder} has format version {tree['format_version']}, and this release reads up to "
            f"{kind.format_version}. Upgrade chiasm."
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


def open_folder(kind: Kind[Saved], folder: Path, verify_afresh: bool = False) -> Saved:
    tree = _read_manifest(kind, folder)
    try:
        verify(folder, _array_names(tree), verify_afresh)
        return kind.from_tree(_with_arrays(tree, folder))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ChiasmError(f"{folder / kind.manifest} is damaged ({error!r}). {REMEDY}") from None


def _check_replaceable(kind: Kind[Saved], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        try:
            _read_manifest(kind, folder)
        except ChiasmError as error:
            cause = str(error).split(". ")[0].rstrip(".")
            raise ChiasmError(f"{cause}. It is left as it is: name a new folder.") from None


class FolderWriter(Generic[Saved]):
    """The sole right to change a folder. Unfinished work lives in `work`, beside it."""

    def __init__(self, kind: Kind[Saved], folder: Path, work: Path) -> None:
        self.kind, self.folder, self.work = kind, folder, work

    def save(self, saved: Saved) -> None:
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

        manifest = json.dumps(self.kind.to_tree(saved), indent=1, default=stage, allow_nan=False)
        write_file(staged / self.kind.manifest, f"{manifest}\n".encode(), durably=True)
        self._publish(staged)
        for path in self.folder.iterdir():
            if NAME.fullmatch(path.name) and path.name not in names:
                with suppress(OSError):  # Windows keeps a file that a reader has mapped
                    path.unlink()

    def _publish(self, staged: Path) -> None:
        if not self.folder.exists():
            staged.rename(self.folder)
            return
        for path in sorted(staged.iterdir(), key=lambda path: path.name == self.kind.manifest):
            path.replace(self.folder / path.name)


@contextmanager
def writing_folder(kind: Kind[Saved], folder: Path) -> Iterator[FolderWriter[Saved]]:
    """Refuses at once if the folder holds something else, or if another run is changing it."""
    from filelock import FileLock, Timeout

    _check_replaceable(kind, folder)
    resolved = folder.resolve()
    work = resolved.with_name(f"{resolved.name}.work")
    if work.exists() and not (work / _LOCK).exists() and (work.is_file() or any(work.iterdir())):
        raise ChiasmError(f"{work} is in the way of chiasm's unfinished work. Move it elsewhere.")
    try:
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / _LOCK, timeout=0):
            try:
                yield FolderWriter(kind, resolved, work)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except Timeout:
        raise ChiasmError(f"Another run is changing {folder}. Wait for it to end.") from None
    except OSError as error:
        raise ChiasmError(
            f"{error.filename or folder}: cannot be written: {error.strerror}. Free some space or "
            f"choose another place. {kind.noun.capitalize()} that was in {folder} is intact."
        ) from None
