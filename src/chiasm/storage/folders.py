"""Walking and making the folders that users name."""

import os
from pathlib import Path
from typing import NamedTuple

from chiasm.errors import ChiasmError

#: Hidden files, and the locks that Word keeps beside an open document.
_NOT_CONTENT = (".", "~$")
#: In lower case. macOS also leaves files that start with `._`.
_LEFT_BY_SYSTEMS = (".ds_store", "thumbs.db", "desktop.ini")


class Contents(NamedTuple):
    files: list[Path]
    #: Links to folders, which are not followed.
    links: list[Path]


def contents_of(folder: Path, without: Path | None = None) -> Contents:
    """List what a folder holds at any depth, in order, but not a folder `without` that is in it."""
    inner, contents = without and without.resolve(), Contents([], [])
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(_NOT_CONTENT) and Path(parent, name).resolve() != inner
        ]
        paths = (Path(parent, name) for name in names if not name.startswith(_NOT_CONTENT))
        contents.files.extend(path for path in paths if path.is_file())
        contents.links.extend(path for name in folders if (path := Path(parent, name)).is_symlink())
    return Contents(sorted(contents.files), sorted(contents.links))


def names_in(folder: Path) -> set[str]:
    """Return the names in a folder, without those that systems leave there, such as `.DS_Store`."""
    names = (path.name for path in folder.iterdir())
    return {n for n in names if n.lower() not in _LEFT_BY_SYSTEMS and not n.startswith("._")}


def is_empty(folder: Path) -> bool:
    """Tell whether a folder holds nothing but what systems leave there."""
    return not names_in(folder)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChiasmError(
            f"{path}: cannot be made: {error.strerror}. Choose another place."
        ) from None
