"""Walking and making the folders that users name."""

import os
from pathlib import Path
from typing import NamedTuple

from chiasm.errors import ChiasmError

#: Hidden files, and the locks that Word keeps beside an open document.
_NOT_CONTENT = (".", "~$")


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


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChiasmError(
            f"{path}: cannot be made: {error.strerror}. Choose another place."
        ) from None
