"""Changing a saved folder.

A change adds files, replaces the manifest atomically, and only then removes files. A reader
therefore finds the old contents or the new, whenever the writer is stopped. What a killed writer
leaves behind, the next one uses or removes.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic

from chiasm.errors import ChiasmError
from chiasm.storage.array_files import NAME, write_file
from chiasm.storage.checksums import known_intact, vouch_for
from chiasm.storage.durability import flush_names
from chiasm.storage.folders import names_in
from chiasm.storage.in_use import remove, rename
from chiasm.storage.manifest import (
    FolderFormat,
    NewerFormatError,
    Saved,
    array_names,
    encode_manifest,
    read_manifest,
)
from chiasm.storage.staging import Staging
from chiasm.storage.work_folder import task_folder

_STAGED = ".chiasm-staged"


def _holds_only_remains(folder_format: FolderFormat[Saved], folder: Path) -> bool:
    """Return whether the folder holds only what a killed writer left, or contents whose manifest is
    damaged or lost.
    """
    names = names_in(folder)
    ours = {name for name in names if name == _STAGED or NAME.fullmatch(name)}
    return (
        names <= ours | {folder_format.manifest, *folder_format.other_files} if ours else not names
    )


def _check_replaceable(folder_format: FolderFormat[Saved], folder: Path) -> None:
    if not folder.exists():
        return
    try:
        read_manifest(folder_format, folder)
    except ChiasmError as error:
        is_newer = isinstance(error, NewerFormatError)
        if is_newer or not folder.is_dir() or not _holds_only_remains(folder_format, folder):
            cause = str(error).split(". ")[0].rstrip(".")
            raise ChiasmError(f"{cause}. It is left as it is: name a new folder.") from None


class FolderWriter(Generic[Saved]):
    """Saves into a folder that it has the sole right to change.

    The task's unfinished work lives in `work`.
    """

    def __init__(self, folder_format: FolderFormat[Saved], folder: Path, work: Path) -> None:
        self.folder_format, self.folder, self.work = folder_format, folder, work

    def save(self, saved: Saved) -> None:
        # A folder that exists may be a volume of its own, to which nothing can be renamed.
        is_new = not self.folder.exists()
        staged = (self.work.parent if is_new else self.folder) / _STAGED
        try:
            staged.mkdir()
            staging = Staging(self.folder, self._intact_arrays(), staged)
            manifest = encode_manifest(self.folder_format.to_tree(saved), staging.add)
            write_file(staged / self.folder_format.manifest, [manifest], durably=True)
            if is_new:
                flush_names(staged)
                rename(staged, self.folder)
                flush_names(self.folder.parent)
            else:
                self._keep_permissions(staged)
                self._move_in(staged)
        finally:
            self.remove_staged()
        vouch_for(self.folder, staging.names)

    def remove_unused(self) -> None:
        """Remove the arrays that the manifest does not name. On Windows, mapped ones stay."""
        with suppress(ChiasmError):  # nothing was saved
            names = array_names(read_manifest(self.folder_format, self.folder))
            self._remove_arrays(self._arrays() - names)

    def remove_staged(self) -> None:
        for parent in (self.folder, self.work.parent):
            shutil.rmtree(parent / _STAGED, ignore_errors=True)

    def _arrays(self) -> set[str]:
        return {path.name for path in self.folder.iterdir() if NAME.fullmatch(path.name)}

    def _intact_arrays(self) -> set[str]:
        try:
            names = array_names(read_manifest(self.folder_format, self.folder))
        except (ChiasmError, RecursionError, ValueError):
            return set()
        return names if known_intact(self.folder, names) else set()

    def _keep_permissions(self, staged: Path) -> None:
        """Give the new files those of the manifest that they replace, where there are any."""
        with suppress(OSError):
            for path in staged.iterdir():
                shutil.copymode(self.folder / self.folder_format.manifest, path)

    def _move_in(self, staged: Path) -> None:
        manifest, before = staged / self.folder_format.manifest, self._arrays()
        try:
            for path in sorted(staged.glob("*.npy")):
                rename(path, self.folder / path.name)
            flush_names(self.folder)
            rename(manifest, self.folder / manifest.name)
        except BaseException:
            if manifest.exists():
                self._remove_arrays(self._arrays() - before)
            raise
        flush_names(self.folder)

    def _remove_arrays(self, names: set[str]) -> None:
        remove(self.folder / name for name in sorted(names))


@contextmanager
def writing_folder(
    folder_format: FolderFormat[Saved], folder: Path, task: str
) -> Iterator[FolderWriter[Saved]]:
    """Yield a writer for the folder.

    Refuse at once if the folder holds something else, or if another run is changing it.

    `task` names the writer's `work`, which is kept unless the block ends normally.
    """
    try:
        _check_replaceable(folder_format, folder)
        with task_folder(folder, task) as work:
            _check_replaceable(folder_format, folder)  # another run may have ended in between
            writer = FolderWriter(folder_format, folder.resolve(), work)
            writer.remove_staged()
            yield writer
            writer.remove_unused()
    except OSError as error:
        raise ChiasmError(
            f"{error.filename or folder}: cannot be written: {error.strerror or error}. Free some "
            "space, and the same command will go on where it stopped; or choose another place. "
            f"{folder_format.noun.capitalize()} that was in {folder} is intact."
        ) from None
